package z

import (
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
)

// barriers is the barriers' state beyond heap.Phase.
type barriers struct {
	// revivalBlocked is set from the end of the old generation's strong marking until its references are processed.
	// Meanwhile an unmarked referent is as good as cleared. Only a pause sets it.
	revivalBlocked atomic.Bool
	// zoning is set from a Mark Start until the marker knows which pages are its own.
	zoning   atomic.Bool
	markNote func(heap.Ref)
}

func (h *Heap) initBarriers() {
	heap.Phase.Slow = h
	h.markNote = func(r heap.Ref) {
		h.young.marker.Mark(r)
		h.old.marker.Mark(r)
	}
	if h.Verifier != nil {
		h.Verifier.Decode = h.decode
		h.Verifier.NeedsCard = h.needsCard
		h.Verifier.Indexed = func(span heap.Span) bool {
			return span.Start >= heap.Start && h.pages.of(span.Start).indexed
		}
	}
}

// Heal is the load barrier's slow path.
func (h *Heap) Heal(_ *heap.Mutator, slot *uint32, value uint32) heap.Ref {
	r := h.forwarding.forward(heap.Ref(value))
	atomic.CompareAndSwapUint32(slot, value, uint32(r)) // if it fails, another thread has stored a good value
	return r
}

// Remember is the snapshot barrier. It also makes room in the notes of compiled code.
func (h *Heap) Remember(m *heap.Mutator, r heap.Ref) {
	for _, noted := range m.TakeNotes() {
		h.rememberUnmarked(m, noted)
	}
	h.rememberUnmarked(m, r)
}

func (h *Heap) rememberUnmarked(m *heap.Mutator, r heap.Ref) {
	if h.zoning.Load() || h.young.marker.Survivor(r) == 0 || h.old.marker.Survivor(r) == 0 {
		h.Base.Remember(m, r)
	}
}

// takeNotes gives each marker those of the threads' notes that lie in its pages.
func (h *Heap) takeNotes() { h.TakeRemembered(h.markNote) }

// LoadReferent is the load barrier of a Reference's referent.
func (h *Heap) LoadReferent(m *heap.Mutator, slot *uint32, keepAlive bool) heap.Ref {
	for h.revivalBlocked.Load() { // nothing is stale meanwhile
		value := atomic.LoadUint32(slot)
		r := heap.Ref(value)
		// A phantom referent may yet be revived for finalization, so it stays comparable until it is cleared.
		if keepAlive || kindOfOwner(slot) != heap.PhantomReference {
			r = h.old.marker.Survivor(r)
		}
		// The collector changes the slot before it revives anything, and the flag before it clears the marks.
		heap.KeepOrder()
		if atomic.LoadUint32(slot) == value && h.revivalBlocked.Load() {
			return r
		}
	}
	r := heap.Ref(atomic.LoadUint32(slot))
	if r.IsStale() {
		r = h.Heal(m, slot, uint32(r))
	}
	if keepAlive {
		m.KeepAlive(r)
	}
	return r
}

func kindOfOwner(referent *uint32) heap.Kind {
	return (heap.Base().AddrOf(unsafe.Pointer(referent)) - heap.Addr(heap.Layout.Referent)).Ref().Shape().Kind
}

// decode returns the object that a slot's value names, for the verifier. No relocation is in progress.
func (h *Heap) decode(r heap.Ref) heap.Ref {
	switch {
	case r.IsStale():
		return h.forwarding.place(r)
	case h.revivalBlocked.Load():
		return h.old.marker.Survivor(r)
	default:
		return r
	}
}

// needsCard tells the verifier which slots a young marking must find by their cards.
func (h *Heap) needsCard(slot heap.Addr, target heap.Ref) bool {
	from, to := h.pages.of(slot), h.pages.of(target.Addr())
	return from.age == oldAge && !from.uncarded && to.age != oldAge
}
