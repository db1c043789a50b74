// Package space holds the ways in which collectors divide and describe the heap's addresses: bump spaces,
// free lists, the mark bitmap and zones.
package space

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
)

// Allocator hands out raw memory, to several threads at once.
type Allocator interface {
	// Take returns between least and most bytes, or an empty span. What exceeds least is nothing or at least
	// heap.MinObjectSize, so that it can be filled; most obeys the same rule.
	Take(least, most uintptr) heap.Span
	// Give takes back the unused end of what Take returned, and leaves the space walkable.
	Give(rest heap.Span)
}

// Bump is a contiguous space that fills from its start. Its capacity varies within a fixed range of addresses.
// Take, Give, Zero, Grow and the getters are for any thread; the other methods need a stopped world.
type Bump struct {
	// Range holds the addresses reserved for the largest capacity. Its bounds are multiples of heap.PageStep.
	Range    heap.Span
	top, end atomic.Uintptr
	// untouched is where memory that was never written begins, as of the last pause.
	untouched        heap.Addr
	preTouch, poison bool

	pager *Pager
	// backed is how far the pager has been asked to go. Take asks for more once the top passes pageAt.
	backed, pageAt atomic.Uintptr
}

// Init places an empty space. The pager runs ahead of the top once so many bytes are in use.
func (b *Bump) Init(reserved heap.Span, capacity uintptr, config *gc.Config, pager *Pager, pageFrom uintptr) {
	b.Range = reserved
	b.untouched = reserved.Start
	b.pager = pager
	b.pageAt.Store(uintptr(reserved.Start) + pageFrom)
	b.preTouch, b.poison = config.AlwaysPreTouch, config.StressInterval != 0
	b.top.Store(uintptr(reserved.Start))
	b.end.Store(uintptr(reserved.Start))
	b.Resize(capacity)
}

// Top returns the end of the used part.
func (b *Bump) Top() heap.Addr { return heap.Addr(b.top.Load()) }

// Objects returns the used part.
func (b *Bump) Objects() heap.Span { return heap.Span{Start: b.Range.Start, End: b.Top()} }

// Used returns the size of the used part.
func (b *Bump) Used() uintptr { return b.Objects().Size() }

// Capacity returns the current size.
func (b *Bump) Capacity() uintptr { return b.end.Load() - uintptr(b.Range.Start) }

// Usage returns the space's sizes.
func (b *Bump) Usage() gc.Space {
	used := b.Used()
	return gc.Space{Used: used, Capacity: max(used, b.Capacity()), MaxCapacity: b.Range.Size(), Start: b.Range.Start}
}

// Take allocates within the capacity.
func (b *Bump) Take(least, most uintptr) heap.Span {
	for {
		top := b.top.Load()
		size := min(b.end.Load()-top, most)
		if size < least {
			return heap.Span{}
		}
		if size < least+heap.MinObjectSize {
			size = least
		}
		if b.top.CompareAndSwap(top, top+size) {
			if top > b.pageAt.Load() && size <= heap.PageStep { // a large array may never be touched
				b.pageAhead(top + size)
			}
			return heap.Span{Start: heap.Addr(top), End: heap.Addr(top + size)}
		}
	}
}

// pageAhead keeps the pager ahead of the top, by a distance that is small beside what is in use.
func (b *Bump) pageAhead(top uintptr) {
	const shortest, longest = 512 << 10, 4 << 20
	distance := min(max((top-uintptr(b.Range.Start))/4, shortest), longest)
	if b.pager.Inline {
		distance = shortest
	}
	b.pageAt.Store(top + distance/4)
	b.Expect(distance)
}

// Expect has the pager back the next size bytes, as far as the capacity goes.
func (b *Bump) Expect(size uintptr) {
	top, backed := b.top.Load(), b.backed.Load()
	from, to := max(backed, heap.AlignUp(top, heap.PageStep)), min(heap.AlignUp(top+size, heap.PageStep), b.end.Load())
	if from < to && b.backed.CompareAndSwap(backed, to) {
		b.pager.Request(heap.Span{Start: heap.Addr(from), End: heap.Addr(to)})
	}
}

// Give lowers the top if nothing was taken since, and leaves a filler otherwise.
func (b *Bump) Give(rest heap.Span) {
	if !b.Retract(rest) {
		heap.Fill(rest.Start, rest.End)
	}
}

// Retract lowers the top to the start of a span that ends there, and reports whether it did.
func (b *Bump) Retract(rest heap.Span) bool {
	return b.top.CompareAndSwap(uintptr(rest.End), uintptr(rest.Start))
}

// Zero clears memory from Take. It skips pages that were never written, which so stay with the system.
func (b *Bump) Zero(taken heap.Span) {
	if taken.Start < b.untouched {
		heap.Zero(taken.Start, min(taken.End, b.untouched))
	}
}

// Grow raises the capacity by at least size bytes, or to the largest, and reports whether it rose.
func (b *Bump) Grow(size uintptr) bool {
	end := b.end.Load()
	if end == uintptr(b.Range.End) {
		return false
	}
	b.end.CompareAndSwap(end, min(end+heap.AlignUp(size, heap.PageStep), uintptr(b.Range.End)))
	return true
}

// Resize sets the capacity, as far as the range and the objects allow. Memory above it goes back to the system.
func (b *Bump) Resize(capacity uintptr) {
	b.NoteWrites()
	end := b.Range.Start + heap.Addr(heap.AlignUp(min(max(capacity, b.Used()), b.Range.Size()), heap.PageStep))
	previous := heap.Addr(b.end.Swap(uintptr(end)))
	switch {
	case end < previous:
		b.discard(end, previous)
	case b.preTouch:
		heap.Touch(previous, end)
	}
}

// Trim gives the memory above the top back to the system, if there is enough to be worth faulting in again.
func (b *Bump) Trim() {
	const worthwhile = 8 << 20
	top := heap.AlignUp(b.Top(), heap.PageStep)
	if !b.preTouch && !b.poison && max(b.untouched, heap.Addr(b.backed.Load())) > top+worthwhile {
		b.discard(top, heap.Addr(b.end.Load()))
	}
}

// discard gives back memory that reaches to the end of the capacity.
func (b *Bump) discard(from, to heap.Addr) {
	b.pager.Discard(heap.Span{Start: from, End: to})
	heap.DiscardTables(from, to)
	b.untouched = min(b.untouched, from)
	b.backed.Store(min(b.backed.Load(), uintptr(from)))
	b.pageAt.Store(min(b.pageAt.Load(), uintptr(from)))
}

// NoteWrites must follow a collector's copying into the space. It allows for a copy that overran its object.
func (b *Bump) NoteWrites() {
	if top := b.Top(); top != b.Range.Start {
		b.untouched = max(b.untouched, min(top+heap.MinObjectSize, heap.Addr(b.end.Load())))
	}
}

// SetTop frees what lies above top, or takes in what a compaction put below it.
func (b *Bump) SetTop(top heap.Addr) {
	b.NoteWrites()
	if previous := heap.Addr(b.top.Swap(uintptr(top))); b.poison && top < previous {
		heap.Poison(top, previous)
	}
	b.end.Store(max(b.end.Load(), heap.AlignUp(uintptr(top), heap.PageStep)))
	b.NoteWrites()
}

// Growing is a space as an Allocator that raises its capacity when it must, by Step or more.
type Growing struct {
	*Bump
	Step uintptr
}

// Take allocates within the largest capacity.
func (g *Growing) Take(least, most uintptr) heap.Span {
	for {
		taken := g.Bump.Take(least, most)
		if taken.Start != 0 || least > uintptr(g.Range.End-g.Top()) {
			return taken
		}
		if !g.Grow(max(least, g.Step)) {
			return g.Bump.Take(least, most) // another thread may have grown it just now
		}
	}
}
