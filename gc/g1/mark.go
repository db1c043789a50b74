package g1

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// Remember is the snapshot barrier. It also makes room in the notes of compiled code.
func (g *collector) Remember(m *heap.Mutator, r heap.Ref) {
	for _, noted := range m.TakeNotes() {
		g.rememberUnmarked(m, noted)
	}
	g.rememberUnmarked(m, r)
}

// rememberUnmarked drops most values, which are young or marked already.
func (g *collector) rememberUnmarked(m *heap.Mutator, r heap.Ref) {
	if g.cycle.marker.Survivor(r) == 0 {
		g.Base.Remember(m, r)
	}
}

// Heal has nothing to repair, since objects move only in pauses.
func (g *collector) Heal(_ *heap.Mutator, _ *uint32, value uint32) heap.Ref { return heap.Ref(value) }

// LoadReferent keeps a referent alive that the program may now store where the marker has already been.
func (g *collector) LoadReferent(m *heap.Mutator, slot *uint32, keepAlive bool) heap.Ref {
	r := heap.Ref(atomic.LoadUint32(slot))
	if keepAlive {
		m.KeepAlive(r)
	}
	return r
}

// takeSnapshot starts a cycle at the end of a young pause, when the only young objects are the survivors.
func (g *collector) takeSnapshot(cause gc.Cause) {
	c := &g.cycle
	c.stage = marking
	c.cause = cause
	c.cleaned = false
	// Promotions go on in the current old region, so its rest is marked ahead.
	if r := g.old.Current(); r != nil && g.old.Available() != 0 {
		c.marker.Bitmap.Mark(r.Top().Ref(), g.old.Available(), false)
	}
	for r, n := range g.each {
		if r.Role() == space.Survivor {
			if r.Used() != 0 {
				c.spans = append(c.spans, r.Objects())
			}
			continue
		}
		n.snapshotEnd = r.Contents().End
		c.marker.Zones.Set(r.Range, space.Collected)
	}
	c.marker.Begin(trace.Marking{Unload: g.Config.ClassUnloading, Soft: g.SoftPolicy(false)})
	c.marker.Roots()
	c.oldAtStart = g.oldRegions()
	g.SetSnapshotBarrier(true)
	g.gate.CountStart()
}

// scanRootRegions marks what some of the survivors name, and their classes. It leaves none of their slots in the
// marker's queues, since the next young pause moves them.
func (g *collector) scanRootRegions() (more bool) {
	c := &g.cycle
	if len(c.spans) == 0 {
		return false
	}
	first, window := c.nextWindow()
	c.first = c.marker.MarkNamed(c.inSnapshot, first, window)
	return true
}

// mark marks until a pause wants the gate, or until little is left for the remark.
func (g *collector) mark() (more bool) {
	const little = 1 << 10
	marker := g.cycle.marker
	remembered := g.TakeRemembered(marker.Mark)
	return !marker.Drain() || remembered > little
}

// remark finishes the marking, and settles references, interned strings and classes.
func (g *collector) remark() {
	c := &g.cycle
	g.FlushRemembered()
	g.TakeRemembered(c.marker.Mark)
	c.marker.Drain()
	g.Step("Finalize Marking")
	c.event.References = c.marker.ProcessReferences()
	g.Step("GC ref-proc")
	c.marker.Publish(c.marker.Unload)
	g.Step("Unloading")
	g.endMarking()
	c.stage = rebuilding
}

func (g *collector) endMarking() {
	g.SetSnapshotBarrier(false)
	for r := range g.each {
		g.cycle.marker.Zones.Set(r.Range, 0)
	}
}
