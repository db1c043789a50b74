package env

import (
	"errors"
	"sync/atomic"

	"govm/gc"
	"govm/runtime/event"
)

// preallocated holds the errors for a heap that has no room for one. As on HotSpot, the first few get a stack
// trace and the later ones are a shared object without.
type preallocated struct {
	Traced              [4]Handle
	used                atomic.Int32
	HeapSpace, Overhead Handle
}

const preallocatedDepth = 32

// PreallocateErrors makes the OutOfMemoryErrors while there is room for them.
func PreallocateErrors(t *Thread) {
	p, c := &t.VM.Errors, t.Class(OutOfMemoryError)
	shared := func(err error) Handle {
		exception := t.Allocate(c)
		ThrowableMessage.Assign(t, exception, t.NewString(err.Error()))
		return t.VM.Global(exception.Ref())
	}
	for i := range p.Traced {
		exception := t.Allocate(c)
		throwableBacktrace.Assign(t, exception, newBacktrace(t, preallocatedDepth, preallocatedDepth))
		p.Traced[i] = t.VM.Global(exception.Ref())
	}
	p.Overhead, p.HeapSpace = shared(gc.ErrOverheadLimit), shared(gc.ErrHeapSpace)
}

func throwHeapExhausted(t *Thread, err error) {
	p := &t.VM.Errors
	shared := p.HeapSpace
	if shared.IsNull() {
		t.VM.FailToStart("java.lang.OutOfMemoryError: " + err.Error())
	}
	if errors.Is(err, gc.ErrOverheadLimit) {
		shared = p.Overhead
	}
	t.ReportOutOfMemory(err.Error())
	if int(p.used.Load()) < len(p.Traced) && !t.VM.NoTraces {
		if i := int(p.used.Add(1)) - 1; i < len(p.Traced) {
			exception := t.Handle(p.Traced[i].Ref())
			*p.Traced[i].Slot = 0
			ThrowableMessage.Set(t, exception.Ref(), ThrowableMessage.Get(t, shared.Ref()))
			backtrace := throwableBacktrace.Get(t, exception.Ref())
			setBacktrace(t, exception.Ref(), backtrace, t.Trace(preallocatedDepth, nil))
			t.Rethrow(exception)
		}
	}
	t.Rethrow(shared)
}

// ReportOutOfMemory announces an OutOfMemoryError that is about to be thrown.
func (t *Thread) ReportOutOfMemory(message string) {
	t.VM.Events.OutOfMemory.Publish(event.OutOfMemory{Thread: t.Base(), Message: message})
}

// throwOutOfMemory is for the limits that leave room on the heap for the error.
func throwOutOfMemory(t *Thread, message string) {
	t.ReportOutOfMemory(message)
	t.Throw(OutOfMemoryError, message)
}

// RefuseInCritical throws OutOfMemoryError if t, which is about to wait for a collection, is in a critical section.
// The collection would wait for t in turn.
func RefuseInCritical(t *Thread) {
	if t != nil && t.Criticals > 0 {
		throwHeapExhausted(t, gc.ErrHeapSpace)
	}
}
