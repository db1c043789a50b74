package g1

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
)

// scrub turns a region's dead objects into fillers, unless that has been done, and notes how much is live.
func (g *collector) scrub(r *space.Region) {
	n, bitmap := &g.notes[r.Index], g.cycle.marker.Bitmap
	if n.snapshotEnd == 0 {
		return
	}
	snapshot := heap.Span{Start: r.Range.Start, End: n.snapshotEnd}
	n.live = fillUnmarked(bitmap, snapshot) + uintptr(r.Contents().End-snapshot.End)
	bitmap.Clear(r.Range)
	// A region that promotions still fill is neither empty nor a candidate.
	n.snapshotEnd, n.scrubbed = 0, r != g.old.Current()
}

// rebuilder is the progress of the phase between remark and cleanup.
type rebuilder struct {
	g      *collector
	next   int
	ranked bool
}

// step scrubs one region; or, once all are, ranks the candidates and fills their remembered sets a window at a time.
func (b *rebuilder) step() (more bool) {
	g, c := b.g, &b.g.cycle
	switch all := g.regions.All(); {
	case !b.ranked && b.next < len(all):
		g.scrub(&all[b.next])
		b.next++
	case !b.ranked:
		b.ranked = true
		g.rankCandidates()
		if len(g.candidates.all) == 0 {
			return false
		}
		for r, n := range g.each {
			if hasOldSlots(r, n) && r.Used() != 0 && (!n.scrubbed || n.live != 0) {
				c.spans = append(c.spans, r.Contents())
			}
		}
	case len(c.spans) != 0:
		slots, last := c.tracked.Slots(c.nextWindow())
		c.first = last
		g.refine(slots)
	default:
		return false
	}
	return true
}

// cleanup frees the regions and the classes that the marking found dead.
func (g *collector) cleanup() {
	old := g.oldRegions()
	for r, n := range g.each {
		if n.scrubbed && n.live == 0 {
			g.release(r)
		}
		n.scrubbed = false
	}
	g.Host.FreeClasses()
	g.resizeHeap(g.cycle.cause)
	garbage := uintptr(0)
	for _, set := range g.candidates.all {
		garbage += g.regions.Size - set.work.Bytes
	}
	live := g.oldRegions() - g.regions.Number(garbage)
	g.turnover = 2*(old-live) > old-g.live
	g.noteLive(live, max(old-g.cycle.oldAtStart, 0))
	g.planMixed(garbage)
	if len(g.candidates.all) != 0 {
		g.next = gc.YoungPrepareMixed
	}
	g.cycle.stage, g.cycle.cleaned = ending, true
}
