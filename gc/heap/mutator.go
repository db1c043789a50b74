package heap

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
