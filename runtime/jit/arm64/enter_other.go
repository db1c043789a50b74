//go:build !arm64

package arm64

import (
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

const unreachable = "this is no arm64 processor"

// Enter is never called on another processor.
func Enter(*thread.Thread, uintptr, func() uintptr, abi.Native) { panic(unreachable) }

func cacheType() uint64                      { panic(unreachable) }
func cleanData(_, _, _ uintptr)              { panic(unreachable) }
func invalidateInstructions(_, _, _ uintptr) { panic(unreachable) }
