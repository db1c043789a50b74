package z

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

const (
	// A small heap has smaller pages, so that it has enough of them to compact.
	minPage, maxPage, pagesWanted = 512 << 10, 2 << 20, 64
	// maxSmall is the size above which an object never moves, whatever the page size.
	maxSmall = 256 << 10
	// addressesPerByte leaves large objects a free range however the pages in use are scattered.
	addressesPerByte = 8
	// Where that many are not to be had, relocation still gets a few spare addresses.
	spareShare, mostSpare = 8, 64 << 20
)

// Heap is the Z collector.
type Heap struct {
	base.Base
	pageSize, smallLimit uintptr

	// lock guards memory, pages and waiters.
	lock   sync.Mutex
	memory memory
	pages  pageTable
	waiters
	// current is the page in which threads allocate.
	current atomic.Pointer[page]
	// allocated is the size of all pages that threads have had, and oldSize that of the old pages.
	allocated, oldSize atomic.Uintptr

	crew crew
	// marks serves both generations, since no page is in both. It is clear outside a collection.
	marks      *space.Bitmap
	forwarding forwarding
	remapper   remapper
	young, old generation
	barriers
	driver
}

// New reserves the heap and starts the collector's threads.
func New(config *gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	size := config.MaxHeapSize
	h := &Heap{pageSize: min(max(uintptr(1)<<bits.Len64(uint64(size/pagesWanted))/2, minPage), maxPage)}
	h.smallLimit = min(h.pageSize/4, maxSmall)
	addresses := max(config.Addresses(addressesPerByte), size+min(size/spareShare, mostSpare))
	barriers := heap.Barriers{Load: true, Cards: true, Snapshot: true}
	if err := h.Init(h, config, host, events, addresses, barriers); err != nil {
		return nil, err
	}
	h.memory.init(config, h.Pager)
	h.pages.at = make([]*page, granuleOf(heap.End))
	h.marks = space.NewBitmap()
	h.forwarding = heap.ParallelTable[block](space.BlockSize)
	h.crew.Gang = work.NewGang(max(config.ConcGCThreads, 1))
	h.remapper.init(h)
	h.young.init(h)
	h.old.init(h)
	h.initBarriers()
	h.startDriver()
	return h, nil
}

// Usage counts whole pages as used. The free ones belong to the young generation, if the generations are shown.
func (h *Heap) Usage() gc.Usage {
	limit := h.Config.MaxHeapSize
	used := min(h.memory.used.Load(), limit)
	capacity := max(used, h.memory.capacity.Load())
	sized := func(used, capacity uintptr) gc.Space {
		return gc.Space{Used: used, Capacity: capacity, MaxCapacity: limit, Start: heap.Start}
	}
	whole := sized(used, capacity)
	if !h.Config.ZGenerational {
		return gc.Usage{Heap: whole, Old: whole}
	}
	old := min(h.oldSize.Load(), used)
	return gc.Usage{Heap: whole, Eden: sized(used-old, capacity-old), Old: sized(old, old)}
}

// Walk visits every object but those that a marking has found dead. It waits for a concurrent phase to end.
func (h *Heap) Walk(visit func(heap.Ref)) {
	h.gate.WhileShut(func() { h.Base.Walk(visit) })
}

// Spans leaves out the dead objects of surveyed pages, whose references and classes may be gone.
func (h *Heap) Spans(visit func(heap.Span)) {
	for _, p := range h.pages.all {
		rest := p.Objects()
		if !p.surveyed {
			visit(rest)
			continue
		}
		for run := h.marks.NextRun(rest); run.Size() != 0; run = h.marks.NextRun(rest) {
			visit(run)
			rest.Start = run.End
		}
	}
}

// Close lets a cycle in progress finish, ends the collector's threads and unmaps the heap.
func (h *Heap) Close() error {
	h.gate.Stop(func() {})
	h.crew.Close()
	h.remapper.close()
	h.young.close()
	h.old.close()
	return h.Base.Close()
}
