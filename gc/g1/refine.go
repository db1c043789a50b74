package g1

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/space"
	"govm/gc/work"
)

// refinement decides when the background thread takes dirty cards off the next pause.
type refinement struct {
	// needed is set while there are too many cards for a pause, and due when Eden is nearly full as well.
	needed, due atomic.Bool
	// cleaned counts the cards that have become clean since the last pause.
	cleaned atomic.Int64
}

// planRefinement takes in how many dirty cards a pause met.
func (g *collector) planRefinement(cards uintptr) {
	cost := g.model.Cost(policy.Work{Cards: cards + uintptr(max(g.refinement.cleaned.Swap(0), 0))})
	allowed := g.model.Goal.Seconds() * float64(g.Config.G1RSetUpdatingPauseTimePercent) / 100
	g.refinement.needed.Store(cost.Seconds() > allowed)
	g.refinement.due.Store(false)
}

// refineCards cleans the dirty cards that the next pause need not see, until a pause comes.
func (g *collector) refineCards() {
	pauses := g.Pauses()
	for r, n := range g.each {
		if !hasOldSlots(r, n) {
			continue
		}
		rest := r.Contents()
		for run := rest.NextDirty(); run.Start != 0; run = rest.NextDirty() {
			run.End = min(run.End, run.Start+windowSize)
			g.refineRun(run)
			g.gate.Yield()
			if g.Pauses() != pauses {
				return
			}
			rest.Start = run.End
		}
	}
}

func (g *collector) refineRun(run heap.Span) {
	cards := run.Cards()
	clear(cards)
	g.refinement.cleaned.Add(int64(len(cards)))
	heap.FullFence() // a store that comes too late to be read below dirties its card again
	slots, _ := g.cycle.tracked.Slots(heap.CardOwner(run.Start).Addr(), run)
	for _, task := range slots {
		slot := heap.Addr(task)
		card := heap.Base().Card(slot)
		if *card == heap.CardClean && g.evacuator.Zones.Of(load(slot))&space.Remembered != 0 {
			*card = heap.CardDirty
			g.refinement.cleaned.Add(-1)
		}
	}
	g.refine(slots)
}

func load(slot heap.Addr) heap.Ref { return *(*heap.Ref)(slot.Pointer()) }

// refine files old slots under the candidates that they name, and keeps those that name a reclaimable array dirty.
func (g *collector) refine(slots []work.Task) {
	for _, task := range slots {
		slot := heap.Addr(task)
		target := load(slot).Addr()
		if slot < heap.Start || target < heap.Start { // the program may have changed a slot since it was found
			continue
		}
		to := g.regions.IndexOf(target)
		switch n := &g.notes[to]; {
		case n.rank != 0 && to != g.regions.IndexOf(slot):
			g.candidates.remember(slot, n.rank)
		case n.contents == reclaimable && n.referrers <= mostReferrers:
			n.referrers++
			heap.DirtyCards(slot, heap.RefSize)
		}
	}
}
