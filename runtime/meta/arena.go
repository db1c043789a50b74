// Package meta manages the metadata area: the flat class and method records that the interpreter and the
// collectors read, and translated code. Nothing in it points to Go's heap.
package meta

import (
	"math/bits"
	"sync"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
)

const (
	emptyTable  = 4096 // a word that stays zero; what lies below belongs to the collectors
	firstOffset = emptyTable + 64
	alignment   = 16
	minChunk    = 1 << 10
	maxGrowth   = 64 << 10
)

// Space hands out chunks of the metadata area and keeps its accounts.
type Space struct {
	mu    sync.Mutex
	top   heap.Meta
	free  [32][]heap.Meta // by the logarithm of the chunk's size
	usage gc.MetaspaceUsage
}

// Arena holds metadata that dies together: a loader's, or that of one hidden class.
type Arena struct {
	space    *Space
	top, end heap.Meta
	chunks   []chunk
	usage    gc.MetaspaceUsage
}

type chunk struct {
	start heap.Meta
	size  uintptr
}

// NewArena returns an empty arena.
func (s *Space) NewArena() *Arena { return &Arena{space: s} }

// Usage reports the space's size, with the Go-side metadata that was charged to it.
func (s *Space) Usage() gc.MetaspaceUsage {
	s.mu.Lock()
	defer s.mu.Unlock()
	usage := s.usage
	usage.ClassCommitted, usage.ClassReserved = heap.AlignUp(usage.ClassUsed, maxGrowth), heap.MetaRoom
	usage.Committed = heap.AlignUp(usage.Committed, maxGrowth)
	usage.Reserved = max(heap.MetaRoom, usage.Committed)
	return usage
}

// Exhausted reports whether the area has no room for more classes.
func (s *Space) Exhausted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	spare := heap.MetaRoom - uintptr(s.top)
	for order, list := range s.free {
		spare += uintptr(len(list)) << order
	}
	// This much is kept from new classes, so that the loaded ones can still translate their methods.
	return spare < heap.MetaRoom/8
}

// Allocate returns size zeroed bytes.
func (a *Arena) Allocate(size uintptr) heap.Meta {
	size = heap.AlignUp(size, alignment)
	a.space.mu.Lock()
	defer a.space.mu.Unlock()
	if uintptr(a.end-a.top) < size {
		a.grow(size)
	}
	a.top += heap.Meta(size)
	a.account(size, 0, 0)
	return a.top - heap.Meta(size)
}

func (a *Arena) grow(atLeast uintptr) {
	s := a.space
	order := bits.Len(uint(max(atLeast, min(uintptr(minChunk)<<min(len(a.chunks), 16), maxGrowth)) - 1))
	c := chunk{size: 1 << order}
	if list := s.free[order]; len(list) > 0 {
		c.start, s.free[order] = list[len(list)-1], list[:len(list)-1]
	} else {
		c.start = max(s.top, firstOffset)
		if uintptr(c.start)+c.size > heap.MetaRoom {
			panic("the metadata area is full")
		}
		s.top = c.start + heap.Meta(c.size)
	}
	a.chunks, a.top, a.end = append(a.chunks, c), c.start, c.start+heap.Meta(c.size)
	a.account(0, c.size, 0)
}

func (a *Arena) account(used, committed, class uintptr) {
	for _, u := range [...]*gc.MetaspaceUsage{&a.usage, &a.space.usage} {
		u.Used += used
		u.Committed += committed
		u.ClassUsed += class
	}
}

// Charge counts a class's metadata on Go's heap, and notes how much of the arena its record takes.
func (a *Arena) Charge(goBytes, recordBytes uintptr) {
	a.space.mu.Lock()
	defer a.space.mu.Unlock()
	a.account(goBytes, goBytes, recordBytes)
}

// Usage reports the arena's share of the space.
func (a *Arena) Usage() gc.MetaspaceUsage {
	a.space.mu.Lock()
	defer a.space.mu.Unlock()
	return a.usage
}

// Free returns all of the arena's memory.
func (a *Arena) Free() {
	s := a.space
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range a.chunks {
		clear(unsafe.Slice((*byte)(c.start.Pointer()), c.size))
		order := bits.TrailingZeros(uint(c.size))
		s.free[order] = append(s.free[order], c.start)
	}
	a.account(-a.usage.Used, -a.usage.Committed, -a.usage.ClassUsed)
	a.chunks, a.top, a.end = nil, 0, 0
}

// NewSlice allocates count zeroed values in the arena.
func NewSlice[T any](a *Arena, count int) (heap.Meta, []T) {
	var zero T
	at := a.Allocate(uintptr(count) * unsafe.Sizeof(zero))
	return at, unsafe.Slice((*T)(at.Pointer()), count)
}

// Used returns the part of the area that has been handed out.
func (s *Space) Used() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return unsafe.Slice((*byte)(heap.Meta(0).Pointer()), s.top)
}

// SkipTo leaves the area below top to a start-up snapshot. The arena must be the space's only one.
func (a *Arena) SkipTo(top heap.Meta) { a.space.top, a.top, a.end = top, 0, 0 }
