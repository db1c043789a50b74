package env

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/thread"
)

// pendingReferences are the references that collections have found and the Reference Handler has not yet taken.
type pendingReferences struct {
	Head    heap.Ref
	Handler atomic.Pointer[Thread]
}

// HasPendingReferences reports whether TakePendingReferences has any to give.
func HasPendingReferences(t *Thread) bool { return t.VM.References.Head != 0 }

// AwaitPendingReferences waits until there are pending references.
func AwaitPendingReferences(t *Thread) {
	t.VM.References.Handler.Store(t)
	t.Await(thread.Forever, func() bool { return HasPendingReferences(t) })
}

// TakePendingReferences returns the first of the pending references, and forgets them.
func TakePendingReferences(t *Thread) (head heap.Ref) {
	head, t.VM.References.Head = t.VM.References.Head, 0
	return head
}
