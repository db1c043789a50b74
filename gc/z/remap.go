package z

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// remapper repairs stale slots once all objects have moved. On the way it leaves dirty just those cards of old pages
// that name a young object. It cleans a card before it reads the slots, and the program dirties it after a store, so
// no store is lost.
type remapper struct {
	h *Heap
	// zones has Young for the young pages, and Collected for stale addresses.
	zones   *space.Zones
	finders []*trace.Finder
	// g is the generation that was relocated.
	g          *generation
	young, old pageTask
	// wholeOld is old, after old pages have moved.
	wholeOld pageTask
}

func (m *remapper) init(h *Heap) {
	m.h, m.zones = h, space.NewZones()
	for range h.crew.Size() {
		m.finders = append(m.finders, trace.NewFinder(m.zones))
	}
	m.young = m.remapYoung
	m.old, m.wholeOld = m.remapCards, m.remapOld
}

func (m *remapper) close() {
	for _, finder := range m.finders {
		finder.Close()
	}
}

// remap begins with the young pages, before a minor cycle can move them. Those that were opened after Relocate Start
// have never held a stale value.
func (g *generation) remap() {
	h, m := g.h, &g.h.remapper
	if len(g.sources) != 0 {
		m.g = g
		g.pages = h.listPages(g.pages, 0, oldAge-1)
		h.crew.each(g.pages, m.young)
		rest := heap.Immortal()
		for run := rest.NextDirty(); run.Start != 0; run = rest.NextDirty() {
			m.repair(0, heap.CardOwner(run.Start).Addr(), run, false)
			rest.Start = run.End
		}
	}
	g.pages = h.listPages(g.pages, oldAge, oldAge)
	switch {
	case !g.isOld:
		g.inSteps(g.pages, m.old)
	case len(g.sources) != 0:
		g.inSteps(g.pages, m.wholeOld)
	}
}

func (m *remapper) remapYoung(worker int, p *page) {
	objects := p.Objects()
	if p == m.g.open {
		objects.End = m.g.openTop
	}
	m.repair(worker, objects.Start, objects, false)
}

func (m *remapper) remapCards(worker int, p *page) {
	if p.uncarded {
		m.remapOld(worker, p)
		return
	}
	m.h.eachDirtyRun(p, func(run heap.Span) { m.repair(worker, p.owner(run.Start), run, true) })
}

func (m *remapper) remapOld(worker int, p *page) {
	p.uncarded = false
	m.repair(worker, p.Range.Start, p.Objects(), true)
}

// repair takes the slots in a span of whole cards, whose start the object at first covers.
func (m *remapper) repair(worker int, first heap.Addr, span heap.Span, carded bool) {
	const window = 8 << 10 // so that the slots are still in the cache
	if carded {
		clear(span.Cards())
		heap.FullFence()
	}
	memory, forwarding := heap.Base(), m.h.forwarding
	for ; span.Start < span.End; span.Start += window {
		part := heap.Span{Start: span.Start, End: min(span.Start+window, span.End)}
		slots, last := m.finders[worker].Slots(first, part)
		for _, task := range slots {
			slot := (*uint32)(memory.Pointer(heap.Addr(task)))
			r := heap.Ref(atomic.LoadUint32(slot))
			if stale := r; r.IsStale() {
				r = forwarding.place(stale)
				atomic.CompareAndSwapUint32(slot, uint32(stale), uint32(r))
			}
			if carded && m.zones.Of(r)&space.Young != 0 {
				*memory.Card(heap.Addr(task)) = heap.CardDirty
			}
		}
		first = last
	}
}
