package amd64

import (
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// Enter runs a stub that leads into compiled code. When that needs Go, serve returns the stub to go on with, or 0.
// The calls of abi.StubCallGo go to native instead.
//
//go:noescape
func Enter(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native)

//nolint:unused // compiled code jumps here
func leave(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native)

//nolint:unused // abi.StubCallGo jumps here
func callNative(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native)

//nolint:unused // callNative ends here
func backToStub(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native)

func addressOfCallNative() uintptr

//nolint:unused // leave calls it
func call(serve func() uintptr) uintptr { return serve() }
