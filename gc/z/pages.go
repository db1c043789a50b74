package z

import (
	"govm/gc/heap"
	"govm/gc/space"
)

// oldAge is the age of an old page. That of a young one counts the collections that its objects have survived.
const oldAge = 16

// page is the unit in which the heap is used, relocated and freed. It holds small objects, or one large one.
// Once it is closed, all but its Bump belongs to the collector's threads.
type page struct {
	space.Bump
	index        int
	large, fresh bool
	age          int
	// born is the epoch in which threads began to allocate here, or zero.
	born uint64
	// surveyed marks a page whose live objects Heap.marks names. The rest of it cannot be walked.
	surveyed bool
	// indexed marks a page in which heap.CardOwner is right.
	indexed bool
	// uncarded marks a page that the collection in progress has promoted, and whose cards mean nothing yet.
	uncarded bool
	// liveBytes and roots are what the latest marking found.
	liveBytes uintptr
	roots     int
}

func (p *page) available() uintptr {
	if p == nil {
		return 0
	}
	return p.Range.Size() - p.Used()
}

func (p *page) garbage() uintptr { return p.Range.Size() - p.liveBytes }

// scrub replaces the dead objects of a surveyed page by fillers.
func (p *page) scrub(live *space.Bitmap) {
	if !p.surveyed {
		return
	}
	p.surveyed = false
	for rest := p.Objects(); rest.Size() != 0 && !p.large; {
		run := live.NextRun(rest)
		heap.Fill(rest.Start, run.Start)
		rest.Start = run.End
	}
}

// owner returns the object that covers the start of a card. Most pages never have a dirty one, and so need no index.
func (p *page) owner(card heap.Addr) heap.Addr {
	if p.large || card == p.Range.Start {
		return p.Range.Start
	}
	for at, top := p.Range.Start, p.Top(); !p.indexed && at < top; {
		end := at + heap.Addr(at.Ref().Size())
		if heap.CrossesCard(at, end) {
			heap.RecordStart(at, end)
		}
		at = end
	}
	p.indexed = true
	return heap.CardOwner(card).Addr()
}

// pageTable lists the pages in use.
type pageTable struct {
	all []*page
	// at has the page of each granule. A thread may read the entry of an object that it holds without the lock.
	at    []*page
	spare []*page
	// epoch counts the Mark Start and Relocate Start pauses. By it the collector finds the pages that were there at
	// the last one, so that the pause need not list them.
	epoch uint64
}

func (t *pageTable) of(a heap.Addr) *page { return t.at[granuleOf(a)] }

// reuse returns a record that is no longer in use, or a new one, so that steady running makes no Go garbage.
func reuse[T any](spare *[]*T) *T {
	if len(*spare) == 0 { // by the batch, since chance decides how many are in use at once
		batch := make([]T, 16)
		for i := range batch {
			*spare = append(*spare, &batch[i])
		}
	}
	last := len(*spare) - 1
	record := (*spare)[last]
	*spare = (*spare)[:last]
	return record
}

// listPages fills a list with the pages of some ages that were there in the last epoch.
func (h *Heap) listPages(list []*page, youngest, oldest int) []*page {
	h.lock.Lock()
	defer h.lock.Unlock()
	list = list[:0]
	for _, p := range h.pages.all {
		if p.born < h.pages.epoch && p.age >= youngest && p.age <= oldest {
			list = append(list, p)
		}
	}
	return list
}

// openPage makes a young page of an extent, in which the pager runs ahead once pageFrom bytes are in use. The caller
// holds the lock.
func (h *Heap) openPage(e extent, large bool, pageFrom uintptr) *page {
	t := &h.pages
	p := reuse(&t.spare)
	*p = page{index: len(t.all), large: large, fresh: e.fresh, born: t.epoch}
	if !e.fresh || h.memory.used.Load() <= space.Unpaged {
		pageFrom = e.Size()
	}
	p.Init(e.Span, e.Size(), &h.Config, h.Pager, pageFrom)
	t.all = append(t.all, p)
	for i := granuleOf(e.Start); i < granuleOf(e.End); i++ {
		t.at[i] = p
	}
	h.remapper.zones.Set(e.Span, space.Young)
	return p
}

// setAge may turn a young page old.
func (h *Heap) setAge(p *page, age int) {
	if age == oldAge && p.age != oldAge {
		h.oldSize.Add(p.Range.Size())
		h.remapper.zones.Set(p.Range, 0)
	}
	p.age = age
}

// renewCurrent replaces the current page by one with space for size bytes, and reports whether there was memory for
// it. The caller holds the lock.
func (h *Heap) renewCurrent(size uintptr) bool {
	e := h.memory.take(heap.AlignUp(size, granule), h.pageSize, false)
	if e.Start == 0 {
		return false
	}
	h.current.Store(h.openPage(e, false, 0))
	h.noteAllocation(e.Size())
	return true
}

// closePage takes a page out of the table, and returns its addresses. The caller holds the lock.
func (h *Heap) closePage(p *page) heap.Span {
	t := &h.pages
	last := t.all[len(t.all)-1]
	t.all[p.index], last.index = last, p.index
	t.all, t.spare = t.all[:len(t.all)-1], append(t.spare, p)
	if p.age == oldAge {
		h.oldSize.Add(-p.Range.Size())
	}
	return p.Range
}

// freePage returns a page's memory, first to the threads that wait for some. If stale references still name the page,
// its addresses go to a quarantine.
func (h *Heap) freePage(p *page, until *quarantine) {
	p.SetTop(p.Range.Start) // the stress mode poisons it
	h.lock.Lock()
	defer h.lock.Unlock()
	if span := h.closePage(p); until == nil {
		h.memory.give(span)
	} else {
		h.memory.withhold(span, until)
	}
	h.grant()
}
