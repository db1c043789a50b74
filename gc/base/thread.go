package base

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

const (
	// A thread's buffers start small and double. The largest is zeroed into the cache and used before it leaves.
	minBuffer = 2 << 10
	maxBuffer = 64 << 10
	// refillsPerCollection is how many buffers each thread should get from Eden, which bounds what lies unused.
	refillsPerCollection = 50
)

// Nursery is where threads allocate.
type Nursery interface {
	space.Allocator
	// Zero clears memory from Take.
	Zero(taken heap.Span)
	// Capacity returns how much can be allocated between two collections.
	Capacity() uintptr
}

// Thread is a collector's record of a thread.
type Thread struct {
	Mutator *heap.Mutator

	// remembered holds the references that the thread's barriers have noted and not yet handed on.
	remembered []work.Task
	notes      heap.Notes
	index      int
	source     Nursery
	bufferSize uintptr
	// taken is the size of all that the thread has allocated, and of its buffer.
	taken   atomic.Uint64
	request Request
	serve   func()
	// overdrawnAt is the count of pauses when the thread last went without a collection.
	overdrawnAt uint64
}

// ThreadOf returns the record of an attached thread.
func ThreadOf(m *heap.Mutator) *Thread { return m.Local.(*Thread) }

// Allocated returns how many bytes the thread has allocated in its life.
func (t *Thread) Allocated(m *heap.Mutator) uint64 {
	taken := t.taken.Load()
	// Another thread may see the two bounds of different buffers.
	if unused := uint64(m.Unused()); unused <= min(maxBuffer, taken) {
		return taken - unused
	}
	return taken
}

// Count adds an object that the collector placed itself to the thread's total.
func (t *Thread) Count(size uintptr) { t.taken.Add(uint64(size)) }

// Retire gives back the rest of the thread's buffer.
func (t *Thread) Retire() {
	if m := t.Mutator; m.End != 0 {
		m.Restore()
		t.source.Give(heap.Span{Start: m.Top, End: m.End + heap.MinObjectSize})
		t.taken.Add(-uint64(m.End - m.Top))
		m.Top, m.End = 0, 0
	}
}

// Attach starts a thread's record.
func (b *Base) Attach(m *heap.Mutator) {
	t := &Thread{Mutator: m, bufferSize: minBuffer}
	t.serve = func() { b.plan.Serve(&t.request) }
	m.Local = t
	b.threadsLock.Lock()
	defer b.threadsLock.Unlock()
	t.followPhase()
	t.index, b.threads = len(b.threads), append(b.threads, t)
	b.threadCount.Add(1)
}

// Detach ends a thread's record.
func (b *Base) Detach(m *heap.Mutator) {
	t := ThreadOf(m)
	b.markBuffers.collect(t)
	b.threadsLock.Lock()
	defer b.threadsLock.Unlock()
	t.Retire()
	last := len(b.threads) - 1
	b.threads[t.index] = b.threads[last]
	b.threads[t.index].index, b.threads[last] = t.index, nil
	b.threads = b.threads[:last]
	b.threadCount.Add(-1)
}

// RetireBuffers makes the heap walkable. The world must be stopped.
func (b *Base) RetireBuffers() {
	b.threadsLock.Lock()
	defer b.threadsLock.Unlock()
	for _, t := range b.threads {
		t.Retire()
	}
}

// AllocateIn returns size zeroed bytes from the nursery, or zero. It gives the thread a new buffer, unless the
// object is large or much of the old buffer is left.
func (b *Base) AllocateIn(nursery Nursery, m *heap.Mutator, size uintptr) heap.Addr {
	t := ThreadOf(m)
	share := nursery.Capacity() / (refillsPerCollection * uintptr(b.threadCount.Load()))
	wanted := min(t.bufferSize, max(share&^7, minBuffer))
	if !b.Config.UseTLAB || b.Config.StressInterval != 0 || size > wanted/2 || uintptr(m.End-m.Top) > wanted/32 {
		wanted = size
	} else {
		t.Retire()
	}
	taken := nursery.Take(size, wanted)
	if taken.Start == 0 {
		return 0
	}
	nursery.Zero(taken)
	t.bufferSize = min(t.bufferSize*2, maxBuffer)
	if taken.Size() > size {
		// The buffer ends early, so that what is left of it can always be filled.
		taken.End -= heap.MinObjectSize
		t.source = nursery
		m.Top, m.End = taken.Start+heap.Addr(size), taken.End
	}
	t.Count(taken.Size())
	return taken.Start
}
