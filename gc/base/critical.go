package base

import (
	"govm/gc"
	"govm/gc/heap"
)

// A pause waits for the critical sections of JNI, so a thread in one cannot ask for a collection. When Eden is full,
// it takes memory that the plan would rather not give. Its next allocation outside a section collects as usual. But it
// may allocate nowhere else, so it also makes up for the collection before it begins another section.

// NoteOverdraft says that a thread in a critical section goes without the collection that is due.
func (b *Base) NoteOverdraft(m *heap.Mutator) {
	m.Overdrawn = true
	ThreadOf(m).overdrawnAt = b.Pauses()
}

// SettleOverdraft runs that collection, unless there has been a pause since. It reaches a safepoint.
func (b *Base) SettleOverdraft(m *heap.Mutator) {
	m.Overdrawn = false
	if ThreadOf(m).overdrawnAt == b.Pauses() {
		_, _ = b.Submit(m, Request{Cause: gc.AfterCriticalSection}) // only an allocation can fail
	}
}
