package env

import (
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/stack"
)

// A backtrace is a long[] of Locations, after one element that is not 0 if the top frame was hidden. If it names
// classes that can be unloaded, it is an Object[] of that array and then their mirrors.
var (
	throwableBacktrace = RefField{Class: Throwable, Name: "backtrace"}
	throwableDepth     = Field[int32]{Class: Throwable, Name: "depth"}
)

// FillInStackTrace is Throwable.fillInStackTrace.
func (t *Thread) FillInStackTrace(exception Handle) {
	if t.VM.NoTraces {
		return
	}
	trace := t.Trace(t.VM.MaxTraceDepth, class.Of(exception.Ref()))
	t.Traced = nil // the allocation may trace again
	mirrors := 0
	for range trace.UnloadableClasses {
		mirrors++
	}
	backtrace := newBacktrace(t, len(trace.Locations), mirrors)
	setBacktrace(t, exception.Ref(), backtrace.Ref(), trace)
	t.Traced = trace.Locations
}

func newBacktrace(t *Thread, depth, mirrors int) Handle {
	locations := t.NewPrimitiveArray('J', 1+depth)
	if mirrors == 0 {
		return locations
	}
	backtrace := t.NewArray(t.ArrayOf(t.VM.Known.Object), 1+mirrors)
	t.SetElement(backtrace, 0, locations)
	return backtrace
}

func backtraceWords(t *Thread, backtrace heap.Ref) (hiddenTop *uint64, locations []stack.Location) {
	if backtrace.Shape().Kind == heap.RefArray {
		backtrace = t.Element(backtrace, 0)
	}
	words := heap.Elements[uint64](backtrace)
	return &words[0], unsafe.Slice((*stack.Location)(unsafe.Pointer(&words[0])), len(words))[1:]
}

func setBacktrace(t *Thread, exception, backtrace heap.Ref, trace stack.Trace) {
	hiddenTop, locations := backtraceWords(t, backtrace)
	*hiddenTop = uint64(Bool(trace.HiddenTop))
	*throwableDepth.At(exception) = int32(copy(locations, trace.Locations))
	index := 1
	for c := range trace.UnloadableClasses {
		t.Store(backtrace, heap.ElementOffset(index), c.Mirror)
		index++
	}
	throwableBacktrace.Set(t, exception, backtrace)
}

// Backtrace returns a copy of the trace that an exception holds. It is good while the exception is reachable.
func (t *Thread) Backtrace(exception heap.Ref) stack.Trace {
	return t.ReadBacktrace(throwableBacktrace.Get(t, exception), int(*throwableDepth.At(exception)))
}

// ReadBacktrace is Backtrace for the values of an exception's fields.
func (t *Thread) ReadBacktrace(backtrace heap.Ref, depth int) stack.Trace {
	if backtrace == 0 {
		return stack.Trace{}
	}
	hiddenTop, locations := backtraceWords(t, backtrace)
	return stack.Trace{Locations: slices.Clone(locations[:min(len(locations), depth)]), HiddenTop: *hiddenTop != 0}
}

// Keep keeps the classes of another thread's locations loaded for as long as t's current handles last.
func (t *Thread) Keep(locations []stack.Location) []stack.Location {
	for c := range (stack.Trace{Locations: locations}).UnloadableClasses {
		t.Handle(c.Mirror)
	}
	return locations
}
