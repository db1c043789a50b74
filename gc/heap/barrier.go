package heap

import (
	"sync/atomic"
	"unsafe"
)

// This file is all that Go code knows of the barriers. Compiled code gets the same fast paths from
// runtime/jit/lower/barrier.go, and comes to a Mutator's methods for the rest.

// Barriers is what a collector declares that it needs done around each access to a reference in the heap.
type Barriers struct {
	// Cards: after a store, set the card of the slot's address to CardDirty.
	Cards bool
	// Snapshot: before a store, while Phase.Marking is set, give the old value to SlowPaths.Remember, or add it
	// to Mutator.Notes.
	Snapshot bool
	// Load: a loaded value for which Ref.IsStale holds goes to SlowPaths.Heal. Roots are never stale.
	Load bool
}

// ChecksLoads reports whether loading a reference takes more than reading its slot.
func (b Barriers) ChecksLoads() bool { return b.Load }

// ChecksReferents reports the same of a Reference's referent.
func (b Barriers) ChecksReferents() bool { return b.Load || b.Snapshot }

// Card values that mutators know. A fresh table is clean.
const (
	CardClean = 0
	CardDirty = 1
)

// BarrierState is the collector's phase as the barriers see it. It changes only while the world is stopped.
type BarrierState struct {
	Barriers
	Marking bool
	// Clearing says that a referent may be dead although its slot still names it. SlowPaths.LoadReferent knows.
	Clearing bool
	Slow     SlowPaths
}

// StaleShift turns a Ref into its index in the table of stale addresses, which has a byte for each PageStep.
const StaleShift = 16 - 3

func staleTable() *[Limit / PageStep]bool {
	return (*[Limit / PageStep]bool)(unsafe.Add(memory.base, -StaleBelow))
}

// IsStale reports whether r names the place from which a concurrent collector is moving the object, or has moved it.
func (r Ref) IsStale() bool { return staleTable()[r>>StaleShift] }

// SetStale changes that for whole steps. To set it needs a stopped world.
func (s Span) SetStale(stale bool) {
	steps := staleTable()[s.Start/PageStep : s.End/PageStep]
	for i := range steps {
		steps[i] = stale
	}
}

// Phase is the current collector's barrier state.
var Phase BarrierState

// SlowPaths are a concurrent collector's halves of the barriers. None of them may reach a safepoint.
type SlowPaths interface {
	// Remember keeps r, which is not null, alive through the marking in progress.
	Remember(m *Mutator, r Ref)
	// Heal repairs a slot that held a stale value, and returns the object.
	Heal(m *Mutator, slot *uint32, value uint32) Ref
	// LoadReferent reads a Reference's referent slot, and keeps the object alive only if asked to.
	LoadReferent(m *Mutator, slot *uint32, keepAlive bool) Ref
}

// The fast paths. They call nothing, so the interpreter applies them inline, and leaves to a Mutator's methods what
// they refuse.

// Decode returns the reference in a slot's value, unless the load barrier has work to do.
func Decode(value uint32) (r Ref, ok bool) { return Ref(value), !Ref(value).IsStale() }

// StoreIsSlow reports whether a barrier has work to do before a slot is overwritten.
func StoreIsSlow(slot *uint32) bool { return Phase.Marking && Phase.Snapshot && *slot != 0 }

// SwapIsSlow reports the same for a compare-and-set of any slot.
func SwapIsSlow() bool { return Phase.Marking }

// ReferentIsSlow reports the same for a load of a referent that Decode accepts.
func ReferentIsSlow() bool { return Phase.Marking || Phase.Clearing }

// AfterStore applies the barriers that follow a store. There is always a card table, and to mark a card costs less
// than to ask whether Cards is set.
func (m Memory) AfterStore(slot *uint32) { *m.Card(m.AddrOf(unsafe.Pointer(slot))) = CardDirty }

// The whole barriers.

func slotOf(r Ref, offset uintptr) *uint32 { return (*uint32)(memory.Field(r, offset)) }

// Load reads the reference at offset in r, with acquire order.
func (m *Mutator) Load(r Ref, offset uintptr) Ref {
	if Phase.Load {
		return m.loadHealed(slotOf(r, offset))
	}
	return Ref(atomic.LoadUint32(slotOf(r, offset)))
}

func (m *Mutator) loadHealed(slot *uint32) Ref {
	value := atomic.LoadUint32(slot)
	if r, ok := Decode(value); ok {
		return r
	}
	return Phase.Slow.Heal(m, slot, value)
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

// beforeStore applies the barriers for a reference that is about to be overwritten.
func (m *Mutator) beforeStore(old Ref) {
	if Phase.Snapshot {
		m.KeepAlive(old)
	}
}

// Store writes the reference at offset in r.
func (m *Mutator) Store(r Ref, offset uintptr, value Ref) {
	slot := slotOf(r, offset)
	if StoreIsSlow(slot) {
		m.beforeStore(Ref(*slot))
	}
	Publish(slot, uint32(value))
	memory.AfterStore(slot)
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
		if found, ok := Decode(raw); !ok || found != expected {
			continue
		}
		m.beforeStore(expected)
		if atomic.CompareAndSwapUint32(slot, raw, uint32(value)) {
			KeepOrder()
			memory.AfterStore(slot)
			return expected
		}
	}
}

// The barriers for many slots at once.

// beforeBulkRead makes so many slots fit to be copied as they are. Healed slots stay good until the next safepoint.
func (m *Mutator) beforeBulkRead(r Ref, offset uintptr, count int) {
	if !Phase.Load {
		return
	}
	for i := range uintptr(count) {
		if slot := slotOf(r, offset+i*RefSize); Ref(*slot).IsStale() {
			m.loadHealed(slot)
		}
	}
}

// beforeBulkWrite applies the barriers for so many slots that are about to be overwritten.
func (m *Mutator) beforeBulkWrite(r Ref, offset uintptr, count int) {
	if Phase.Snapshot && Phase.Marking {
		for _, old := range unsafe.Slice((*Ref)(memory.Field(r, offset)), count) {
			m.KeepAlive(old)
		}
	}
}

// slotsArePlain reports whether slots may be read and written as bare references, with DirtyCards afterwards.
func slotsArePlain() bool { return !Phase.Load && !Phase.Marking }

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
