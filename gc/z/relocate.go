package z

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// relocation empties the pages of a generation's relocation set. Every object's place is fixed before it starts, so
// it allocates nothing. The workers take a page at a time; any thread that meets an object first moves its block.
type relocation struct {
	// set holds the pages that await a round, and round those that the present one moves.
	set, round []*page
	targets    []target
	// threshold is the age from which the young generation's survivors turn old.
	threshold int
	// sources are the stale addresses, of all rounds so far.
	sources    []heap.Span
	quarantine *quarantine
	// open is the page in which threads allocated at Relocate Start, and openTop how far they had got.
	open    *page
	openTop heap.Addr

	moveRoot           gc.RootVisitor
	keep, scrub, empty pageTask
}

// target is a future page, which the blocks of a round fill up to top.
type target struct {
	extent
	top heap.Addr
	age int
}

func (t *target) room() uintptr { return uintptr(t.End - t.top) }

func (g *generation) initRelocation() {
	h := g.h
	g.quarantine = &h.memory.young
	if g.isOld {
		g.quarantine = &h.memory.old
	}
	g.moveRoot = func(slot *heap.Ref) {
		if slot.IsStale() {
			*slot = h.forwarding.forward(*slot)
		}
	}
	g.keep, g.empty = g.keepPage, g.emptyPage
	g.scrub = func(_ int, p *page) { p.scrub(h.marks) }
}

// roundSize returns how many live bytes one round may move. No minor cycle can run meanwhile, so the program must not
// be able to fill the heap in that time.
func (g *generation) roundSize() uintptr {
	const freeShare = 4
	limit := g.h.Config.MaxHeapSize
	if !g.isOld {
		return limit
	}
	return max((limit-min(g.h.memory.used.Load(), limit))/freeShare, limit/littleShare)
}

// planRound gives places to the objects of the next pages of the set. If addresses run out, the rest stay.
func (g *generation) planRound() {
	var filling target
	count, most := 0, g.roundSize()
	g.targets = g.targets[:0]
	for size := uintptr(0); count < len(g.set) && size < most; count++ {
		size += g.set[count].liveBytes
		if !g.planPage(g.set[count], &filling) {
			g.h.crew.each(g.set[count:], g.keep)
			g.set = g.set[:count]
			break
		}
	}
	g.closeTarget(&filling)
	g.round, g.set = g.set[:count], g.set[count:]
	overdrawn := g.h.memory.used.Load() > g.h.Config.MaxHeapSize
	for _, t := range g.targets {
		if t.fresh && !overdrawn { // or the pause and the load barrier would meet page faults
			heap.Populate(t.Start, t.End)
		}
	}
}

// planPage reports whether there were addresses for a page's objects.
func (g *generation) planPage(p *page, filling *target) bool {
	h, next := g.h, target{age: g.nextAge(p)}
	if filling.age != next.age {
		g.closeTarget(filling)
	}
	if filling.room() < p.liveBytes {
		h.lock.Lock()
		next.extent = h.memory.borrow(heap.AlignUp(p.liveBytes, granule), h.pageSize, false)
		h.lock.Unlock()
		if next.Start == 0 {
			return false
		}
		next.top = next.Start
	}
	h.forwarding.add(p.Objects(), h.marks)
	h.forwarding.eachBlock(p.Objects(), h.marks, func(b *block, _ heap.Addr) {
		if filling.room() < b.size() {
			g.closeTarget(filling)
			*filling = next
		}
		b.to = filling.top.Ref()
		filling.top += heap.Addr(b.size())
	})
	return true
}

// closeTarget adds a target to the round, and gives its unused end back.
func (g *generation) closeTarget(t *target) {
	if t.Start == 0 {
		return
	}
	if rest := (heap.Span{Start: heap.AlignUp(t.top, granule), End: t.End}); rest.Size() != 0 {
		g.h.lock.Lock()
		g.h.memory.give(rest)
		g.h.lock.Unlock()
		t.End = rest.Start
	}
	clear(t.Cards())
	g.targets, *t = append(g.targets, *t), target{}
}

// relocate runs the round that is planned, and then the others.
func (g *generation) relocate() {
	for {
		g.pause(gc.PauseRelocateStart)
		g.concurrently(gc.PhaseRelocate, g.moveRound)
		if len(g.set) == 0 {
			return
		}
		g.giveWay()
		g.concurrently(gc.PhaseSelectRelocationSet, g.planRound)
	}
}

// relocateStart moves what the roots name, as those are read without a barrier.
func (g *generation) relocateStart() {
	h := g.h
	g.marker.Enqueue()
	h.pages.epoch++
	g.open = h.current.Load()
	if g.open != nil {
		g.openTop = g.open.Top()
	}
	for _, p := range g.round {
		p.Range.SetStale(true)
	}
	if len(g.round) != 0 {
		trace.StrongRoots(h.Host, true, g.moveRoot)
		h.Host.WeakRoots(g.moveRoot)
	}
}

func (g *generation) moveRound() {
	h := g.h
	for _, p := range g.round {
		g.sources = append(g.sources, p.Range)
		h.remapper.zones.Set(p.Range, space.Collected)
	}
	for _, t := range g.targets {
		g.openTarget(t)
	}
	h.crew.each(g.round, g.empty)
}

func (g *generation) openTarget(t target) {
	h := g.h
	h.lock.Lock()
	defer h.lock.Unlock()
	p := h.openPage(t.extent, false, t.Size())
	p.SetTop(t.top)
	p.born, p.uncarded = 0, t.age == oldAge && !g.isOld
	h.setAge(p, t.age)
}

// emptyPage moves the blocks that no other thread has, and frees the page.
func (g *generation) emptyPage(worker int, p *page) {
	h, objects := g.h, p.Objects()
	carded := g.isOld && objects.NextDirty().Start != 0
	h.forwarding.eachBlock(objects, h.marks, func(b *block, from heap.Addr) {
		b.move(from)
		if !carded {
			return
		}
		reach := heap.Span{Start: from, End: min(from+space.BlockSize+heap.Addr(b.size()), objects.End)}
		if reach.NextDirty().Start != 0 {
			heap.DirtyCards(b.to.Addr(), b.size())
		}
	})
	h.marks.Clear(objects)
	h.freePage(p, g.quarantine)
	if worker == 0 {
		h.takeNotes() // or they pile up while the old marking waits for a minor cycle
	}
}

// resetRelocationSet lets the stale addresses be used again, now that no slot holds one.
func (g *generation) resetRelocationSet() {
	h := g.h
	if len(g.sources) == 0 {
		return
	}
	h.gate.Outside(h.handshake)
	for _, span := range g.sources {
		span.SetStale(false)
	}
	g.sources = g.sources[:0]
	h.lock.Lock()
	defer h.lock.Unlock()
	h.memory.release(g.quarantine)
	h.grant()
}
