package arm64

import (
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// Enter runs a stub that leads into compiled code. When that needs Go, serve returns the stub to go on with, or 0.
// The calls of abi.StubCallGo go to native instead.
//
//go:noescape
func Enter(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native)

func cacheType() uint64
func cleanData(start, end, line uintptr)
func invalidateInstructions(start, end, line uintptr)
