package generational

import (
	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/space"
)

// Allocate returns size zeroed bytes. It may collect.
func (h *Heap) Allocate(m *heap.Mutator, size uintptr) (heap.Addr, error) {
	h.Stress(m)
	for {
		seen, placement := h.Pauses(), h.Policy.Place(size)
		if placement != InOld {
			if at := h.AllocateIn(&h.Eden, m, size); at != 0 {
				if seen == 0 {
					h.expectFirstPause()
				}
				return at, nil
			}
		}
		var at heap.Addr
		switch placement {
		case InOld:
			at = h.takeOld(&h.Old, size)
		case InEdenOrOld:
			at = h.takeOld(&h.growingOld, size)
		case InEden:
		}
		if at == 0 && h.Sweeper != nil {
			h.Sweeper.Reclaim(h.YoungUsed())
		}
		if at == 0 && m.IsCritical() {
			h.NoteOverdraft(m)
			at = h.takeOld(&h.growingOld, size)
		}
		if at == 0 {
			var err error
			if at, err = h.Submit(m, base.Request{Cause: gc.AllocationFailure, Size: size, Seen: seen}); err != nil {
				return 0, err
			}
		}
		if at != 0 {
			h.zero(heap.Span{Start: at, End: at + heap.Addr(size)})
			base.ThreadOf(m).Count(size)
			return at, nil
		}
	}
}

// expectFirstPause has the survivor space backed once Eden is nearly full. Later pauses go by the one before.
func (h *Heap) expectFirstPause() {
	const most = 4 << 20
	if eden := h.Eden.Capacity(); h.Eden.Used() > eden-eden/4 {
		h.To().Expect(most)
	}
}

func (h *Heap) takeOld(old space.Allocator, size uintptr) heap.Addr {
	if h.Sweeper != nil {
		return h.Sweeper.TakeObject(size)
	}
	taken := old.Take(size, size)
	heap.RecordStart(taken.Start, taken.End)
	return taken.Start
}

func (h *Heap) zero(object heap.Span) {
	if h.Old.Range.Contains(object.Start) {
		h.Old.Zero(object)
	} else {
		h.Eden.Zero(object)
	}
}

// Serve collects for a request. An allocation is made before the world restarts, so no other thread takes its memory.
func (h *Heap) Serve(r *base.Request) {
	switch {
	case r.Whole:
		if h.YoungBeforeFull && !r.Cause.HoldsThreads() && h.YoungIsSafe() {
			h.collectYoung(r.Cause, true)
		}
		pause := gc.Pause{Cause: r.Cause, ClearedSoft: r.Cause == gc.MetadataLastDitch}
		_ = h.collectFull(pause) // there is no allocation to fail
	case r.Size == 0:
		h.CollectYoung(r.Cause)
	case r.Seen == h.Pauses():
		r.At, r.Err = h.collectFor(r.Size)
	}
}

// collectFor collects ever harder until an object fits.
func (h *Heap) collectFor(size uintptr) (heap.Addr, error) {
	var compacted bool
	var err error
	if h.Policy.Place(size) != InOld && size <= h.Eden.Capacity() {
		if compacted, err = h.collectYoungOrFull(gc.AllocationFailure); err == nil {
			if at := h.takeAnywhere(size); at != 0 {
				return at, nil
			}
		}
	}
	if !compacted {
		if err = h.collectFull(gc.Pause{Cause: gc.AllocationFailure}); err == nil {
			if at := h.takeAnywhere(size); at != 0 {
				return at, nil
			}
		}
	}
	// Soft references go before any OutOfMemoryError.
	if err = h.collectFull(gc.Pause{Cause: gc.AllocationFailure, ClearedSoft: true}); err != nil {
		return 0, err
	}
	if at := h.takeAnywhere(size); at != 0 {
		return at, nil
	}
	return 0, gc.ErrHeapSpace
}

// takeAnywhere tries Eden, then old, and then Eden at its largest.
func (h *Heap) takeAnywhere(size uintptr) heap.Addr {
	if h.Policy.Place(size) != InOld {
		if at := h.Eden.Take(size, size).Start; at != 0 {
			return at
		}
	}
	if at := h.takeOld(&h.growingOld, size); at != 0 {
		return at
	}
	if largest := h.LargestEden(); h.Eden.Used()+size <= largest {
		h.Eden.Resize(largest)
	}
	return h.Eden.Take(size, size).Start
}

// LargestEden returns how large Eden may be beside the survivor spaces as they are.
func (h *Heap) LargestEden() uintptr {
	return min(h.Config.MaxNewSize-h.From().Capacity()-h.To().Capacity(), h.Eden.Range.Size())
}
