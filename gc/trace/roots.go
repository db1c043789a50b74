package trace

import (
	"govm/gc"
	"govm/gc/heap"
)

// StrongRoots visits each strong root once, with the mirrors of unloadable classes if those count as strong.
// The immortal space's dirty cards are roots too, and are left to the caller.
func StrongRoots(host gc.Host, classes bool, visit gc.RootVisitor) {
	// The pending list is out of sight meanwhile, so it is visited once whether or not Roots includes it.
	pending := host.PendingReferences()
	first := *pending
	*pending = 0
	host.Roots(visit)
	*pending = first
	visit(pending)
	if classes {
		host.ClassRoots(visit)
	}
}

// immortalRoots pushes the slots of the immortal space that may name collected objects. Their cards stay dirty.
func (s *scanner) immortalRoots() { s.pushCards(heap.Immortal(), false) }
