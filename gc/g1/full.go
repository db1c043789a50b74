package g1

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// collectFull abandons any cycle and compacts the heap into old regions.
func (g *collector) collectFull(cause gc.Cause, clearSoft bool) {
	p := g.BeginPause(gc.Pause{
		ID: g.NextID(), Kind: gc.PauseFull, Cause: cause, ClearedSoft: clearSoft, Workers: g.Config.ParallelGCThreads,
	})
	g.abandonCycle()
	g.dropCandidates()
	marking := trace.Marking{Unload: g.Config.ClassUnloading, Soft: g.SoftPolicy(clearSoft)}
	p.References = g.full.Mark(g.listAreas(), marking, g)
	for r := range g.each {
		if r.Role() == space.Humongous && !g.full.Marker.Bitmap.IsMarked(r.Range.Start.Ref()) {
			g.release(r)
		}
	}
	g.full.Compact(g.listAreas(), g)
	g.adoptAreas()
	g.resizeHeap(cause)
	g.noteLive(g.regions.Used(), 0)
	g.next = gc.YoungNormal
	g.sizeYoung()
	for g.regions.Trim() {
	}
	g.Step("Resize Heap")
	g.endCollection()
}

// listAreas lists the committed regions, free ones too, with each humongous object as one pinned area.
func (g *collector) listAreas() []trace.Area {
	g.areas = g.areas[:0]
	all := g.regions.All()
	for i := range all {
		if r := &all[i]; r.Committed() && r.Role() != space.Continued {
			area := trace.Area{Objects: r.Contents(), Limit: r.Range.End, Pinned: r.Role() == space.Humongous}
			g.areas = append(g.areas, area)
		}
	}
	return g.areas
}

// adoptAreas makes old regions of what the compaction filled, and frees the others.
func (g *collector) adoptAreas() {
	var last *space.Region
	for i := range g.areas {
		area := &g.areas[i]
		r := g.regions.Of(area.Objects.Start)
		g.evacuator.Zones.Set(r.Range, 0)
		switch {
		case area.Top == area.Objects.Start:
			g.release(r)
		case !area.Pinned:
			g.regions.Assign(r, space.Old)
			r.SetTop(area.Top)
			g.notes[r.Index], last = note{}, r
			clear(r.Range.Cards())
		case area.Objects.Start.Ref().Shape().Kind == heap.PrimitiveArray: // the slots that name it have moved
			g.notes[r.Index] = note{contents: opaque}
		default:
			g.notes[r.Index] = note{contents: referring}
			clear(area.Objects.Cards())
		}
	}
	g.survivor.Restart(nil, 0)
	g.old.Restart(last, 0)
}
