package z

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

// relocation empties the pages of the relocation set. The workers take a page at a time; any thread that meets an
// object first moves its block.
type relocation struct {
	forwarding
	h *Heap
	// pages is the set. A page's record is reused once it is freed, so what is needed after that lies in sources.
	pages   []*page
	sources []source
	// next is the workers' place in the set, and left how many pages are not done.
	next, left atomic.Int32
	moveRoot   gc.RootVisitor
}

// source is a page of the set.
type source struct {
	objects heap.Span
	claim   atomic.Bool
}

func (r *relocation) init(h *Heap) {
	r.h, r.sources = h, heap.Table[source](h.Config.MaxHeapSize/h.pageSize)
	r.moving, r.blocks = heap.Table[bool](granuleOf(heap.End)), heap.Table[block](uintptr(heap.End)/space.BlockSize)
	r.moveRoot = func(slot *heap.Ref) { *slot = r.forward(*slot) }
}

// reset drops the last set, once a marking has healed every live reference into it.
func (r *relocation) reset() {
	for i := range r.pages {
		r.remove(r.sources[i].objects)
	}
}

// prepare makes pages the set.
func (r *relocation) prepare() {
	for i, p := range r.pages {
		r.sources[i] = source{objects: p.Objects()}
		p.claim = &r.sources[i].claim
		r.add(p.Objects(), r.h.live)
	}
	r.next.Store(0)
	r.left.Store(int32(len(r.pages)))
}

// moveRoots moves what the roots name, as those are read without a barrier. The world must be stopped.
func (r *relocation) moveRoots() {
	if len(r.pages) != 0 {
		trace.StrongRoots(r.h.Host, true, r.moveRoot)
		r.h.Host.WeakRoots(r.moveRoot)
	}
}

// run returns once every page is done.
func (r *relocation) run() {
	r.h.gang.Run(r)
	for wait := work.Backoff(0); r.left.Load() != 0; {
		wait.Pause()
	}
}

// Work is one worker's share.
func (r *relocation) Work(int) {
	for i := int(r.next.Add(1)) - 1; i < len(r.pages); i = int(r.next.Add(1)) - 1 {
		if !r.sources[i].claim.Swap(true) {
			r.empty(r.pages[i])
		}
	}
}

// forward returns where an object is now, given its place before the relocation. It moves the object if nobody has.
func (r *relocation) forward(old heap.Ref) heap.Ref {
	at := old.Addr()
	if !r.moving[granuleOf(at)] {
		return old
	}
	b := r.blockOf(at)
	for wait := work.Backoff(0); b.claim() && !r.moveOut(b, heap.AlignDown(at, space.BlockSize)); wait.Pause() {
		// There is no space outside the page, so it must be compacted as a whole, by this thread or another.
		p := r.h.pages.of(at)
		mine := !p.claim.Swap(true)
		b.to.Store(unmoved)
		if mine {
			r.empty(p)
		}
	}
	return b.place(old)
}

// moveOut moves a claimed block to the target, and reports whether there was space.
func (r *relocation) moveOut(b *block, from heap.Addr) bool {
	to := r.h.takeFrom(&r.h.target, uintptr(b.size), uintptr(b.size)).Start
	if to != 0 {
		b.move(from, to)
	}
	return to != 0
}

// empty moves all objects out of a claimed page and frees it. Once memory runs out it slides the rest to the page's
// start instead. That overwrites only blocks that have moved, so other threads may go on taking later ones.
func (r *relocation) empty(p *page) {
	objects := p.Objects()
	top := objects.Start
	for at := objects.Start; at < objects.End; at += space.BlockSize {
		if b := r.blockOf(at); b.size != 0 && b.claim() && (top != objects.Start || !r.moveOut(b, at)) {
			b.move(at, top)
			top += heap.Addr(b.size)
		}
	}
	r.h.live.Clear(objects)
	if top == objects.Start {
		r.h.freePage(p)
	} else {
		r.reopen(p, top)
	}
	r.left.Add(-1)
}

// reopen offers the rest of a page that was compacted in place as the target.
func (r *relocation) reopen(p *page, top heap.Addr) {
	h := r.h
	p.SetTop(top)
	p.surveyed, p.fresh = false, false
	h.lock.Lock()
	defer h.lock.Unlock()
	if p.available() > h.target.Load().available() {
		h.target.Store(p)
	}
}
