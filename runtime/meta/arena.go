package meta

import (
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
)

const (
	alignment = 16
	// An arena's chunks double in size up to maxGrowth.
	maxGrowth = 64 << 10
)

// Arena holds metadata that dies together: a loader's, or that of one hidden class.
type Arena struct {
	// Permanent is set for a built-in loader's arena, which may use the last of the space.
	Permanent bool

	space    *Space
	top, end heap.Meta
	chunks   []chunk
	usage    gc.MetaspaceUsage
}

// NewArena returns an empty arena.
func (s *Space) NewArena() *Arena { return &Arena{space: s} }

// Allocate returns size zeroed bytes, or fails with ErrLimit or ErrFull.
func (a *Arena) Allocate(size uintptr) (heap.Meta, error) {
	size = heap.AlignUp(size, alignment)
	a.space.mu.Lock()
	defer a.space.mu.Unlock()
	at := a.top
	if left := uintptr(a.end - a.top); left >= size {
		a.top += heap.Meta(size)
	} else {
		c, err := a.grow(size)
		if err != nil {
			return 0, err
		}
		at = c.start
		if c.size-size > left {
			a.top, a.end = c.start+heap.Meta(size), c.end()
		}
	}
	a.account(size, 0, 0)
	return at, nil
}

// grow adds a chunk, which is no larger than it must be if room is short.
func (a *Arena) grow(atLeast uintptr) (chunk, error) {
	var margins uintptr = 1
	if a.Permanent {
		margins = 0
	}
	least, usual := heap.AlignUp(atLeast, granule), min(uintptr(granule)<<min(len(a.chunks), 16), maxGrowth)
	c, err := a.space.take(max(least, usual), margins)
	if err != nil && least < usual {
		c, err = a.space.take(least, margins)
	}
	if err != nil {
		return chunk{}, err
	}
	a.chunks = append(a.chunks, c)
	a.account(0, c.size, 0)
	return c, nil
}

func (a *Arena) account(used, committed, class uintptr) {
	for _, u := range [...]*gc.MetaspaceUsage{&a.usage, &a.space.usage} {
		u.Used += used
		u.Committed += committed
		u.ClassUsed += class
	}
}

// Charge counts metadata on Go's heap, and notes how much of the arena a class's record takes.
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
	a.space.mu.Lock()
	defer a.space.mu.Unlock()
	for _, c := range a.chunks {
		a.space.chunks.release(c)
	}
	a.account(-a.usage.Used, -a.usage.Committed, -a.usage.ClassUsed)
	a.chunks = nil
	a.top, a.end = 0, 0
}

// NewSlice allocates count zeroed values in the arena.
func NewSlice[T any](a *Arena, count int) (heap.Meta, []T, error) {
	var zero T
	at, err := a.Allocate(uintptr(count) * unsafe.Sizeof(zero))
	if err != nil {
		return 0, nil, err
	}
	return at, unsafe.Slice((*T)(at.Pointer()), count), nil
}

// SkipTo leaves the area below top, a multiple of heap.PageStep, to a start-up snapshot. The arena must be the
// space's only one.
func (a *Arena) SkipTo(top heap.Meta) {
	a.space.chunks.occupy(chunk{size: uintptr(top)})
	a.top, a.end = 0, 0
}
