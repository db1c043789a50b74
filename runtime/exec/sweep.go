package exec

import (
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/stack"
)

// SweepCode is the compiler's Sweep. The world is stopped.
func SweepCode(vm *env.VM, size int) {
	running := make(map[*jit.Blob]bool)
	note := func(t *stack.Stack) {
		for f := range t.ThawedFrames() {
			running[f.Compiled.Blob] = true
		}
	}
	for _, base := range vm.World.Threads() {
		t := env.ThreadOf(&base.Mutator)
		note(&t.Stack)
		for _, walk := range t.Walks {
			note(walk.Stack) // it may have a copy of a continuation's stack
		}
	}
	vm.Compiler.Sweep(running, size)
}
