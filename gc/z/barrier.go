package z

import (
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
)

// The colours. Markings take turns with the first two.
const (
	marked0  = 1 << 30
	marked1  = 2 << 30
	remapped = 3 << 30
)

// colours is the barriers' state beyond heap.Phase. It changes only in pauses.
type colours struct {
	// stale is the colour of the references that may name an object's place before the last relocation.
	stale uint32
	// revivalBlocked is set from the end of the strong marking, when an unmarked referent is as good as cleared.
	revivalBlocked bool
}

func (c *colours) flipToMarked() { heap.Phase.SetGoodColour(marked0 + marked1 - c.stale) }

func (c *colours) flipToRemapped() {
	c.stale = heap.Phase.GoodColour
	heap.Phase.SetGoodColour(remapped)
}

func (h *Heap) initBarriers() {
	h.stale = marked1
	heap.Phase.Slow = h
	h.marker.Healer = healer{h}
	heap.Phase.SetGoodColour(remapped)
	// The marker looks at every coloured slot, since the address in one says nothing until it is healed.
	for _, colour := range [...]heap.Ref{marked0, marked1, remapped} {
		h.marker.Zones.Set(heap.Span{Start: colour.Addr(), End: colour.Addr() + heap.End}, space.Collected)
	}
	if h.Verifier != nil {
		h.Verifier.Decode = h.decodeStrictly
	}
}

func split(value uint32) (r heap.Ref, colour uint32) {
	return heap.Ref(value &^ heap.ColourMask), value & heap.ColourMask
}

// repair gives a slot the good colour, unless another thread has changed it since it was read.
func repair(slot *uint32, value uint32, r heap.Ref) {
	atomic.CompareAndSwapUint32(slot, value, uint32(r)|heap.Phase.GoodColour)
}

// Heal is the load barrier's slow path. It relocates the object or hands it to the marker, as the phase needs.
func (h *Heap) Heal(m *heap.Mutator, slot *uint32, value uint32) heap.Ref {
	r, colour := split(value)
	if colour == h.stale {
		r = h.relocation.forward(r)
	}
	if heap.Phase.Marking {
		h.Remember(m, r)
	}
	repair(slot, value, r)
	return r
}

// Remember hands r to the marker, unless that knows of it.
func (h *Heap) Remember(m *heap.Mutator, r heap.Ref) {
	if h.marker.Survivor(r) == 0 {
		h.Base.Remember(m, r)
	}
}

// LoadReferent is the load barrier of a Reference's referent.
func (h *Heap) LoadReferent(m *heap.Mutator, slot *uint32, keepAlive bool) heap.Ref {
	for {
		value := atomic.LoadUint32(slot)
		switch {
		case !heap.Phase.IsBad(value):
			return heap.Ref(value &^ heap.ColourMask)
		case !h.revivalBlocked && (keepAlive || !heap.Phase.Marking):
			return h.Heal(m, slot, value)
		}
		r := h.decode(value)
		// A phantom referent may yet be revived for finalization, so it stays comparable until it is cleared.
		if h.revivalBlocked && h.marker.Survivor(r) == 0 && (keepAlive || kindOfOwner(slot) != heap.PhantomReference) {
			r = 0
		}
		// The collector changes the slot before it changes the marks or the tables that were just read.
		heap.KeepOrder()
		if atomic.LoadUint32(slot) == value {
			return r
		}
	}
}

func kindOfOwner(referent *uint32) heap.Kind {
	return (heap.Base().AddrOf(unsafe.Pointer(referent)) - heap.Addr(heap.Layout.Referent)).Ref().Shape().Kind
}

// decode returns the object that a slot's value names. No relocation may be in progress.
func (h *Heap) decode(value uint32) heap.Ref {
	r, colour := split(value)
	if colour == h.stale {
		return h.relocation.forwarded(r)
	}
	return r
}

// decodeStrictly is decode for the verifier. A colour that no slot should have now names no object.
func (h *Heap) decodeStrictly(slot heap.Ref) heap.Ref {
	const nowhere = ^heap.Ref(0)
	value := uint32(slot)
	switch r, colour := h.decode(value), value&heap.ColourMask; {
	case colour == 0 && r.Addr() >= heap.Start:
		return nowhere
	case !heap.Phase.IsBad(value):
		return r
	case h.cycle.pause == gc.PauseRelocateStart || colour != h.stale && colour != remapped:
		return nowhere
	case h.revivalBlocked:
		return h.marker.Survivor(r)
	default:
		return r
	}
}

// healer is the marker's load barrier.
type healer struct{ h *Heap }

func (b healer) Decode(value heap.Ref) heap.Ref { return b.h.decode(uint32(value)) }

// Heal looks up a whole batch first: each compare-and-swap would wait for the look-up before it.
func (b healer) Heal(slots []heap.Addr, values []heap.Ref) {
	var read [64]uint32
	for i, value := range values {
		read[i], values[i] = uint32(value), b.h.decode(uint32(value))
	}
	for i, r := range values {
		if heap.Phase.IsBad(read[i]) {
			repair((*uint32)(slots[i].Pointer()), read[i], r)
		}
	}
}
