// Package store keeps what a run has worked out for later ones: the compiler's code and the verifier's verdicts. It
// decides whether a run has a use for them, and knows nothing of what a record holds.
//
// Nothing here reaches a safepoint. The caller of a method that writes is in a safe region.
package store

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"govm/internal/cachedir"
)

// samplesToOpen keeps the shortest runs from paying for a cache that they would gain nothing from.
const samplesToOpen = 200

// Store is for any goroutine, once its exported fields are set.
type Store struct {
	Dir cachedir.Dir
	// Identity is that of govmd's build and of the JDK, and Shaping describes all else on which records depend. Each is
	// asked for once, and only by a run that is not short. Without Shaping the store stays shut.
	Identity func() (string, error)
	Shaping  func() string
	// Fills is set for a run that is there to fill the store.
	Fills bool
	// Log hears why a record is not used or not kept, and Stopped why none will be kept any more. Either may be nil.
	Log, Stopped func(error)

	samples atomic.Int32
	opening sync.Once
	// table is nil if there is no identity.
	table      *cachedir.Table
	opened     time.Time
	isReadOnly atomic.Bool
	unwritten  unwrittenNotes
}

// IsShortRun reports whether the program has done too little so far to gain from the store.
func (s *Store) IsShortRun() bool { return s.samples.Load() < samplesToOpen && !s.Fills }

// CountSample tells of a short run's progress.
func (s *Store) CountSample() { s.samples.Add(1) }

// Open reports whether the store, which may be nil, can be used. The methods that follow need that.
func (s *Store) Open() bool {
	if s == nil || s.Shaping == nil {
		return false
	}
	s.opening.Do(s.open)
	return s.table != nil
}

func (s *Store) open() {
	identity, err := s.Identity()
	if err != nil {
		s.stop(err)
		return
	}
	s.table, err = s.Dir.OpenTable(cachedir.Name(identity+s.Shaping(), cachedir.Code))
	s.opened = time.Now()
	if err != nil && s.Log != nil {
		s.Log(err)
	}
}

func (s *Store) stop(reason error) {
	if !s.isReadOnly.Swap(true) && s.Stopped != nil {
		s.Stopped(reason)
	}
}

// Age is the time since the store was opened.
func (s *Store) Age() time.Duration { return time.Since(s.opened) }

// Find appends the records that earlier runs have kept for a key, the newest first.
func (s *Store) Find(key uint64, records []cachedir.Record) []cachedir.Record {
	return s.table.Find(key, records)
}

// Release gives back the memory of the records that have been read.
func (s *Store) Release() { s.table.Release() }

// IsReadOnly reports whether a write has failed, after which there is no other.
func (s *Store) IsReadOnly() bool { return s.isReadOnly.Load() }

// Add writes a record.
func (s *Store) Add(key uint64, record []byte) {
	if s.IsReadOnly() {
		return
	}
	if err := s.table.Add(key, record); err != nil {
		s.stop(fmt.Errorf("no more code is saved: %w", err))
	}
}
