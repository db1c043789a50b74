package z

import (
	"math/bits"
	"sync/atomic"

	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// block forwards the live objects that start in space.BlockSize bytes of a page. They move together and stay in
// order, so one address and a count of bits say where each of them goes.
type block struct {
	// live has a bit for each word of those objects that lies in the block.
	live uint64
	// to is the place of the first object.
	to heap.Ref
	// state is the size of the objects in bytes, with the two flags. The last may reach beyond the block.
	state uint32
}

const (
	claimed = 1 << 30
	moved   = 1 << 31
)

// add takes in the next object, or several that lie side by side.
func (b *block) add(r heap.Ref, size uintptr) {
	b.live |= (1<<(size/8) - 1) << (r & 63)
	b.state += uint32(size)
}

func (b *block) size() uintptr { return uintptr(atomic.LoadUint32(&b.state) &^ (claimed | moved)) }

// move returns once the caller or another thread has copied the objects of the block that starts at from.
func (b *block) move(from heap.Addr) {
	for wait := work.Backoff(0); ; wait.Pause() {
		state := atomic.LoadUint32(&b.state)
		if state&moved != 0 {
			return
		}
		if state&claimed == 0 && atomic.CompareAndSwapUint32(&b.state, state, state|claimed) {
			b.copy(from, uintptr(state))
			atomic.StoreUint32(&b.state, state|moved)
			return
		}
	}
}

func (b *block) copy(from heap.Addr, left uintptr) {
	for live, at := b.live, b.to.Addr(); live != 0; {
		first := bits.TrailingZeros64(live)
		size := uintptr(bits.TrailingZeros64(^(live >> first))) * 8
		// The carry clears the lowest run.
		live &= live + 1<<first
		if live == 0 {
			size = left
		}
		copy(at.Bytes(size), (from + heap.Addr(first)*8).Bytes(size))
		at, left = at+heap.Addr(size), left-size
	}
}

// forwarding says where the objects at stale addresses go. Only the blocks with a marked word mean anything.
type forwarding []block

// place returns where r goes.
func (f forwarding) place(r heap.Ref) heap.Ref {
	b := &f[r>>6]
	return b.to + heap.Ref(bits.OnesCount64(b.live&(1<<(r&63)-1)))
}

// forward returns where r is now. It moves the object if nobody has.
func (f forwarding) forward(r heap.Ref) heap.Ref {
	f[r>>6].move(heap.AlignDown(r.Addr(), space.BlockSize))
	return f.place(r)
}

// add takes in the live objects of a page, which have no places yet.
func (f forwarding) add(objects heap.Span, live *space.Bitmap) {
	cleared := objects.Start / space.BlockSize
	for run := live.NextRun(objects); run.Size() != 0; run = live.NextRun(objects) {
		last := (run.End - 1) / space.BlockSize
		clear(f[max(cleared, run.Start/space.BlockSize) : last+1])
		cleared = last + 1
		for at := run.Start; at < run.End; {
			size := uintptr(run.End - at) // objects that end in the block need no look
			if at/space.BlockSize != last {
				size = at.Ref().Size()
			}
			f[at/space.BlockSize].add(at.Ref(), size)
			at += heap.Addr(size)
		}
		objects.Start = run.End
	}
}

// eachBlock visits the blocks of a page in which a live object starts.
func (f forwarding) eachBlock(objects heap.Span, live *space.Bitmap, visit func(b *block, from heap.Addr)) {
	for at := objects.Start; at < objects.End; at += space.BlockSize {
		if b := &f[at/space.BlockSize]; *live.Word(at.Ref()) != 0 && b.live != 0 {
			visit(b, at)
		}
	}
}
