package z

import (
	"cmp"
	"slices"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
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

// take removes the lowest or the highest range of least bytes or more, but most bytes at most. It returns an empty
// span if there is none.
func (r *ranges) take(least, most uintptr, highest bool) (taken heap.Span) {
	for i := range *r {
		if highest {
			i = len(*r) - 1 - i
		}
		free := &(*r)[i]
		taken = *free
		switch {
		case free.Size() < least:
			continue
		case free.Size() <= most:
			*r = slices.Delete(*r, i, i+1)
		case highest:
			free.End -= heap.Addr(most)
			taken.Start = free.End
		default:
			free.Start += heap.Addr(most)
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

// quarantine holds addresses that stale references still name. Their memory is free, but to use it elsewhere the
// system has to take it back first.
type quarantine struct{ backed, absent []heap.Span }

// memory hands out the heap's addresses. It has more of them than the heap may use, and sees to it that the system
// never backs more than the limit, but for the pages that a relocation is copying.
type memory struct {
	pager        *space.Pager
	least, limit uintptr
	// The system backs the cached ranges, and not the absent ones.
	cached, absent ranges
	// young and old are the quarantines of the two generations.
	young, old quarantine
	// spare is the size of what is backed and not used, in the cache and the quarantines.
	spare          uintptr
	used, capacity atomic.Uintptr
	// peak is the most that was used since the last shrink.
	peak uintptr
	// fragmented is set when a request within the limit finds no free range that is long enough.
	fragmented bool
	// sliding makes small pages take the lowest free addresses, whether or not those are cached.
	sliding bool
}

func (m *memory) init(config *gc.Config, pager *space.Pager) {
	m.pager = pager
	m.least, m.limit = config.MinHeapSize, config.MaxHeapSize
	m.capacity.Store(config.InitialHeapSize)
	m.absent.add(heap.Span{Start: heap.Start, End: heap.End})
	if config.AlwaysPreTouch {
		first := m.take(config.InitialHeapSize, config.InitialHeapSize, false)
		heap.Touch(first.Start, first.End)
		m.give(first.Span)
	}
}

// held returns how much the system backs.
func (m *memory) held() uintptr { return m.used.Load() + m.spare }

// room returns how much is left of the limit, if so much more is used.
func (m *memory) room(more uintptr) uintptr { return m.limit - min(m.used.Load()+more, m.limit) }

// take returns between least and most bytes within the limit, or an empty extent.
func (m *memory) take(least, most uintptr, large bool) extent {
	if m.room(0) < least {
		return extent{}
	}
	return m.borrow(least, min(most, m.room(0)), large)
}

// borrow is take without the limit. Large pages come from the top, out of the small ones' way.
func (m *memory) borrow(least, most uintptr, large bool) extent {
	if m.sliding {
		m.trim(0)
	}
	taken := extent{Span: m.cached.take(least, most, large)}
	m.spare -= taken.Size()
	if taken.Start == 0 {
		// The old generation's quarantine lasts long, and the heap should not grow by all that it holds.
		m.discard(&m.old, m.spare-min(most, m.spare))
		m.trim(m.room(most))
		taken = extent{m.absent.take(least, most, large), true}
	}
	if taken.Start == 0 {
		m.trim(0) // cached and absent ranges may join into one that is long enough
		taken.Span = m.absent.take(least, most, large)
	}
	if taken.Start == 0 {
		m.fragmented = m.fragmented || large
		return extent{}
	}
	m.peak = max(m.peak, m.used.Add(taken.Size()))
	m.capacity.Store(min(max(m.capacity.Load(), m.held()), m.limit))
	return taken
}

// beginSliding reports whether a large object has lacked addresses since the last call, and if so sets sliding.
func (m *memory) beginSliding() bool {
	m.sliding, m.fragmented = m.fragmented, false
	return m.sliding
}

func (m *memory) give(span heap.Span) {
	m.cached.add(span)
	m.disuse(span)
}

// withhold is give, but for the addresses, which wait for release.
func (m *memory) withhold(span heap.Span, q *quarantine) {
	q.backed = append(q.backed, span)
	m.disuse(span)
}

func (m *memory) disuse(span heap.Span) {
	m.spare += span.Size()
	m.used.Add(-span.Size())
	m.trim(m.room(0))
}

func (m *memory) release(q *quarantine) {
	for _, span := range q.backed {
		m.cached.add(span)
	}
	for _, span := range q.absent {
		m.addAbsent(span)
	}
	q.backed, q.absent = q.backed[:0], q.absent[:0]
}

func (m *memory) addAbsent(span heap.Span) {
	heap.DiscardTables(span.Start, span.End)
	m.absent.add(span)
}

// discard gives memory of a quarantine back to the system, while more than keep bytes are spare.
func (m *memory) discard(q *quarantine, keep uintptr) {
	for last := len(q.backed) - 1; last >= 0 && m.spare > keep; last-- {
		span := q.backed[last]
		q.backed, q.absent = q.backed[:last], append(q.absent, span)
		m.pager.Discard(span)
		m.spare -= span.Size()
	}
}

// trim gives all but keep bytes of what is spare back to the system.
func (m *memory) trim(keep uintptr) {
	m.discard(&m.old, keep)
	m.discard(&m.young, keep)
	for m.spare > keep {
		span := m.cached.take(granule, m.spare-keep, true)
		m.pager.Discard(span)
		m.addAbsent(span)
		m.spare -= span.Size()
	}
}

// shrink gives back a step of what has not been needed since it last finished, and reports whether it has.
func (m *memory) shrink() (finished bool) {
	const step = 4 << 20 // threads wait for pages meanwhile
	used := m.used.Load()
	wanted := min(max(m.peak, m.least), m.capacity.Load())
	keep := wanted - min(used, wanted)
	m.trim(max(keep, m.spare-min(m.spare, step)))
	m.capacity.Store(min(max(wanted, m.held()), m.limit))
	if m.spare > keep {
		return false
	}
	m.peak = used
	return true
}
