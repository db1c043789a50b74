package continuation

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A continuation that goes on thaws only its top segment, so a yield costs the frames that have been touched since
// the last. The segment goes where it would be if all had thawed, and the room of the others is left unused. So depths,
// the lock stack and the stack's limit need know nothing of this.
//
// At the start of that room is a return barrier: a compiled frame whose return address is the stub that leads here,
// with the continuation's entry in the next word. Whatever reaches it thaws the next segment over it: a return, an
// exception, or a stack walk. Only walks of ThawedFrames step over it, to the entry.
//
// Invariants:
//   - A mounted continuation has a barrier exactly if its tail has a parent, which is the next segment.
//   - A barrier is never the top frame at a safepoint.
//   - Thawing a segment reaches no safepoint and moves no frame, so a pause may do it for a stopped thread.

func openChunk(t *env.Thread, z *frozen, chunk heap.Ref) {
	z.open(headerOf(t, chunk), int(*chunkSize.At(chunk)))
}

// topIn returns the top frame of a chunk whose frames begin at low.
func topIn(chunk heap.Ref, low thread.Frame) thread.Frame {
	return low + thread.Frame(*chunkTop.At(chunk)-code.HeaderSlots)*8
}

// thaw puts the top segment and the locks of the continuation whose entry is on top back on the stack, and returns
// the header's waiter.
func thaw(t *env.Thread) (waiter uint32) {
	entry := t.FP
	tail := continuationTail.Get(t, *entry.Ref(stack.EntryContinuation))
	var z frozen
	openChunk(t, &z, tail)
	low := stack.FramesEnd(entry) - thread.Frame(z.depth)*8
	top := topIn(tail, low)
	if !t.InReserve(top) {
		t.Rethrow(t.NewStackOverflow())
	}
	objects := unpack(t, tail, &z, low, entry)
	for i, lock := range z.locks {
		lock.Object = objects[i]
		t.Push(shifted(lock, t.Depth(entry)))
	}
	t.FP, t.PC = top, z.pc
	return z.waiter
}

// thawAt replaces a barrier by the next segment, and returns that segment's top frame, which is in a call.
func thawAt(t *env.Thread, barrier thread.Frame) (fp thread.Frame, pc heap.Meta) {
	entry := stack.EntryBehind(barrier)
	tail := continuationTail.Get(t, *entry.Ref(stack.EntryContinuation))
	chunk := chunkParent.Get(t, tail)
	chunkParent.Set(t, tail, chunkParent.Get(t, chunk))
	var z frozen
	openChunk(t, &z, chunk)
	top := topIn(chunk, barrier)
	unpack(t, chunk, &z, barrier, entry)
	relink(t, &z, barrier)
	surveyOf(t).outdated = true
	return top, z.pc
}

// unpack copies a chunk's frames to low, puts a barrier after them if they have frozen callers, and empties the chunk.
// It returns the rest of the Object[], which begins with the locks' objects.
func unpack(t *env.Thread, chunk heap.Ref, z *frozen, low, entry thread.Frame) []heap.Ref {
	values := slices.Grow(surveyOf(t).values[:0], int(z.kept))[:z.kept]
	t.TakeAll(chunkReferences.Get(t, chunk), values)
	surveyOf(t).values = values
	*chunkTop.At(chunk) = 0
	if int(z.depth) > len(z.words) {
		barrier := low + thread.Frame(len(z.words))*8
		*barrier.Slot(0) = uint64(t.VM.Compiler.Stub(abi.StubThaw))
		*barrier.Slot(stack.BarrierEntry) = uint64(entry)
	}
	return z.copyTo(low, values)
}

// copyTo writes the frames at low, with the references that values begins with, and returns the other values.
func (z *frozen) copyTo(low thread.Frame, values []heap.Ref) []heap.Ref {
	copy(wordsAt(low, len(z.words)), z.words)
	for i, place := range z.places {
		*(low + thread.Frame(place)*8).Ref(0) = values[i]
	}
	return values[len(z.places):]
}

// relink makes the callee of a segment that begins at low return to it again.
func relink(t *env.Thread, z *frozen, low thread.Frame) {
	if z.pc != t.VM.InCompiled {
		CalleeOf(low).Header().Link = z.link
	}
}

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
		var z frozen
		openChunk(t, &z, chunk)
		values := make([]heap.Ref, z.kept)
		for i := range values {
			values[i] = t.Element(chunkReferences.Get(t, chunk), i)
		}
		objects := z.copyTo(low, values)
		for i, lock := range z.locks {
			lock.Object = objects[i]
			view.Push(lock)
		}
		if chunk != tail {
			relink(t, &z, low)
		}
		low += thread.Frame(len(z.words)) * 8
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
