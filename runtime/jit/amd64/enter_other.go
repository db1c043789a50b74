//go:build !amd64

package amd64

import "govm/runtime/thread"

// Enter is never called on another processor.
func Enter(*thread.Thread, uintptr, func() uintptr) { panic("this is no x86-64 processor") }
