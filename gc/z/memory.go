package z

import (
	"cmp"
	"slices"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
)

// granule is the step of every page's address and size.
const granule = heap.PageStep

func granuleOf(a heap.Addr) uintptr { return uintptr(a) / granule }

// ranges is a set of free addresses, in ascending spans that do not touch.
type ranges []heap.Span

func (r *ranges) add(span heap.Span) {
	byStart := func(s heap.Span, at heap.Addr) int { return cmp.Compare(s.Start, at) }
	i, _ := slices.BinarySearchFunc(*r, span.Start, byStart)
	from, to := i, i
	if i > 0 && (*r)[i-1].End == span.Start {
		span.Start, from = (*r)[i-1].Start, i-1
	}
	if i < len(*r) && (*r)[i].Start == span.End {
		span.End, to = (*r)[i].End, i+1
	}
	*r = slices.Replace(*r, from, to, span)
}

// take removes the lowest or the highest range of that size. It returns an empty span if there is none.
func (r *ranges) take(size uintptr, highest bool) (taken heap.Span) {
	for i := range *r {
		if highest {
			i = len(*r) - 1 - i
		}
		free := &(*r)[i]
		taken = *free
		switch {
		case free.Size() < size:
			continue
		case free.Size() == size:
			*r = slices.Delete(*r, i, i+1)
		case highest:
			free.End -= heap.Addr(size)
			taken.Start = free.End
		default:
			free.Start += heap.Addr(size)
			taken.End = free.Start
		}
		return taken
	}
	return heap.Span{}
}

// extent is the memory of a page. A fresh one has never been written, so it reads as zero.
type extent struct {
	heap.Span
	fresh bool
}

// memory hands out the heap's addresses. It has more of them than the heap may use, and sees to it that the system
// never backs more than the limit.
type memory struct {
	least, limit uintptr
	// The system backs the cached ranges, and not the absent ones.
	cached, absent ranges
	cachedSize     uintptr
	used, capacity atomic.Uintptr
	// peak is the most that was used since the last shrink.
	peak uintptr
	// fragmented is set when a request within the limit finds no free range that is long enough.
	fragmented bool
	// sliding makes small pages take the lowest free addresses, whether or not those are cached.
	sliding bool
}

func (m *memory) init(config *gc.Config) {
	m.least, m.limit = config.MinHeapSize, config.MaxHeapSize
	m.capacity.Store(config.InitialHeapSize)
	m.absent.add(heap.Span{Start: heap.Start, End: heap.End})
	if config.AlwaysPreTouch {
		first := m.take(config.InitialHeapSize, false)
		heap.Touch(first.Start, first.End)
		m.give(first.Span)
	}
}

// take returns size bytes, or an empty extent. Large pages come from the top, out of the small ones' way.
func (m *memory) take(size uintptr, large bool) extent {
	used := m.used.Load() + size
	if used > m.limit {
		return extent{}
	}
	if m.sliding {
		m.trimCache(0)
	}
	taken := extent{Span: m.cached.take(size, large)}
	m.cachedSize -= taken.Size()
	if taken.Start == 0 {
		m.trimCache(m.limit - used)
		taken = (extent{m.absent.take(size, large), true})
		if taken.Start == 0 {
			m.trimCache(0) // cached and absent ranges may join into one that is long enough
			taken.Span = m.absent.take(size, large)
			if taken.Start == 0 {
				m.fragmented = true
				return extent{}
			}
		}
	}
	m.capacity.Store(max(m.capacity.Load(), used+m.cachedSize))
	m.used.Store(used)
	m.peak = max(m.peak, used)
	return taken
}

// beginSliding reports whether a large object has lacked addresses since the last call, and if so sets sliding.
func (m *memory) beginSliding() bool {
	m.sliding, m.fragmented = m.fragmented, false
	return m.sliding
}

func (m *memory) give(span heap.Span) {
	m.cached.add(span)
	m.cachedSize += span.Size()
	m.used.Add(-span.Size())
}

// trimCache gives all but keep bytes of the cache back to the system.
func (m *memory) trimCache(keep uintptr) {
	for m.cachedSize > keep {
		span := m.cached.take(min(m.cachedSize-keep, m.cached[len(m.cached)-1].Size()), true)
		heap.Discard(span.Start, span.End)
		m.absent.add(span)
		m.cachedSize -= span.Size()
	}
}

// shrink gives back a step of what has not been needed since it last finished, and reports whether it has.
func (m *memory) shrink() (finished bool) {
	const step = 16 << 20 // threads wait for pages meanwhile
	used, capacity := m.used.Load(), m.capacity.Load()
	wanted := min(max(m.peak, m.least), capacity)
	capacity -= min(capacity-wanted, step)
	m.trimCache(capacity - used)
	m.capacity.Store(capacity)
	if capacity == wanted {
		m.peak = used
	}
	return capacity == wanted
}
