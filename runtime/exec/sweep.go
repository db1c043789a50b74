package exec

import (
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/stack"
)

// SweepCode is the compiler's Sweep. The world is stopped.
func SweepCode(vm *env.VM, size int) {
	running := make(map[*jit.Blob]bool)
	VisitFrames(vm, func(f *stack.Frame) { running[f.Compiled.Blob] = true })
	vm.Compiler.Sweep(running, size)
}

// VisitFrames visits every frame that is not frozen. The world is stopped.
func VisitFrames(vm *env.VM, visit func(*stack.Frame)) {
	var frame stack.Frame
	visitStack := func(s *stack.Stack) {
		for frame = range s.ThawedFrames() {
			visit(&frame)
		}
	}
	for _, base := range vm.World.Threads() {
		t := env.ThreadOf(&base.Mutator)
		visitStack(&t.Stack)
		for _, walk := range t.Walks {
			visitStack(walk.Stack) // it may have a copy of a continuation's stack
		}
	}
}
