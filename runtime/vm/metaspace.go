package vm

import (
	"sync/atomic"

	"govm/gc"
	"govm/runtime/meta"
)

// metaspace is the metadata area, with the policy for collecting it.
type metaspace struct {
	meta.Space
	// trigger is the committed size past which a new class starts a collection.
	trigger atomic.Uintptr
}

// Metaspace returns the size of class metadata. Any goroutine may call it.
func (vm *VM) Metaspace() gc.MetaspaceUsage { return vm.metaspace.Usage() }

func (vm *VM) setMetaspaceTrigger(committed uintptr) {
	const minFreePercent = 40
	vm.metaspace.trigger.Store(max(vm.MetaspaceSize, committed/(100-minFreePercent)*100))
}

// reserveMetaspace makes room for size more bytes, or throws OutOfMemoryError.
func (t *Thread) reserveMetaspace(size uintptr) {
	vm := t.VM
	needed := func() uintptr { return vm.Metaspace().Committed + size }
	overLimit := func() bool { return vm.MaxMetaspaceSize != 0 && needed() > vm.MaxMetaspaceSize }
	if vm.modulesUp.Load() && (needed() > vm.metaspace.trigger.Load() || overLimit()) {
		vm.Collector.Collect(&t.Mutator, gc.MetadataThreshold)
		vm.setMetaspaceTrigger(needed())
	}
	if !overLimit() && !vm.metaspace.Exhausted() {
		return
	}
	vm.Collector.Collect(&t.Mutator, gc.MetadataLastDitch)
	switch {
	case overLimit():
		t.throwOutOfMemory("Metaspace")
	case vm.metaspace.Exhausted():
		t.throwOutOfMemory("Compressed class space")
	}
}
