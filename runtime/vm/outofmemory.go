package vm

import (
	"errors"
	"sync/atomic"

	"govm/gc"
)

// preallocated holds the errors for a heap that has no room for one. As on HotSpot, the first few get a stack
// trace and the later ones are a shared object without.
type preallocated struct {
	traced              [4]Handle
	used                atomic.Int32
	heapSpace, overhead Handle
}

const preallocatedDepth = 32

func (t *Thread) preallocateErrors() {
	p, c := &t.VM.errors, t.Class(outOfMemoryError)
	shared := func(err error) Handle {
		exception := t.Allocate(c)
		throwableMessage.Assign(t, exception, t.NewString(err.Error()))
		return t.VM.Global(exception.Ref())
	}
	for i := range p.traced {
		exception := t.Allocate(c)
		throwableBacktrace.Assign(t, exception, t.newBacktrace(preallocatedDepth, preallocatedDepth))
		p.traced[i] = t.VM.Global(exception.Ref())
	}
	p.overhead, p.heapSpace = shared(gc.ErrOverheadLimit), shared(gc.ErrHeapSpace)
}

func (t *Thread) throwHeapExhausted(err error) {
	p := &t.VM.errors
	shared := p.heapSpace
	if shared.IsNull() {
		t.VM.failToStart("java.lang.OutOfMemoryError: " + err.Error())
	}
	if errors.Is(err, gc.ErrOverheadLimit) {
		shared = p.overhead
	}
	t.reportOutOfMemory(err.Error())
	if int(p.used.Load()) < len(p.traced) && !t.VM.NoTraces {
		if i := int(p.used.Add(1)) - 1; i < len(p.traced) {
			exception := t.Handle(p.traced[i].Ref())
			*p.traced[i].slot = 0
			throwableMessage.Set(t, exception.Ref(), throwableMessage.Get(t, shared.Ref()))
			t.setBacktrace(exception.Ref(), throwableBacktrace.Get(t, exception.Ref()), t.Trace(preallocatedDepth, nil))
			t.Rethrow(exception)
		}
	}
	t.Rethrow(shared)
}

func (t *Thread) reportOutOfMemory(message string) {
	if hook := t.VM.Hooks.OutOfMemory; hook != nil {
		hook(t, message)
	}
}

// throwOutOfMemory is for the limits that leave room on the heap for the error.
func (t *Thread) throwOutOfMemory(message string) {
	t.reportOutOfMemory(message)
	t.Throw(outOfMemoryError, message)
}
