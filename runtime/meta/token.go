package meta

import (
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
)

// Token tells whether a frozen stack stands in some code. Such stacks are in the heap, where no walk finds them. So
// each holds an empty object, to which this is a weak reference: when a collection clears it, no stack is left.
type Token struct{ object atomic.Uint32 }

// Object returns what a frozen frame has to keep alive, or null if there is none yet. It is the value of a weak root.
func (k *Token) Object() heap.Ref { return heap.Ref(k.object.Load()) }

// Adopt makes a new object the token's, unless another thread was first, and returns the one that stands.
func (k *Token) Adopt(object heap.Ref) heap.Ref {
	k.object.CompareAndSwap(0, uint32(object))
	return k.Object()
}

// Visit visits the weak root. The world is stopped.
func (k *Token) Visit(visit gc.RootVisitor) {
	if k.Object() != 0 {
		visit((*heap.Ref)(unsafe.Pointer(&k.object)))
	}
}
