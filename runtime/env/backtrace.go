package env

import (
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/stack"
)

// A backtrace is a long[] of Locations, after one element that is a backtraceHeader. If it names
// classes that can be unloaded, it is an Object[] of that array and then their mirrors.
var (
	throwableBacktrace = RefField{Class: Throwable, Name: "backtrace"}
	throwableDepth     = Field[int32]{Class: Throwable, Name: "depth"}
)

type backtraceHeader struct {
	// epoch is the code.Epoch in which the locations were noted.
	epoch     uint32
	hiddenTop bool
}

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

func backtraceWords(t *Thread, backtrace heap.Ref) (header *backtraceHeader, locations []stack.Location) {
	if backtrace.Shape().Kind == heap.RefArray {
		backtrace = t.Element(backtrace, 0)
	}
	words := heap.Elements[uint64](backtrace)
	first := unsafe.Pointer(&words[0])
	return (*backtraceHeader)(first), unsafe.Slice((*stack.Location)(first), len(words))[1:]
}

func setBacktrace(t *Thread, exception, backtrace heap.Ref, trace stack.Trace) {
	header, locations := backtraceWords(t, backtrace)
	*header = backtraceHeader{code.Epoch(), trace.HiddenTop}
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
	header, locations := backtraceWords(t, backtrace)
	locations = slices.Clone(locations[:min(len(locations), depth)])
	if header.epoch != code.Epoch() {
		for i, l := range locations {
			locations[i] = l.Since(header.epoch)
		}
	}
	return stack.Trace{Locations: locations, HiddenTop: header.hiddenTop}
}

// Keep keeps the classes of another thread's locations loaded for as long as t's current handles last.
func (t *Thread) Keep(locations []stack.Location) []stack.Location {
	for c := range (stack.Trace{Locations: locations}).UnloadableClasses {
		t.Handle(c.Mirror)
	}
	return locations
}
