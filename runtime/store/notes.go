package store

import (
	"sync"

	"github.com/cespare/xxhash/v2"

	"govm/internal/cachedir"
)

// mostUnwritten bounds the bytes of the notes that wait.
const mostUnwritten = 2 << 20

type note struct {
	key     uint64
	content []byte
}

type unwrittenNotes struct {
	mu    sync.Mutex
	notes []note
	size  int
}

// Notes are what runs have worked out about one file.
type Notes struct {
	store *Store
	key   uint64
}

// NotesOn finds a file's notes by its content, if this run has a use for notes. The store may be nil.
func (s *Store) NotesOn(file []byte) (_ Notes, areKept bool) {
	if s == nil || s.IsShortRun() || !s.Open() {
		return Notes{}, false
	}
	return Notes{s, xxhash.Sum64(file)}, true
}

// Any reports whether earlier runs have kept a note that holds. It tries the newest first.
func (n Notes) Any(holds func(content []byte) bool) bool {
	var buffer [cachedir.MostVersions]cachedir.Record
	for _, record := range n.store.Find(n.key, buffer[:0]) {
		if content, err := record.Bytes(); err == nil && holds(content) {
			return true
		}
	}
	return false
}

// Offer keeps a note for WriteNotes.
func (n Notes) Offer(content []byte) {
	u := &n.store.unwritten
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.size < mostUnwritten {
		const overhead = 32
		u.size += len(content) + overhead
		u.notes = append(u.notes, note{n.key, content})
	}
}

// WriteNotes writes those that have been offered. It is for a thread that has the time.
func (s *Store) WriteNotes() {
	u := &s.unwritten
	u.mu.Lock()
	notes := u.notes
	u.notes, u.size = nil, 0
	u.mu.Unlock()
	for _, n := range notes {
		s.Add(n.key, n.content)
	}
}
