package loader

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/meta"
)

// metadataArea is the metadata area, with the policy for collecting it.
type metadataArea struct {
	meta.Space
	// trigger is the committed size past which a new class starts a collection.
	trigger atomic.Uintptr
}

var metaspace metadataArea

// Metaspace returns the size of class metadata. Any goroutine may call it.
func Metaspace() gc.MetaspaceUsage { return metaspace.Usage() }

func setMetaspaceTrigger(vm *env.VM, committed uintptr) {
	const minFreePercent = 40
	metaspace.trigger.Store(max(vm.MetaspaceSize, committed/(100-minFreePercent)*100))
}

// reserveMetaspace makes room for a new class of the given size, or throws OutOfMemoryError.
func reserveMetaspace(t *env.Thread, size uintptr) {
	vm := t.VM
	needed := func() uintptr { return Metaspace().Committed + size }
	admit := func() error { return metaspace.AdmitClass(size) }
	if vm.ModulesUp.Load() && (needed() > metaspace.trigger.Load() || admit() != nil) {
		vm.Collector.Collect(&t.Mutator, gc.MetadataThreshold)
		setMetaspaceTrigger(vm, needed())
	}
	WithMetaspace(t, admit)
}

// WithMetaspace runs a function that allocates metadata. If that fails it collects and runs it again, and then throws
// OutOfMemoryError. So the caller holds no lock and no raw reference.
func WithMetaspace(t *env.Thread, allocate func() error) {
	if allocate() == nil {
		return
	}
	t.VM.Collector.Collect(&t.Mutator, gc.MetadataLastDitch)
	if err := allocate(); err != nil {
		throwMetaspaceExhausted(t, err.Error())
	}
}

// throwMetaspaceExhausted runs no Java code, for whose translation there may be no room.
func throwMetaspaceExhausted(t *env.Thread, message string) {
	if t.VM.Errors.HeapSpace.IsNull() {
		t.VM.FailToStart("java.lang.OutOfMemoryError: " + message)
	}
	t.ReportOutOfMemory(message)
	exception := t.Allocate(t.Class(env.OutOfMemoryError))
	env.ThrowableMessage.Assign(t, exception, t.NewString(message))
	t.FillInStackTrace(exception)
	t.Rethrow(exception)
}

// TryNewStub makes code that belongs to no method.
func TryNewStub(vm *env.VM, instrs ...code.Instr) (heap.Meta, error) {
	at, body, err := meta.NewSlice[code.Instr](vm.Boot.Arena, len(instrs))
	copy(body, instrs)
	return at, err
}

// NewStub is TryNewStub that collects or throws for want of room.
func NewStub(t *env.Thread, instrs ...code.Instr) (at heap.Meta) {
	WithMetaspace(t, func() (err error) {
		at, err = TryNewStub(t.VM, instrs...)
		return err
	})
	return at
}
