package jit

import (
	"sync"

	"github.com/cespare/xxhash/v2"

	"govm/internal/cachedir"
)

// Notes are what the VM has worked out about class files. They share the file of the saved code. Only a run that
// compiles warm methods writes them, on the compiler's thread, so that neither a first run nor a settled one does.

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

// TakesNotes reports whether this run has a use for notes.
func (c *Compiler) TakesNotes() bool {
	return c.Saving != nil && c.Enabled && !c.isShortRun() && c.table(nil) != nil
}

// HasNote reports whether earlier runs have kept one that holds for a class file. It tries the newest first.
func (c *Compiler) HasNote(file []byte, holds func(content []byte) bool) bool {
	var buffer [cachedir.MostVersions]cachedir.Record
	for _, record := range c.store.table.Find(xxhash.Sum64(file), buffer[:0]) {
		if content, err := record.Bytes(); err == nil && holds(content) {
			return true
		}
	}
	return false
}

// Note offers a note to later runs.
func (c *Compiler) Note(file, content []byte) {
	u := &c.store.unwritten
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.size < mostUnwritten {
		const overhead = 32
		u.size += len(content) + overhead
		u.notes = append(u.notes, note{xxhash.Sum64(file), content})
	}
}

func (c *Compiler) writeNotes() error {
	u := &c.store.unwritten
	u.mu.Lock()
	notes := u.notes
	u.notes, u.size = nil, 0
	u.mu.Unlock()
	for _, n := range notes {
		if err := c.store.table.Add(n.key, n.content); err != nil {
			return err
		}
	}
	return nil
}
