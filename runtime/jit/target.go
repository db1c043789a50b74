package jit

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/amd64"
	"govm/runtime/jit/lower"
	"govm/runtime/thread"
)

// This is the only file outside a back end that names one.

// Supported reports whether there is a back end for this processor.
func Supported() bool { return amd64.Supported() }

// target returns what code is written for: this processor, and the collector in use.
func target() lower.Target {
	return lower.Target{Machine: amd64.Machine(), Barriers: heap.Phase.Barriers}
}

// enter runs a stub that leads into compiled code. When that needs Go, serve returns the stub to go on with, or 0.
func enter(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native) {
	amd64.Enter(t, stub, serve, native)
}
