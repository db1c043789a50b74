package heap

// Notes is where compiled code keeps the references that it overwrites during a marking, so that it leaves to Go
// only when they are full. They fill from their end.
type Notes [256]Ref

// TakeNotes empties the thread's notes, and returns what they held. A young object may have moved since it was noted,
// so a marker must look only at those of its snapshot.
func (m *Mutator) TakeNotes() []Ref {
	if m.Notes == nil {
		return nil
	}
	taken := m.Notes[m.NoteRoom:]
	m.NoteRoom = uintptr(len(m.Notes))
	return taken
}

// UseNotes turns the snapshot barrier of the thread's compiled code on, or off with nil. The thread is not running.
func (m *Mutator) UseNotes(notes *Notes) { m.Notes, m.NoteRoom = notes, uintptr(len(notes)) }
