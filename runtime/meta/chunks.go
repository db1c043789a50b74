package meta

import (
	"math/bits"

	"govm/gc/heap"
)

// granule is the unit of a chunk's size. A word of the bitmap covers what can go back to the system in one step.
const granule = heap.PageStep / 64

// chunk is a run of granules.
type chunk struct {
	start heap.Meta
	size  uintptr
}

func (c chunk) end() heap.Meta { return c.start + heap.Meta(c.size) }

// chunkMap is a first-fit allocator over a bitmap, so free neighbours are one run without being merged.
// Free granules always read as zero.
type chunkMap struct {
	// used has a bit for each granule. Those past its end are free.
	used []uint64
	// No free run of 1<<order granules or more starts below lowest[order].
	lowest [32]int
	// taken counts the bytes in use, and top is the end of the highest chunk that ever was.
	taken uintptr
	top   heap.Meta
}

// take finds a chunk of size bytes, a multiple of granule.
func (m *chunkMap) take(size uintptr) (_ chunk, found bool) {
	count := int(size / granule)
	order := bits.Len(uint(count)) - 1
	m.lowest[order] = m.findRun(max(m.lowest[order], firstOffset/granule), 1<<order)
	start := uintptr(m.findRun(m.lowest[order], count)) * granule
	if start+size > heap.MetaMapped {
		return chunk{}, false
	}
	c := chunk{heap.Meta(start), size}
	m.occupy(c)
	return c, true
}

// findRun returns the first granule, from the given one on, at which count are free.
func (m *chunkMap) findRun(from, count int) int {
	start := from
	for at := from; at-start < count && at/64 < len(m.used); {
		rest := m.used[at/64] >> (at % 64)
		if rest&1 != 0 {
			at += bits.TrailingZeros64(^rest)
			start = at
		} else {
			at += min(bits.TrailingZeros64(rest), 64-at%64)
		}
	}
	return start
}

// occupy marks a chunk as used. Parts of it may be so already.
func (m *chunkMap) occupy(c chunk) {
	for len(m.used)*heap.PageStep < int(c.end()) {
		m.used = append(m.used, 0)
	}
	for part := range c.parts {
		word := &m.used[part.start/heap.PageStep]
		m.taken += uintptr(bits.OnesCount64(part.mask()&^*word)) * granule
		*word |= part.mask()
	}
	m.top = max(m.top, c.end())
}

// release frees a chunk, and gives the pages that nothing else uses back to the system.
func (m *chunkMap) release(c chunk) {
	for part := range c.parts {
		word := &m.used[part.start/heap.PageStep]
		*word &^= part.mask()
		at := heap.Base().AddrOf(part.start.Pointer())
		if *word == 0 && part.start >= heap.PageStep { // the first pages also hold the collectors' records
			at = heap.AlignDown(at, heap.PageStep)
			heap.Discard(at, at+heap.PageStep)
		} else {
			heap.Zero(at, at+heap.Addr(part.size))
		}
	}
	m.taken -= c.size
	clear(m.lowest[:])
}

// parts cuts c where the words of the bitmap end.
func (c chunk) parts(yield func(chunk) bool) {
	for at := uintptr(c.start); at < uintptr(c.end()); {
		end := min(uintptr(c.end()), heap.AlignUp(at+1, heap.PageStep))
		if !yield(chunk{heap.Meta(at), end - at}) {
			return
		}
		at = end
	}
}

// mask returns the bits of a chunk that lies within one word.
func (c chunk) mask() uint64 { return (1<<(c.size/granule) - 1) << (c.start / granule % 64) }
