package stack

import (
	"govm/runtime/class"
	"govm/runtime/intrinsic"
	"govm/runtime/meta"
)

// Trace is the visible part of a stack.
type Trace struct {
	Locations []Location
	// HiddenTop is set if the first location is not where the thread stood.
	HiddenTop bool
}

// Trace returns up to limit visible frames of t, or all if limit is 0, without those that construct an exception of
// the given class. The result lasts until t is traced again.
func (t *Stack) Trace(limit int, constructing *class.Class) Trace {
	trace := Trace{Locations: t.Traced[:0]}
	inFill := true
	for f, top := t.TopFrame(), t.Top(); f.FP != top; t.stepOut(&f) { // not Frames, whose calls would double the cost
		l := f.locationInPlace()
		if l.method == 0 {
			continue
		}
		if t.endsCurrent(&f) {
			break
		}
		if constructing != nil {
			m := l.Method()
			inFill = inFill && intrinsic.FillsInTrace(m)
			if (inFill || m.IsConstructor()) && constructing.Is(m.Class) {
				continue
			}
			constructing = nil
		}
		if meta.MethodAt(l.method).Traits&meta.Hidden != 0 && !t.Code.ShowHidden {
			trace.HiddenTop = trace.HiddenTop || len(trace.Locations) == 0
			continue
		}
		trace.Locations = append(trace.Locations, l)
		if len(trace.Locations) == limit {
			break
		}
	}
	t.Traced = trace.Locations
	return trace
}

// UnloadableClasses yields the classes that have to be kept alive for the trace to stay good, some more than once.
func (trace Trace) UnloadableClasses(yield func(*meta.Class) bool) {
	var previous *meta.Class
	for _, l := range trace.Locations {
		if c := l.ClassRecord(); c.Unloadable && c != previous {
			previous = c
			if !yield(c) {
				return
			}
		}
	}
}
