package jit

import (
	"runtime"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/amd64"
	"govm/runtime/jit/arm64"
	"govm/runtime/jit/lower"
	"govm/runtime/jit/masm"
	"govm/runtime/thread"
)

// This is the only file outside a back end that names one.

const onArm64 = runtime.GOARCH == "arm64"

// Supported reports whether there is a back end for this processor.
func Supported() bool { return onArm64 || amd64.Supported() }

func (o *Options) machine() *masm.Machine {
	if onArm64 {
		return arm64.Machine()
	}
	return amd64.Machine(o.VectorLevel)
}

// target returns what code is written for: this processor, and the collector in use.
func (o *Options) target() lower.Target {
	machine := o.machine()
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
	if onArm64 {
		arm64.Enter(t, stub, serve, native)
	} else {
		amd64.Enter(t, stub, serve, native)
	}
}

// allowFlush comes before any code is written.
func allowFlush() error {
	if onArm64 {
		return arm64.AllowFlush()
	}
	return nil
}

// flush has the processors drop what they have fetched from a range of code. An x86-64 does so by itself.
func flush(start, end uintptr) {
	if onArm64 {
		arm64.Flush(start, end)
	}
}

// Arm64Registers are those of a thread that a signal has interrupted. They tell a sampler where it stands.
type Arm64Registers = arm64.Registers
