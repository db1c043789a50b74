package trace

import (
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

const (
	maxAge = heap.AgeMask >> heap.AgeShift
	// inlineCopyLimit is the size up to which a loop beats a call of memmove.
	inlineCopyLimit = 512
	// smallObject is a size whose failure to fit shows that a space is full.
	smallObject = 256
)

func forwarding(to heap.Ref) uint64  { return uint64(to)<<32 | heap.MarkForwarded }
func forwardee(mark uint64) heap.Ref { return heap.Ref(mark >> 32) }

func copyStep(to, from unsafe.Pointer, offset uintptr) {
	*(*[16]byte)(unsafe.Add(to, offset)) = *(*[16]byte)(unsafe.Add(from, offset))
}

// buffer is a worker's private piece of a destination. An object fits if it leaves space for a filler.
type buffer struct {
	heap.Span
	source space.Allocator
	full   bool
}

func (b *buffer) retire() {
	if b.Start != b.End {
		b.source.Give(b.Span)
	}
	b.Span = heap.Span{}
}

// copier is one worker of an evacuation.
type copier struct {
	discovery     *discovery
	gang          *work.Gang
	shared        bool
	headStart     uintptr
	threshold     uint64
	bufferSize    uintptr
	survivor, old buffer
	// copied counts bytes by their new age, and promoted ones as age 0. Found counts them by their old age.
	copied, found gc.Ages
	retainedBytes uintptr
	retained      work.Stack // pairs of object and mark word
	tracked       work.Stack // of slots
	// long counts the objects of the last batch that were longer than what prefetch loads.
	long int
	scanner
}

func (c *copier) begin(plan *Evacuation) {
	c.threshold = uint64(plan.Threshold)
	c.bufferSize = plan.BufferSize
	c.headStart = 0
	c.survivor, c.old = buffer{source: plan.Survivor}, buffer{source: plan.Old}
	c.copied, c.found = gc.Ages{}, gc.Ages{}
	c.retainedBytes = 0
}

func (c *copier) finish(result *Evacuated) {
	c.survivor.retire()
	c.old.retire()
	result.Promoted += c.copied[0]
	result.Retained += c.retainedBytes
	for age := 1; age <= maxAge; age++ {
		result.Ages[age] += c.copied[age]
	}
	for age, size := range c.found {
		result.Found[age] += size
	}
}

// store writes a slot, and reports whether a later evacuation must be able to find it.
func (c *copier) store(slot heap.Addr, r heap.Ref) bool {
	*c.slot(slot) = r
	return c.mustRemember(slot, r)
}

func (c *copier) mustRemember(slot heap.Addr, r heap.Ref) bool {
	return c.zones.Of(r)&(space.Remembered|space.Tracked) != 0 && c.zones.Of(slot.Ref())&space.Young == 0
}

func (c *copier) remember(slot heap.Addr, r heap.Ref) {
	if c.zones.Of(r)&space.Tracked != 0 {
		c.tracked.Push(work.Task(slot))
	} else {
		*c.memory.Card(slot) = heap.CardDirty
	}
}

func (c *copier) forwardBatch() {
	refs := c.settleUncollected(c.popBatch())
	if len(refs) > 1 {
		prefetch(c.memory, refs)
		if c.long > 1 {
			c.prefetchBodies(refs)
		}
	}
	c.long = 0
	for i, r := range refs {
		r = c.forward(r)
		if c.store(c.slots[i], r) {
			c.remember(c.slots[i], r)
		}
	}
	if c.shared {
		c.Share()
	} else if c.headStart != 0 && c.copied.Total() >= c.headStart {
		c.shared = true
		c.gang.Call()
	}
}

// settleUncollected deals with the slots of a batch whose objects stay, which so are never loaded. It returns the
// objects of the others.
func (c *copier) settleUncollected(count int) []heap.Ref {
	kept := 0
	for i, r := range c.refs[:count] {
		slot := c.slots[i]
		if c.zones.Of(r)&space.Collected != 0 {
			c.slots[kept], c.refs[kept] = slot, r
			kept++
		} else if c.mustRemember(slot, r) {
			c.remember(slot, r)
		}
	}
	return c.refs[:kept]
}

// prefetchBodies starts to load the rest of each object that is still to be copied.
func (c *copier) prefetchBodies(refs []heap.Ref) {
	for _, r := range refs {
		if *(*uint64)(c.memory.Field(r, 0))&heap.MarkForwarded == 0 {
			if _, size, _ := c.header(r); size > prefetched {
				prefetchSpan(c.memory, r.Addr(), r.Addr()+heap.Addr(min(size, inlineCopyLimit)))
			}
		}
	}
}

// claim replaces an object's mark word, unless another worker was first.
func (c *copier) claim(word *uint64, mark uint64, to heap.Ref) bool {
	if c.shared {
		return atomic.CompareAndSwapUint64(word, mark, forwarding(to))
	}
	*word = forwarding(to)
	return true
}

// forward returns the new address of an object in a collected zone, and copies it if nobody has.
func (c *copier) forward(r heap.Ref) heap.Ref {
	from := c.memory.Field(r, 0)
	mark := atomic.LoadUint64((*uint64)(from))
	if mark&heap.MarkForwarded != 0 {
		return forwardee(mark)
	}
	shape, size, length := c.header(r)
	b, age := &c.old, mark>>heap.AgeShift&maxAge
	newMark, counted := mark, uint64(0)
	if age < c.threshold && c.zones.Of(r)&space.Young != 0 {
		b, counted = &c.survivor, min(age+1, maxAge)
		newMark = mark&^heap.AgeMask | counted<<heap.AgeShift
	}
	at := b.Start
	end := at + heap.Addr(size)
	if end+heap.MinObjectSize > b.End || size > inlineCopyLimit {
		return c.forwardSlowly(r, mark, newMark, b)
	}
	if !c.claim((*uint64)(from), mark, at.Ref()) {
		return forwardee(atomic.LoadUint64((*uint64)(from)))
	}
	b.Start = end
	c.copied[counted&maxAge] += size
	c.found[age] += size
	// Whole steps may overrun the object, into the bytes that are kept for a filler.
	to := c.memory.Pointer(at)
	*(*[2]uint64)(to) = [...]uint64{newMark, *(*uint64)(unsafe.Add(from, 8))}
	copyStep(to, from, 16)
	if size > prefetched {
		c.long++
		for done := uintptr(prefetched); done < size; done += 16 {
			copyStep(to, from, done)
		}
	}
	if counted == 0 && heap.CrossesCard(at, end) {
		heap.RecordStart(at, end)
	}
	if slots, complete := slotMap(shape, length); !complete {
		c.pushUnusual(at.Ref(), shape, c.discovery)
	} else if slots != 0 {
		c.pushMap(at, slots)
	}
	return at.Ref()
}

// forwardSlowly is forward for a large object, or one that its buffer has no space for.
func (c *copier) forwardSlowly(r heap.Ref, mark, newMark uint64, b *buffer) heap.Ref {
	shape, size, length := c.header(r)
	at := c.allocate(b, size)
	if at == 0 && b == &c.survivor {
		if b.full {
			c.threshold = 0
		}
		b, newMark = &c.old, mark
		at = c.allocate(b, size)
	}
	end, to := at+heap.Addr(size), at.Ref()
	if at == 0 {
		to = r
	}
	switch {
	case !c.claim(r.Mark(), mark, to):
		if at != 0 && b.Start == end {
			b.Start = at
		} else if at != 0 {
			b.source.Give(heap.Span{Start: at, End: end})
		}
		return forwardee(atomic.LoadUint64(r.Mark()))
	case at == 0:
		c.retained.Push(work.Task(r))
		c.retained.Push(work.Task(mark))
		c.retainedBytes += size
	default:
		c.long++
		copy(at.Bytes(size), r.Addr().Bytes(size))
		*to.Mark() = newMark
		c.found[mark>>heap.AgeShift&maxAge] += size
		heap.RecordStart(at, end)
		c.copied[uint64(one(b == &c.survivor))*(newMark>>heap.AgeShift&maxAge)] += size
	}
	if slots, complete := slotMap(shape, length); !complete {
		c.pushUnusual(to, shape, c.discovery)
	} else if slots != 0 {
		c.pushMap(to.Addr(), slots)
	}
	return to
}

// allocate returns memory for an object, or zero.
func (c *copier) allocate(b *buffer, size uintptr) heap.Addr {
	if free := b.Size(); free != size && free < size+heap.MinObjectSize {
		if b.full {
			return 0
		}
		// A lone worker's leftover goes back to its space. Among several it would be lost, so much of it is kept.
		if c.shared && free > c.bufferSize/32 {
			return b.source.Take(size, size).Start
		}
		b.retire()
		most := c.bufferSize
		if size+heap.MinObjectSize > most {
			most = size
		}
		b.Span = b.source.Take(size, most)
		if b.Start == 0 {
			b.full = size <= smallObject
			return 0
		}
	}
	b.Start += heap.Addr(size)
	return b.Start - heap.Addr(size)
}
