package jit

import "govm/runtime/thread"

// enter runs a stub that leads into compiled code, until that leaves.
//
//go:noescape
func enter(t *thread.Thread, stub uintptr)
