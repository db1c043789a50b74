package sampler

import (
	"slices"
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
)

// Follower tells what becomes of a sampled object, without keeping it alive.
type Follower struct {
	object heap.Ref
	fate   atomic.Uint32
	// blindVisits counts the next visits that prove nothing.
	blindVisits int
}

// Fate is what is known of an object.
type Fate uint32

// The fates.
const (
	// Untested: no collection has run since the object was allocated.
	Untested Fate = iota
	Survived
	Collected
	dropped
)

var followers struct {
	mu  sync.Mutex
	all []*Follower
}

// Follow is for a running thread. Drop the result when done with it.
func Follow(object heap.Ref) *Follower {
	f := &Follower{object: object}
	if heap.Phase.Load && heap.Phase.Marking { // this cycle takes it for live, when it sweeps and when it relocates
		f.blindVisits = 2
	}
	followers.mu.Lock()
	defer followers.mu.Unlock()
	followers.all = append(followers.all, f)
	return f
}

// Fate may be called from any goroutine.
func (f *Follower) Fate() Fate { return Fate(f.fate.Load()) }

// Place returns where a collection last saw the object, for a running thread. It is no reference.
func (f *Follower) Place() heap.Addr { return f.object.Addr() }

// Drop may be called from any goroutine.
func (f *Follower) Drop() { f.fate.Store(uint32(dropped)) }

// VisitWeakRoots visits the objects that are followed, in a pause.
func VisitWeakRoots(visit gc.RootVisitor) {
	followers.mu.Lock()
	defer followers.mu.Unlock()
	followers.all = slices.DeleteFunc(followers.all, func(f *Follower) bool {
		if f.Fate() == dropped {
			return true
		}
		visit(&f.object)
		if f.object == 0 {
			f.fate.Store(uint32(Collected))
			return true
		}
		if f.blindVisits > 0 {
			f.blindVisits--
		} else {
			f.fate.CompareAndSwap(uint32(Untested), uint32(Survived))
		}
		return false
	})
}
