package heap

import (
	"sync/atomic"
	"unsafe"
)

// Barriers is what a collector needs done around each access to a reference in the heap. The interpreter and
// compiled code apply them inline; all other code goes through a Mutator's methods.
type Barriers struct {
	// Cards: after a store, set the card of the slot's address to CardDirty.
	Cards bool
	// Snapshot: before a store, while Phase.Marking is set, give the old value to Mutator.Remember.
	Snapshot bool
	// Load: slots in the heap carry a colour. A loaded value for which Phase.IsBad holds goes to
	// SlowPaths.Heal; any other loses its colour. A stored non-null value gets Phase.GoodColour.
	// Roots never carry a colour.
	Load bool
}

// Card values that mutators know. A fresh table is clean.
const (
	CardClean = 0
	CardDirty = 1
)

// ColourMask covers the colour of a reference in a slot, under a load barrier.
const ColourMask = 3 << 30

// BarrierState is the collector's phase as the barriers see it. It changes only while the world is stopped.
type BarrierState struct {
	Barriers
	Marking    bool
	GoodColour uint32
	// ColourBias and BadColours make IsBad one addition and one test. A mask alone could single out only two of the
	// three colours.
	ColourBias, BadColours uint32
	Slow                   SlowPaths
}

// IsBad reports whether a slot's value has a colour other than the good one.
func (s *BarrierState) IsBad(value uint32) bool { return (value+s.ColourBias)&s.BadColours != 0 }

// SetGoodColour makes the other two colours bad.
func (s *BarrierState) SetGoodColour(colour uint32) {
	s.GoodColour, s.ColourBias, s.BadColours = colour, 0, ColourMask&^colour
	if colour == ColourMask { // adding one carries into the top bit exactly if the two bits differ
		s.ColourBias, s.BadColours = 1<<30, 1<<31
	}
}

// Phase is the current collector's barrier state.
var Phase BarrierState

// SlowPaths are a concurrent collector's halves of the barriers. None of them may reach a safepoint.
type SlowPaths interface {
	// Remember keeps r, which is not null, alive through the marking in progress.
	Remember(m *Mutator, r Ref)
	// Heal repairs a slot that held the badly coloured value, and returns the object.
	Heal(m *Mutator, slot *uint32, value uint32) Ref
	// LoadReferent reads a Reference's referent slot, and keeps the object alive only if asked to.
	LoadReferent(m *Mutator, slot *uint32, keepAlive bool) Ref
}

// Mutator is one thread's part of the heap: its allocation buffer and its barrier state.
type Mutator struct {
	// Top and End bound the zeroed, unused part of the thread's allocation buffer.
	Top, End Addr
	// Local is the collector's per-thread state.
	Local MutatorState
}

// MutatorState is a collector's own record of one thread.
type MutatorState interface {
	// Allocated returns how many bytes the thread has allocated in its life.
	Allocated(m *Mutator) uint64
}

// TryAllocate takes size bytes from the thread's buffer, or returns 0.
func (m *Mutator) TryAllocate(size uintptr) Addr {
	at := m.Top
	if at+Addr(size) > m.End {
		return 0
	}
	m.Top = at + Addr(size)
	return at
}

func slotOf(r Ref, offset uintptr) *uint32 { return (*uint32)(memory.Field(r, offset)) }

// Load reads the reference at offset in r, with acquire order.
func (m *Mutator) Load(r Ref, offset uintptr) Ref {
	if Phase.Load {
		return m.loadColoured(slotOf(r, offset))
	}
	return Ref(atomic.LoadUint32(slotOf(r, offset)))
}

func (m *Mutator) loadColoured(slot *uint32) Ref {
	value := atomic.LoadUint32(slot)
	if Phase.IsBad(value) {
		return Phase.Slow.Heal(m, slot, value)
	}
	return Ref(value &^ ColourMask)
}

// LoadReferent reads the referent of the Reference r. A caller that only compares it passes keepAlive false.
func (m *Mutator) LoadReferent(r Ref, keepAlive bool) Ref {
	if slot := slotOf(r, Layout.Referent); Phase.Slow != nil {
		return Phase.Slow.LoadReferent(m, slot, keepAlive)
	}
	return m.Load(r, Layout.Referent)
}

// ClearReferent clears the referent of the Reference r without keeping it alive.
func (m *Mutator) ClearReferent(r Ref) { atomic.StoreUint32(slotOf(r, Layout.Referent), 0) }

// KeepAlive must be called on a reference that was read from a weak root.
func (m *Mutator) KeepAlive(r Ref) {
	if Phase.Marking && r != 0 {
		Phase.Slow.Remember(m, r)
	}
}

func (m *Mutator) beforeStore(slot *uint32, value Ref) uint32 {
	if Phase.Snapshot {
		m.KeepAlive(Ref(*slot))
	}
	return coloured(value)
}

func coloured(value Ref) uint32 {
	if value == 0 {
		return 0
	}
	return uint32(value) | Phase.GoodColour
}

func afterStore(slot *uint32) {
	if Phase.Cards {
		*memory.Card(memory.AddrOf(unsafe.Pointer(slot))) = CardDirty
	}
}

// Store writes the reference at offset in r.
func (m *Mutator) Store(r Ref, offset uintptr, value Ref) {
	slot := slotOf(r, offset)
	Publish(slot, m.beforeStore(slot, value))
	afterStore(slot)
}

// Swap is a volatile Store that returns the previous value.
func (m *Mutator) Swap(r Ref, offset uintptr, value Ref) Ref {
	for {
		if old := m.Load(r, offset); m.CompareAndExchange(r, offset, old, value) == old {
			return old
		}
	}
}

// CompareAndExchange stores value if the slot holds expected, and returns what the slot held.
func (m *Mutator) CompareAndExchange(r Ref, offset uintptr, expected, value Ref) Ref {
	slot := slotOf(r, offset)
	for {
		if found := m.Load(r, offset); found != expected {
			return found
		}
		raw := atomic.LoadUint32(slot)
		if Phase.Load && (Phase.IsBad(raw) || Ref(raw&^ColourMask) != expected) || !Phase.Load && Ref(raw) != expected {
			continue
		}
		if Phase.Snapshot {
			m.KeepAlive(expected)
		}
		if atomic.CompareAndSwapUint32(slot, raw, coloured(value)) {
			KeepOrder()
			afterStore(slot)
			return expected
		}
	}
}

// DirtyCards applies the card barrier to size bytes, which is more than none.
func DirtyCards(from Addr, size uintptr) {
	if !Phase.Cards {
		return
	}
	KeepOrder()
	cards := unsafe.Slice(memory.Card(from), (from+Addr(size)-1)>>CardShift-from>>CardShift+1)
	for i := range cards {
		cards[i] = CardDirty
	}
}
