package heap

// Mutator is one thread's part of the heap: its allocation buffer and its barrier state.
type Mutator struct {
	// Top and End bound the zeroed, unused part of the thread's allocation buffer.
	Top, End Addr
	// Notes is set while the snapshot barrier is on. NoteRoom is how many of them are unused.
	Notes    *Notes
	NoteRoom uintptr
	// Criticals counts the critical sections of JNI that the thread is in. Every pause waits for those.
	Criticals uint32
	// Overdrawn says that the thread has gone without a collection in one. See gc.Collector's SettleOverdraft.
	Overdrawn bool
	// Local is the collector's per-thread state.
	Local MutatorState
	// withheld is how much of the buffer lies past End.
	withheld Addr
}

// IsCritical reports whether the thread, which may be nil, is in a critical section, and so cannot wait for a pause.
func (m *Mutator) IsCritical() bool { return m != nil && m.Criticals > 0 }

// Withhold makes TryAllocate fail after room more bytes at the latest, until Restore.
func (m *Mutator) Withhold(room uintptr) {
	if left := m.End - m.Top; left > Addr(room) {
		m.withheld += left - Addr(room)
		m.End = m.Top + Addr(room)
	}
}

// Restore undoes Withhold. A thread calls it before it asks its collector for memory.
func (m *Mutator) Restore() {
	m.End += m.withheld
	m.withheld = 0
}

// Unused returns how much is left of the buffer, withheld or not.
func (m *Mutator) Unused() uintptr { return uintptr(m.End + m.withheld - m.Top) }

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
