package space

import (
	"sync"
	"sync/atomic"

	"govm/gc/heap"
)

// Supply is an Allocator that fills regions of one role, one after the other. It refuses what is humongous.
type Supply struct {
	*Regions
	Role Role
	// Opened, if set, sees each new region before anything is allocated there.
	Opened func(*Region)

	current atomic.Pointer[Region]
	opening sync.Mutex
	// allowance is how many more regions may be opened.
	allowance int
}

// Restart goes on in the given region, or nil, and allows so many new ones. The world must be stopped.
func (s *Supply) Restart(r *Region, allowance int) {
	s.current.Store(r)
	s.allowance = allowance
}

// Extend allows one more region, and reports whether the heap has any left.
func (s *Supply) Extend() bool {
	s.opening.Lock()
	defer s.opening.Unlock()
	s.allowance = max(s.allowance, 1)
	return s.Used() < s.Limit
}

// Current returns the region that is being filled, or nil.
func (s *Supply) Current() *Region { return s.current.Load() }

// Available returns what is left of the current region.
func (s *Supply) Available() uintptr {
	if r := s.Current(); r != nil {
		return s.Size - r.Used()
	}
	return 0
}

// Take allocates in the current region, or else in a new one.
func (s *Supply) Take(least, most uintptr) heap.Span {
	for !s.IsHumongous(least) {
		r := s.Current()
		if r != nil {
			if taken := r.Take(least, most); taken.Start != 0 {
				return taken
			}
		}
		if !s.advance(r) {
			break
		}
	}
	return heap.Span{}
}

// advance reports whether a region has followed the full one.
func (s *Supply) advance(full *Region) bool {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.Current() != full {
		return true
	}
	if s.allowance == 0 {
		return false
	}
	r := s.Regions.Take(s.Role)
	if r == nil {
		return false
	}
	s.allowance--
	if s.Opened != nil {
		s.Opened(r)
	}
	s.current.Store(r)
	return true
}

// Give takes back the unused end of what Take returned.
func (s *Supply) Give(rest heap.Span) {
	if rest.Start < rest.End {
		s.Of(rest.Start).Give(rest)
	}
}
