package continuation

import (
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// viewStack returns a thread that never runs, with a copy of the stack of a continuation that is not mounted. The
// references in it go stale at a safepoint, unless it is among the thread's Walks.
func viewStack(t *env.Thread, continuation heap.Ref) (view *env.Thread, waiter uint32) {
	view = env.NewThread(t.VM)
	tail := continuationTail.Get(t, continuation)
	if tail == 0 || *chunkTop.At(tail) == 0 {
		return view, 0
	}
	first := headerOf(t, tail)
	low := view.Borrow(make([]uint64, first.depth), stack.EntrySlots)
	view.FP, view.PC = topIn(tail, low), first.pc
	for chunk := tail; chunk != 0; chunk = chunkParent.Get(t, chunk) {
		var saved frozen
		openChunk(t, &saved, chunk)
		values := make([]heap.Ref, saved.kept)
		for i := range values {
			values[i] = t.Element(chunkReferences.Get(t, chunk), i)
		}
		objects := saved.copyTo(low, values)
		for i, lock := range saved.locks {
			lock.Object = objects[i]
			view.Push(lock)
		}
		if chunk != tail {
			relink(t, &saved, low)
		}
		low += thread.Frame(len(saved.words)) * 8
	}
	return view, first.waiter
}

// NewWalk starts at the top of a continuation that has yielded, or for null at the top of t's own stack.
func NewWalk(t *env.Thread, continuation heap.Ref) *stack.Walk {
	if continuation == 0 {
		return t.NewWalk()
	}
	view, _ := viewStack(t, continuation)
	return view.NewWalk()
}
