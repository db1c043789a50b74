// Package meta manages the metadata area: the flat class and method records that the interpreter and the
// collectors read, and translated code. Nothing in it points to Go's heap.
package meta

import (
	"errors"
	"sync"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
)

const (
	emptyTable  = 4096 // a word that stays zero; what lies below belongs to the collectors
	firstOffset = emptyTable + granule
	maxMargin   = 1 << 20
)

// The two ways to run out of room. Their texts are those of HotSpot's OutOfMemoryError.
var (
	ErrLimit = errors.New("Metaspace")
	ErrFull  = errors.New("Compressed class space")
)

// Space hands out chunks of the metadata area and keeps its accounts.
//
// A method needs room at its first call, so a program could not even handle its OutOfMemoryError in a space that is
// quite full. Hence new classes are refused first, then the code of the classes that can be unloaded, and last that
// of the classes which stay, the library's among them.
type Space struct {
	// Limit bounds the committed size, unless it is 0. It is set before threads share the space.
	Limit uintptr

	mu     sync.Mutex
	chunks chunkMap
	usage  gc.MetaspaceUsage
}

// Usage reports the space's size, with the Go-side metadata that was charged to it.
func (s *Space) Usage() gc.MetaspaceUsage {
	s.mu.Lock()
	defer s.mu.Unlock()
	usage := s.usage
	usage.ClassCommitted, usage.ClassReserved = heap.AlignUp(usage.ClassUsed, maxGrowth), heap.MetaMapped
	usage.Committed = heap.AlignUp(usage.Committed, maxGrowth)
	usage.Reserved = max(heap.MetaMapped, usage.Committed)
	return usage
}

// AdmitClass returns an error unless there is room for a new class of the given size.
func (s *Space) AdmitClass(size uintptr) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.chunks.taken > heap.MetaMapped-heap.MetaMapped/8 {
		return ErrFull
	}
	return s.check(size, 2)
}

// check returns an error unless size more bytes would leave so many margins free.
func (s *Space) check(size, margins uintptr) error {
	committed := heap.AlignUp(s.usage.Committed+size, maxGrowth)
	switch {
	case s.Limit != 0 && committed+margins*min(s.Limit/32, maxMargin) > s.Limit:
		return ErrLimit
	case s.chunks.taken+size+margins*maxMargin > heap.MetaMapped:
		return ErrFull
	}
	return nil
}

// take returns a zeroed chunk, if that leaves so many margins free.
func (s *Space) take(size, margins uintptr) (chunk, error) {
	if err := s.check(size, margins); err != nil {
		return chunk{}, err
	}
	c, found := s.chunks.take(size)
	if !found {
		return chunk{}, ErrFull
	}
	return c, nil
}

// Used returns the part of the area that has been handed out.
func (s *Space) Used() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return unsafe.Slice((*byte)(heap.Meta(0).Pointer()), s.chunks.top)
}
