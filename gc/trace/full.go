package trace

import (
	"govm/gc"
	"govm/gc/space"
	"govm/gc/work"
)

// Stepper times the parts of a pause.
type Stepper interface {
	// Step ends the part of that name.
	Step(name string)
}

// MarkCompact is the full collection that every collector but Z falls back on.
type MarkCompact struct {
	Marker    *Marker
	Compactor *Compactor
}

// NewMarkCompact returns a full collection that runs on the gang.
func NewMarkCompact(host gc.Host, gang *work.Gang) MarkCompact {
	bitmap := space.NewBitmap()
	return MarkCompact{NewMarker(host, gang, bitmap), NewCompactor(host, gang, bitmap)}
}

// Mark finds the live objects of areas that hold the whole heap, and settles references, weak roots and classes.
func (f MarkCompact) Mark(areas []Area, marking Marking, steps Stepper) gc.ReferenceCounts {
	m := f.Marker
	for i := range areas {
		m.Zones.Set(areas[i].Objects, space.Collected)
	}
	m.Begin(marking)
	m.Roots()
	m.Drain()
	steps.Step("Mark live objects")
	counts := m.ProcessReferences()
	m.Publish(marking.Unload)
	steps.Step("Process references")
	return counts
}

// Compact follows Mark: it moves the live objects and frees dead classes. The world must be stopped.
func (f MarkCompact) Compact(areas []Area, steps Stepper) {
	f.Compactor.Compact(areas)
	steps.Step("Compact")
	if f.Marker.Unload {
		f.Marker.host.FreeClasses()
	}
}

// Close frees the work lists.
func (f MarkCompact) Close() {
	f.Marker.Close()
	f.Compactor.Close()
}
