package z

import (
	"cmp"
	"slices"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
)

const (
	// thoroughLimit is the share of garbage, in percent, that makes a page worth relocating when memory runs out.
	thoroughLimit = 1
	// manyRoots is how many roots a page may have before its relocation shows in the length of Relocate Start.
	manyRoots = 32
	// littleShare says what part of the heap is too little to end a stall with, or to lengthen a pause for.
	littleShare = 16
	// backedTarget is how much of the first target the system backs before the roots' objects move there.
	backedTarget = 256 << 10
)

// selectRelocationSet frees the pages without a live object, and picks those to relocate.
func (h *Heap) selectRelocationSet() {
	r := &h.relocation
	freed := h.survey()
	if h.Config.ClassUnloading {
		h.Host.FreeClasses()
	}
	h.lock.Lock()
	sliding := h.cycle.urgency >= lastChance && h.memory.beginSliding()
	h.lock.Unlock()
	if sliding { // in this order all small pages slide down
		slices.SortFunc(r.pages, func(a, b *page) int { return cmp.Compare(a.Range.Start, b.Range.Start) })
	} else {
		r.pages = h.choose(r.pages, freed)
	}
	r.prepare()
	if len(r.pages) == 0 {
		return
	}
	h.lock.Lock()
	opened := h.newPage(&h.target)
	h.lock.Unlock()
	if target := h.target.Load(); opened && target.fresh {
		heap.Populate(target.Range.Start, target.Range.Start+backedTarget)
	}
}

// survey makes the marking's bitmap the record of what is live, and frees the pages where nothing is. It returns
// their size, and leaves the small ones of the rest in relocation.pages.
func (h *Heap) survey() (freed uintptr) {
	pages := h.relocation.pages[:0]
	h.lock.Lock()
	for _, p := range h.pages.all {
		if p.late {
			p.late = false
			h.marker.Zones.Set(p.Range, space.Collected)
		} else {
			pages = append(pages, p)
		}
	}
	h.pages.marking = false
	h.lock.Unlock()

	h.live, h.marks = h.marks, h.live
	h.relocation.pages = slices.DeleteFunc(pages, func(p *page) bool {
		if p.surveyed {
			h.marks.Clear(p.Objects())
		}
		p.surveyed = true
		p.liveBytes = h.live.MarkedBytes(p.Objects())
		if p.liveBytes != 0 {
			return p.large
		}
		freed += p.Range.Size()
		h.freePage(p)
		return true
	})
	return freed
}

// choose returns the pages that are worth relocating, the emptiest first.
func (h *Heap) choose(pages []*page, freed uintptr) []*page {
	c, little := &h.cycle, h.Config.MaxHeapSize/littleShare
	garbage := func(p *page) uintptr { return h.pageSize - p.liveBytes }
	limit := uintptr(h.Config.ZFragmentationLimit / 100 * float64(h.pageSize))
	var unrooted, rooted uintptr
	for _, p := range pages {
		switch {
		case garbage(p) <= limit:
		case p.roots > manyRoots:
			rooted += garbage(p)
		default:
			unrooted += garbage(p)
		}
	}
	spareRoots := c.urgency == 0 && rooted < max(little, 2*h.pageSize)
	if !spareRoots {
		unrooted += rooted
	}
	switch {
	case c.event.Cause == gc.Stress:
		limit, spareRoots = 0, false
	case c.urgency >= lastChance || c.urgency > 0 && freed+unrooted < little:
		limit = min(limit, h.pageSize*thoroughLimit/100)
	case unrooted < h.pageSize: // no page would be gained
		limit = h.pageSize
	}
	pages = slices.DeleteFunc(pages, func(p *page) bool {
		roots := p.roots
		p.roots = 0
		return garbage(p) <= limit || spareRoots && roots > manyRoots
	})
	slices.SortFunc(pages, func(a, b *page) int { return cmp.Compare(a.liveBytes, b.liveBytes) })
	return pages
}
