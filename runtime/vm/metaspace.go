package vm

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/code"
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

// reserveMetaspace makes room for a new class of the given size, or throws OutOfMemoryError.
func (t *Thread) reserveMetaspace(size uintptr) {
	vm := t.VM
	needed := func() uintptr { return vm.Metaspace().Committed + size }
	admit := func() error { return vm.metaspace.AdmitClass(size) }
	if vm.modulesUp.Load() && (needed() > vm.metaspace.trigger.Load() || admit() != nil) {
		vm.Collector.Collect(&t.Mutator, gc.MetadataThreshold)
		vm.setMetaspaceTrigger(needed())
	}
	t.WithMetaspace(admit)
}

// WithMetaspace runs a function that allocates metadata. If that fails it collects and runs it again, and then throws
// OutOfMemoryError. So the caller holds no lock and no raw reference.
func (t *Thread) WithMetaspace(allocate func() error) {
	if allocate() == nil {
		return
	}
	t.VM.Collector.Collect(&t.Mutator, gc.MetadataLastDitch)
	if err := allocate(); err != nil {
		t.throwMetaspaceExhausted(err.Error())
	}
}

// throwMetaspaceExhausted runs no Java code, for whose translation there may be no room.
func (t *Thread) throwMetaspaceExhausted(message string) {
	if t.VM.errors.heapSpace.IsNull() {
		t.VM.failToStart("java.lang.OutOfMemoryError: " + message)
	}
	t.reportOutOfMemory(message)
	exception := t.Allocate(t.Class(outOfMemoryError))
	throwableMessage.Assign(t, exception, t.NewString(message))
	t.FillInStackTrace(exception)
	t.Rethrow(exception)
}

// newStub makes code that belongs to no method.
func (vm *VM) newStub(instrs ...code.Instr) (heap.Meta, error) {
	at, body, err := meta.NewSlice[code.Instr](vm.Boot.Arena, len(instrs))
	copy(body, instrs)
	return at, err
}

// stub is newStub that collects or throws for want of room.
func (t *Thread) stub(instrs ...code.Instr) (at heap.Meta) {
	t.WithMetaspace(func() (err error) {
		at, err = t.VM.newStub(instrs...)
		return err
	})
	return at
}
