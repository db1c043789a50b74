package vm

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/meta"
)

// A backtrace is a long[] of Locations, after one element that is not 0 if the top frame was hidden. If it names
// classes that can be unloaded, it is an Object[] of that array and then their mirrors.
var (
	throwableBacktrace = RefField{Class: throwable, Name: "backtrace"}
	throwableDepth     = Field[int32]{Class: throwable, Name: "depth"}
)

// Trace is the visible part of a stack.
type Trace struct {
	Locations []Location
	// HiddenTop is set if the first location is not where the thread stood.
	HiddenTop bool
}

// Trace returns up to limit visible frames of t, or all if limit is 0, without those that construct an exception of
// the given class. The result lasts until t is traced again.
func (t *Thread) Trace(limit int, constructing *class.Class) Trace {
	trace := Trace{Locations: t.traced[:0]}
	inFill := true
	for f, top := t.top(), t.Top(); f.FP != top; t.stepOut(&f) { // not Frames, whose calls would double the cost
		l := f.location()
		if l.method == 0 {
			continue
		}
		if t.endsCurrent(&f) {
			break
		}
		if constructing != nil {
			m := l.Method()
			if inFill = inFill && m.Name == "fillInStackTrace"; (inFill || m.IsConstructor()) && constructing.Is(m.Class) {
				continue
			}
			constructing = nil
		}
		if meta.MethodAt(l.method).Traits&meta.Hidden != 0 && !t.VM.ShowHiddenFrames {
			trace.HiddenTop = trace.HiddenTop || len(trace.Locations) == 0
		} else if trace.Locations = append(trace.Locations, l); len(trace.Locations) == limit {
			break
		}
	}
	t.traced = trace.Locations
	return trace
}

func (l Location) class() *meta.Class { return meta.ClassAt(meta.MethodAt(l.method).Class) }

// FillInStackTrace is Throwable.fillInStackTrace.
func (t *Thread) FillInStackTrace(exception Handle) {
	if t.VM.NoTraces {
		return
	}
	trace := t.Trace(t.VM.MaxTraceDepth, class.Of(exception.Ref()))
	t.traced = nil // the allocation may trace again
	mirrors := 0
	for range trace.unloadableClasses {
		mirrors++
	}
	backtrace := t.newBacktrace(len(trace.Locations), mirrors)
	t.setBacktrace(exception.Ref(), backtrace.Ref(), trace)
	t.traced = trace.Locations
}

func (trace Trace) unloadableClasses(yield func(*meta.Class) bool) {
	var previous *meta.Class
	for _, l := range trace.Locations {
		if c := l.class(); c.Unloadable && c != previous {
			if previous = c; !yield(c) {
				return
			}
		}
	}
}

func (t *Thread) newBacktrace(depth, mirrors int) Handle {
	locations := t.NewPrimitiveArray('J', 1+depth)
	if mirrors == 0 {
		return locations
	}
	backtrace := t.NewArray(t.ArrayOf(t.VM.known.object), 1+mirrors)
	t.SetElement(backtrace, 0, locations)
	return backtrace
}

func (t *Thread) backtraceWords(backtrace heap.Ref) (hiddenTop *uint64, locations []Location) {
	if backtrace.Shape().Kind == heap.RefArray {
		backtrace = t.Element(backtrace, 0)
	}
	words := heap.Elements[uint64](backtrace)
	return &words[0], unsafe.Slice((*Location)(unsafe.Pointer(&words[0])), len(words))[1:]
}

func (t *Thread) setBacktrace(exception, backtrace heap.Ref, trace Trace) {
	hiddenTop, locations := t.backtraceWords(backtrace)
	*hiddenTop = uint64(Bool(trace.HiddenTop))
	*throwableDepth.At(exception) = int32(copy(locations, trace.Locations))
	index := 1
	for c := range trace.unloadableClasses {
		t.Store(backtrace, heap.ElementOffset(index), c.Mirror)
		index++
	}
	throwableBacktrace.Set(t, exception, backtrace)
}

// Backtrace returns a copy of the trace that an exception holds. It is good while the exception is reachable.
func (t *Thread) Backtrace(exception heap.Ref) Trace {
	return t.ReadBacktrace(throwableBacktrace.Get(t, exception), int(*throwableDepth.At(exception)))
}

// ReadBacktrace is Backtrace for the values of an exception's fields.
func (t *Thread) ReadBacktrace(backtrace heap.Ref, depth int) Trace {
	if backtrace == 0 {
		return Trace{}
	}
	hiddenTop, locations := t.backtraceWords(backtrace)
	return Trace{append([]Location(nil), locations[:min(len(locations), depth)]...), *hiddenTop != 0}
}
