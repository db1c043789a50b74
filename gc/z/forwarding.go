package z

import (
	"math/bits"
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// block forwards the live objects that start in space.BlockSize bytes of a page. They move together and stay in
// order, so one address and a count of bits say where each of them went.
type block struct {
	// live has a bit for each word of those objects that lies in the block.
	live uint64
	// size is that of the objects in bytes. The last may reach beyond the block.
	size uint32
	// to is unmoved, claimed, or where the first object is now.
	to atomic.Uint32
}

const (
	unmoved = iota
	claimed
)

// add takes in the next object, or several that lie side by side.
func (b *block) add(r heap.Ref, size uintptr) {
	b.live |= (1<<(size/8) - 1) << (r & 63)
	b.size += uint32(size)
}

// claim makes the caller the one to move the objects, or returns false once another thread has moved them.
func (b *block) claim() bool {
	for wait := work.Backoff(0); b.to.Load() <= claimed; wait.Pause() {
		if b.to.CompareAndSwap(unmoved, claimed) {
			return true
		}
	}
	return false
}

// move copies the objects of a claimed block that starts at from. They may overlap their new place, if it is lower.
func (b *block) move(from, to heap.Addr) {
	end := to + heap.Addr(b.size)
	for live, at := b.live, to; live != 0; {
		first := bits.TrailingZeros64(live)
		size := uintptr(bits.TrailingZeros64(^(live >> first))) * 8
		// The carry clears the lowest run.
		live &= live + 1<<first
		if live == 0 {
			size = uintptr(end - at)
		}
		copy(at.Bytes(size), (from + heap.Addr(first)*8).Bytes(size))
		at += heap.Addr(size)
	}
	b.to.Store(uint32(to.Ref()))
}

// place returns where r, of this block, has moved.
func (b *block) place(r heap.Ref) heap.Ref {
	return heap.Ref(b.to.Load()) + heap.Ref(bits.OnesCount64(b.live&(1<<(r&63)-1)))
}

// forwarding says where the objects of the last relocation set went. It is indexed by their old addresses, and
// outlives their pages.
type forwarding struct {
	// moving is set for each granule of the set.
	moving []bool
	blocks []block
}

func (f *forwarding) blockOf(a heap.Addr) *block { return &f.blocks[a/space.BlockSize] }

// forwarded returns where r is now, given that it has moved if it ever will.
func (f *forwarding) forwarded(r heap.Ref) heap.Ref {
	if !f.moving[granuleOf(r.Addr())] {
		return r
	}
	return f.blockOf(r.Addr()).place(r)
}

func (f *forwarding) setMoving(objects heap.Span, moving bool) {
	for at := objects.Start; at < objects.End; at += granule {
		f.moving[granuleOf(at)] = moving
	}
}

// add takes in the live objects of a page.
func (f *forwarding) add(objects heap.Span, live *space.Bitmap) {
	f.setMoving(objects, true)
	for run := live.NextRun(objects); run.Size() != 0; run = live.NextRun(objects) {
		for at := run.Start; at < run.End; {
			size := uintptr(run.End - at) // objects that end in the block need no look
			if at/space.BlockSize != (run.End-1)/space.BlockSize {
				size = at.Ref().Size()
			}
			f.blockOf(at).add(at.Ref(), size)
			at += heap.Addr(size)
		}
		objects.Start = run.End
	}
}

// remove forgets a page.
func (f *forwarding) remove(objects heap.Span) {
	f.setMoving(objects, false)
	clear(f.blocks[objects.Start/space.BlockSize : (objects.End+space.BlockSize-1)/space.BlockSize])
}
