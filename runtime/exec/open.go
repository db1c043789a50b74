package exec

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
	"govm/runtime/meta"
)

// Open makes the instructions that belong to no method, and the compiler. It comes before all else in this package.
func Open(vm *env.VM) error {
	const leave, inCompiled, resume, compiled, untranslated = 0, 1, 2, 3, 4
	instrs := []code.Instr{
		leave:        {Op: code.Leave},
		inCompiled:   {},
		resume:       {Op: code.Resume},
		compiled:     {Op: code.Compiled},
		untranslated: {Op: code.Untranslated},
	}
	first, err := loader.TryNewStub(vm, instrs...)
	if err != nil {
		return err
	}
	stub := func(index heap.Meta) heap.Meta { return first + index*code.InstrSize }
	vm.Engine = engine{}
	vm.Leave = stub(leave)
	vm.InCompiled = stub(inCompiled)
	vm.Resume = stub(resume)
	vm.Compilation.Events = vm.Events
	if vm.Compiler, err = jit.New(vm.Compilation, vm.Resume, stub(compiled)); err != nil {
		vm.Events.CompilerDisabled.Publish(err)
	}
	vm.FirstEntries = meta.Entries{Entry: stub(untranslated), Code: vm.Compiler.Stub(abi.StubInterpret)}
	return nil
}
