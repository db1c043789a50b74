//go:build !amd64

package amd64

import (
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// Enter is never called on another processor.
func Enter(*thread.Thread, uintptr, func() uintptr, abi.Native) { panic("this is no x86-64 processor") }

func addressOfCallNative() uintptr { return 0 }
