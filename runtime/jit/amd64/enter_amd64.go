package amd64

import "govm/runtime/thread"

// Enter runs a stub that leads into compiled code. When that needs Go, serve returns the stub to go on with, or 0.
//
//go:noescape
func Enter(t *thread.Thread, stub uintptr, serve func() uintptr)

//nolint:unused // compiled code jumps here
func leave(t *thread.Thread, stub uintptr, serve func() uintptr)

//nolint:unused // leave calls it
func call(serve func() uintptr) uintptr { return serve() }
