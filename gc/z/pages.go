package z

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/space"
)

// page is the unit in which the heap is used, relocated and freed. It holds small objects, or one large one.
type page struct {
	space.Bump
	index        int
	large, fresh bool
	// late marks a page opened since the marking in progress began. All of its objects count as live.
	late bool
	// surveyed marks a page whose live objects Heap.live names. The rest of it cannot be walked.
	surveyed bool
	// liveBytes and roots are what the latest marking found.
	liveBytes uintptr
	roots     int
	// claim is the page's entry in the relocation set.
	claim *atomic.Bool
}

func (p *page) available() uintptr {
	if p == nil {
		return 0
	}
	return p.Range.Size() - p.Used()
}

// pageTable lists the pages in use.
type pageTable struct {
	all []*page
	// at has the page of each granule. A thread may read the entry of an object that it holds without the lock.
	at    []*page
	spare []*page
	// marking is set from Mark Start until the relocation set is chosen.
	marking bool
}

func (t *pageTable) of(a heap.Addr) *page { return t.at[granuleOf(a)] }

// reuse returns a record that is no longer in use, or a new one, so that steady running makes no Go garbage.
func reuse[T any](spare *[]*T) *T {
	last := len(*spare) - 1
	if last < 0 {
		return new(T)
	}
	record := (*spare)[last]
	*spare = (*spare)[:last]
	return record
}

// openPage makes a page of an extent, in which the pager runs ahead once pageFrom bytes are in use. The caller holds
// the lock.
func (h *Heap) openPage(e extent, large bool, pageFrom uintptr) *page {
	t := &h.pages
	p := reuse(&t.spare)
	*p = page{index: len(t.all), large: large, fresh: e.fresh, late: t.marking}
	if !e.fresh || h.memory.used.Load() <= space.Unpaged {
		pageFrom = e.Size()
	}
	p.Init(e.Span, e.Size(), &h.Config, h.Pager, pageFrom)
	t.all = append(t.all, p)
	for i := granuleOf(e.Start); i < granuleOf(e.End); i++ {
		t.at[i] = p
	}
	if p.late {
		h.marker.Zones.Set(e.Span, 0)
	} else {
		h.marker.Zones.Set(e.Span, space.Collected)
	}
	return p
}

// newPage opens a small page in a slot, and reports whether there was memory for it. The caller holds the lock.
func (h *Heap) newPage(slot *atomic.Pointer[page]) bool {
	e := h.memory.take(h.pageSize, false)
	if e.Start == 0 {
		return false
	}
	if slot == &h.current {
		slot.Store(h.openPage(e, false, 0))
		h.noteAllocation(e.Size())
	} else { // a pause that woke the pager might lose its processor to it
		slot.Store(h.openPage(e, false, backedTarget))
	}
	return true
}

// takeFrom allocates in the page of a slot, and replaces the page when it is full. Threads do not overtake those
// that wait for memory; relocation does, since it makes space for them.
func (h *Heap) takeFrom(slot *atomic.Pointer[page], least, most uintptr) heap.Span {
	for {
		p := slot.Load()
		if p != nil {
			if taken := p.Take(least, most); taken.Start != 0 {
				return taken
			}
		}
		h.lock.Lock()
		replaced := slot.Load() != p || (slot == &h.target || len(h.stalled) == 0) && h.newPage(slot)
		h.lock.Unlock()
		if !replaced {
			return heap.Span{}
		}
	}
}

// freePage returns a page's memory, first to the threads that wait for some.
func (h *Heap) freePage(p *page) {
	p.SetTop(p.Range.Start) // the stress mode poisons it
	h.lock.Lock()
	defer h.lock.Unlock()
	t := &h.pages
	last := t.all[len(t.all)-1]
	t.all[p.index], last.index = last, p.index
	t.all, t.spare = t.all[:len(t.all)-1], append(t.spare, p)
	h.memory.give(p.Range)
	h.vacated += p.Range.Size()
	h.grant()
}
