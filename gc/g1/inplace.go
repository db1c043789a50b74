package g1

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
)

// While a program loads its data, a pause may turn all young regions old without tracing them. Their dead objects do no
// harm there: each was alive after the last pause, so it names only objects that are still in the heap.

// promotesInPlace decides that for a pause that a full Eden has caused. A cycle and its remembered sets would need
// the slots of the new old regions.
func (g *collector) promotesInPlace() bool {
	isPlain := g.next == gc.YoungNormal && g.cycle.stage == idle && len(g.candidates.left()) == 0
	hasRoom := g.regions.Used() < g.regions.Limit/2
	return isPlain && hasRoom && g.Config.AdaptsTenuring() && g.filling.Skips()
}

func (g *collector) promoteInPlace(cause gc.Cause) {
	p := g.BeginPause(gc.Pause{
		ID: g.NextID(), Kind: gc.PauseYoung, Young: gc.YoungNormal, Cause: cause, Workers: g.Config.ParallelGCThreads,
	})
	g.collected = g.collected[:0]
	for r, n := range g.each {
		switch {
		case isYoung(r):
			g.collected = append(g.collected, r)
			p.Promoted += r.Used()
		case r.Role() == space.Humongous && n.contents <= reclaimable: // the slots that name it are on no dirty card
			n.contents = referring
			if r.Range.Start.Ref().Shape().Kind == heap.PrimitiveArray {
				n.contents = opaque
			}
			g.evacuator.Zones.Set(r.Range, 0)
		}
	}
	g.indexer.regions = g.collected
	g.indexer.next.Store(0)
	g.gangs[0].Run(&g.indexer)
	for _, r := range g.collected {
		g.evacuator.Zones.Set(r.Range, 0)
		g.regions.Assign(r, space.Old)
	}
	g.survivor.Restart(nil, 0)
	g.Step("Promote In Place")
	g.tenuring.Ages = gc.Ages{}
	g.chooseNext(cause, gc.YoungNormal, 0)
	g.sizeYoung()
	p.Tenuring = g.tenuring
	g.endCollection()
}

// indexer records the starts of the objects in some regions, and cleans their cards.
type indexer struct {
	regions []*space.Region
	next    atomic.Int32
}

// Work is one worker's share.
func (x *indexer) Work(int) {
	for i := x.next.Add(1); int(i) <= len(x.regions); i = x.next.Add(1) {
		r := x.regions[i-1]
		clear(r.Range.Cards())
		for rest := r.Objects(); rest.Start < rest.End; {
			end := rest.Start + heap.Addr(rest.Start.Ref().Size())
			if heap.CrossesCard(rest.Start, end) {
				heap.RecordStart(rest.Start, end)
			}
			rest.Start = end
		}
	}
}
