package z

import (
	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
)

// nursery is the current page as the source of threads' buffers.
type nursery struct{ h *Heap }

func (n nursery) Give(rest heap.Span) { n.h.pages.of(rest.Start).Give(rest) }
func (n nursery) Capacity() uintptr   { return n.h.Config.MaxHeapSize / 4 }

// Take replaces the page when it is full. Threads do not overtake those that wait for memory.
func (n nursery) Take(least, most uintptr) heap.Span {
	for h := n.h; ; {
		p := h.current.Load()
		if p != nil {
			if taken := p.Take(least, most); taken.Start != 0 {
				return taken
			}
		}
		h.lock.Lock()
		replaced := h.current.Load() != p || len(h.stalled) == 0 && h.renewCurrent(least)
		h.lock.Unlock()
		if !replaced {
			return heap.Span{}
		}
	}
}

func (n nursery) Zero(taken heap.Span) {
	if !n.h.pages.of(taken.Start).fresh {
		heap.Zero(taken.Start, taken.End)
	}
}

// Allocate returns size zeroed bytes. When there are none it stalls until a cycle has freed some.
func (h *Heap) Allocate(m *heap.Mutator, size uintptr) (heap.Addr, error) {
	if due, major := h.StressDue(m); due {
		h.request(m, gc.Stress, major)
	}
	if size > h.smallLimit {
		return h.allocateLarge(m, size)
	}
	at := h.AllocateIn(nursery{h}, m, size)
	for at == 0 {
		if _, err := h.awaitMemory(m, size); err != nil {
			return 0, err
		}
		at = h.AllocateIn(nursery{h}, m, size)
		h.retrying.Add(-1)
	}
	return at, nil
}

func (h *Heap) allocateLarge(m *heap.Mutator, size uintptr) (heap.Addr, error) {
	// longZeroing is the size above which a pause should not have to wait for the zeroing.
	const longZeroing = 1 << 20
	e, err := h.awaitMemory(m, size)
	if err != nil {
		return 0, err
	}
	switch start, end := e.Start, e.Start+heap.Addr(size); {
	case e.fresh:
	case size > longZeroing: // it is not yet a page, so a cycle overlooks it
		h.Host.Blocked(m, func() { heap.Zero(start, end) })
	default:
		heap.Zero(start, end)
	}
	base.ThreadOf(m).Count(size)
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.openPage(e, true, size).Take(size, size).Start, nil
}

func (h *Heap) noteAllocation(size uintptr) {
	h.allocated.Add(size)
	h.gate.Signal()
}
