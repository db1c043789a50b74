package space

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/work"
)

const (
	// exactWords is the size in words below which each size has a list. Above it, each power of two has one.
	exactWords = 32
	// largeHoleSize is the smallest hole that makes a good buffer.
	largeHoleSize = 2 << 10
)

// FreeList is a space whose objects do not move: a bump space, with lists of the holes below its top. A hole is
// a filler, so the space can always be walked. Take, Give and BeginSweep are for pauses, the rest for any thread.
type FreeList struct {
	// Tail is the whole space, of which only the part above the top is free in one piece.
	Tail Growing

	lock sync.Mutex
	// lists hold the holes by size, outside the heap, so that choosing one costs no cache miss.
	lists [64]work.Stack
	// filled has a bit for each list that is not empty.
	filled uint64
	// listed counts the bytes in the lists. unlisted counts those that a sweep dropped and has not made up for.
	listed, unlisted atomic.Uintptr

	marks   *Bitmap
	unswept heap.Span
}

func listOf(size uintptr) int {
	if size/8 < exactWords {
		return int(size / 8)
	}
	return exactWords + bits.Len64(uint64(size/8/exactWords)) - 1
}

func packHole(hole heap.Span) work.Task {
	return work.Task(hole.Start.Ref())<<32 | work.Task(hole.Size()/8)
}

func unpackHole(task work.Task) heap.Span {
	start := heap.Ref(task >> 32).Addr()
	return heap.Span{Start: start, End: start + heap.Addr(uint32(task))*8}
}

// Holes returns how much below the top is known to be free.
func (f *FreeList) Holes() uintptr { return f.listed.Load() + f.unlisted.Load() }

// Listed returns the part of Holes that can be allocated at once.
func (f *FreeList) Listed() uintptr { return f.listed.Load() }

// Fragments returns the part of Listed that lies in holes too small for most objects.
func (f *FreeList) Fragments() (size uintptr) {
	const crumbWords = 8
	f.lock.Lock()
	defer f.lock.Unlock()
	for words := range crumbWords {
		size += uintptr(words * 8 * len(f.lists[words].Tasks))
	}
	return size
}

func (f *FreeList) add(hole heap.Span) {
	index := listOf(hole.Size())
	f.lists[index].Push(packHole(hole))
	f.filled |= 1 << index
}

// takeFrom looks at the latest holes of one list: a few for a small object, more for a large one.
func (f *FreeList) takeFrom(index int, least, most uintptr) heap.Span {
	const fewestProbes, bytesPerProbe = 8, 1 << 10
	list := &f.lists[index]
	last := len(list.Tasks) - 1
	for i := last; i >= max(last-fewestProbes-int(least/bytesPerProbe), 0); i-- {
		hole := unpackHole(list.Tasks[i])
		if hole.Size() != least && hole.Size() < least+heap.MinObjectSize {
			continue
		}
		list.Tasks[i] = list.Tasks[last]
		list.Tasks = list.Tasks[:last]
		if last == 0 {
			f.filled &^= 1 << index
		}
		return f.split(hole, least, most)
	}
	return heap.Span{}
}

// split takes the end of a hole, so that the recorded start of the rest stays right.
func (f *FreeList) split(hole heap.Span, least, most uintptr) heap.Span {
	size := hole.Size()
	if size > most {
		size = min(most, size-heap.MinObjectSize)
	}
	if size < least+heap.MinObjectSize {
		size = least
	}
	rest := heap.Span{Start: hole.Start, End: hole.End - heap.Addr(size)}
	if rest.Size() != 0 {
		heap.FormatFiller(rest.Start, rest.End)
		f.add(rest)
	}
	f.listed.Add(-size)
	return heap.Span{Start: rest.End, End: hole.End}
}

// takeSmallest uses the tightest list that has a hole of floor bytes or more.
func (f *FreeList) takeSmallest(floor, least, most uintptr) (taken heap.Span) {
	first := listOf(max(floor, least))
	for lists := f.filled >> first << first; lists != 0 && taken.Start == 0; lists &= lists - 1 {
		taken = f.takeFrom(bits.TrailingZeros64(lists), least, most)
	}
	return taken
}

// takeHole serves an object from the tightest hole. A buffer gets a large one, or else the largest if any will do.
func (f *FreeList) takeHole(least, most uintptr, anySize bool) heap.Span {
	f.lock.Lock()
	defer f.lock.Unlock()
	if least == most {
		return f.takeSmallest(least, least, most)
	}
	taken := f.takeSmallest(largeHoleSize, least, most)
	if largest := bits.Len64(f.filled) - 1; taken.Start == 0 && anySize && largest >= listOf(least) {
		taken = f.takeFrom(largest, least, most)
		if taken.Start == 0 {
			taken = f.takeSmallest(least, least, most)
		}
	}
	return taken
}

// Take is for a copying collection, whose speed depends on long buffers. It tries the large holes, the free space above
// the top and the small holes, and only then raises the capacity.
func (f *FreeList) Take(least, most uintptr) heap.Span {
	tailIsFull := f.Tail.Capacity()-f.Tail.Used() < least
	if taken := f.takeHole(least, most, tailIsFull); taken.Start != 0 {
		return taken
	}
	if taken := f.Tail.Take(least, most); taken.Start != 0 || tailIsFull {
		return taken
	}
	return f.takeHole(least, most, true)
}

// Give lowers the top, or else makes a hole.
func (f *FreeList) Give(rest heap.Span) {
	if rest.Size() == 0 || f.Tail.Retract(rest) {
		return
	}
	heap.Fill(rest.Start, rest.End)
	f.lock.Lock()
	defer f.lock.Unlock()
	f.add(rest)
	f.listed.Add(rest.Size())
}

// AboveTop is a FreeList as an Allocator that leaves the holes alone.
type AboveTop struct{ *FreeList }

// Take allocates above the top.
func (a AboveTop) Take(least, most uintptr) heap.Span { return a.Tail.Take(least, most) }

// TakeObject returns memory for one object, whose start it records, or zero. It sweeps before it raises the capacity.
func (f *FreeList) TakeObject(size uintptr) heap.Addr {
	f.lock.Lock()
	defer f.lock.Unlock()
	var taken heap.Span
	for more := true; taken.Start == 0 && more; {
		taken = f.takeSmallest(size, size, size)
		if taken.Start == 0 {
			taken = f.Tail.Bump.Take(size, size)
		}
		more = taken.Start == 0 && f.sweepStep()
	}
	if taken.Start == 0 {
		taken = f.Tail.Take(size, size)
	}
	heap.RecordStart(taken.Start, taken.End)
	return taken.Start
}

// Between runs an operation on the Tail, such as Resize, while no thread allocates or sweeps.
func (f *FreeList) Between(operation func()) {
	f.lock.Lock()
	defer f.lock.Unlock()
	operation()
}

// Reset forgets the holes and any sweep, as a compaction needs.
func (f *FreeList) Reset() {
	for i := range f.lists {
		f.lists[i].Reset()
	}
	f.filled, f.unswept = 0, heap.Span{}
	f.listed.Store(0)
	f.unlisted.Store(0)
}

// Close frees the lists.
func (f *FreeList) Close() {
	for i := range f.lists {
		f.lists[i].Free()
	}
}
