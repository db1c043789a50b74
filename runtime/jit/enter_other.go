//go:build !amd64

package jit

import "govm/runtime/thread"

func enter(*thread.Thread, uintptr, func() uintptr) { panic("there is no compiler for this processor") }
