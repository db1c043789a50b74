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
func (o *Options) target() lower.Target {
	machine := amd64.Machine(o.VectorLevel)
	vectors := &machine.Vectors
	vectors.Size = min(vectors.Size, o.MaxVectorSize)
	vectors.LoopSize = min(vectors.LoopSize, o.MaxVectorSize)
	if !o.VectorizeLoops {
		vectors.LoopSize = 0
	}
	return lower.Target{Machine: machine, Barriers: heap.Phase.Barriers}
}

// VectorSize returns the size in bytes of the largest vectors that compiled code has.
func (o *Options) VectorSize() int {
	if !Supported() {
		return 0
	}
	return o.target().Vectors.Size
}

// enter runs a stub that leads into compiled code. When that needs Go, serve returns the stub to go on with, or 0.
func enter(t *thread.Thread, stub uintptr, serve func() uintptr, native abi.Native) {
	amd64.Enter(t, stub, serve, native)
}
