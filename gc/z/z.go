package z

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

const (
	// A small heap has smaller pages, so that it has enough of them to compact.
	minPage, maxPage, pagesWanted = 512 << 10, 2 << 20, 64
	// maxSmall is the size above which an object never moves, whatever the page size.
	maxSmall = 256 << 10
	// addressesPerByte leaves large objects a free range however the pages in use are scattered.
	addressesPerByte = 8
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
	// current is the page in which threads allocate, and target the one that relocated objects go to.
	current, target atomic.Pointer[page]
	// allocated is the size of all pages that threads have had.
	allocated atomic.Uintptr

	gang   *work.Gang
	marker *trace.Marker
	// live is the bitmap of the last marking that ended. The next one goes to marks, which is clear until then.
	live, marks *space.Bitmap
	colours
	relocation relocation
	cycle      cycle
	driver
}

// New reserves the heap and starts the collector's threads.
func New(config *gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	h := &Heap{pageSize: min(max(uintptr(1)<<bits.Len64(uint64(config.MaxHeapSize/pagesWanted))/2, minPage), maxPage)}
	h.smallLimit = min(h.pageSize/4, maxSmall)
	addresses := config.Addresses(addressesPerByte)
	// Only the immortal space's cards are ever read.
	if err := h.Init(h, config, host, events, addresses, heap.Barriers{Load: true, Cards: true}); err != nil {
		return nil, err
	}
	h.memory.init(config)
	h.pages.at = make([]*page, granuleOf(heap.End))
	h.live, h.marks = space.NewBitmap(), space.NewBitmap()
	h.gang = work.NewGang(max(config.ConcGCThreads, 1))
	h.marker = trace.NewMarker(host, h.gang, h.marks)
	h.relocation.init(h)
	h.initBarriers()
	h.initCycle()
	h.startDriver()
	return h, nil
}

// Usage counts whole pages as used.
func (h *Heap) Usage() gc.Usage {
	used := h.memory.used.Load()
	capacity := max(used, h.memory.capacity.Load())
	whole := gc.Space{Used: used, Capacity: capacity, MaxCapacity: h.Config.MaxHeapSize, Start: heap.Start}
	return gc.Usage{Heap: whole, Old: whole}
}

// Walk visits every object but those that a marking has found dead. It waits for a concurrent phase to end.
func (h *Heap) Walk(visit func(heap.Ref)) {
	h.gate.WhileShut(func() { h.Base.Walk(visit) })
}

// Spans leaves out the dead objects, whose references and classes may be gone.
func (h *Heap) Spans(visit func(heap.Span)) {
	for _, p := range h.pages.all {
		rest := p.Objects()
		if !p.surveyed {
			visit(rest)
			continue
		}
		for run := h.live.NextRun(rest); run.Size() != 0; run = h.live.NextRun(rest) {
			visit(run)
			rest.Start = run.End
		}
	}
}

// Close lets a cycle in progress finish, ends the collector's threads and unmaps the heap.
func (h *Heap) Close() error {
	h.gate.Stop(func() {})
	h.gang.Close()
	h.marker.Close()
	h.cycle.roots.Free()
	return h.Base.Close()
}
