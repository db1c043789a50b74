package continuation

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A continuation that goes on thaws only its top segment, so a yield costs the frames that have been touched since
// the last. The segment goes where it would be if all had thawed, and the others leave a gap. So depths,
// the lock stack and the stack's limit need know nothing of this.
//
// At the start of that gap is a return barrier: a compiled frame whose return address is the stub that leads here,
// with the continuation's entry in the next word. Whatever reaches it thaws the next segment over it: a return, an
// exception, or a stack walk. Only walks of ThawedFrames step over it, to the entry.
//
// Invariants:
//   - A mounted continuation has a barrier exactly if its tail has a parent, which is the next segment.
//   - A barrier is never the top frame at a safepoint.
//   - Thawing a segment reaches no safepoint and moves no frame, so a pause may do it for a stopped thread.

// thaw puts the top segment and the locks of the continuation whose entry is on top back on the stack, and returns
// the header's waiter.
func thaw(t *env.Thread) (waiter uint32) {
	entry := t.FP
	tail := continuationTail.Get(t, *entry.Ref(stack.EntryContinuation))
	var saved frozen
	openChunk(t, &saved, tail)
	low := stack.FramesEnd(entry) - thread.Frame(saved.depth)*8
	top := topIn(tail, low)
	if !t.InReserve(top) {
		t.Rethrow(t.NewStackOverflow())
	}
	objects := unpack(t, tail, &saved, low, entry)
	for i, lock := range saved.locks {
		lock.Object = objects[i]
		t.Push(shifted(lock, t.Depth(entry)))
	}
	t.FP, t.PC = top, saved.pc
	if int(saved.depth) > len(saved.words) && isSampled(t) {
		thawForSamples(t, tail, low)
	}
	return saved.waiter
}

// thawForSamples thaws the segments that begin within sampledWords of the top one, which begins at low.
func thawForSamples(t *env.Thread, tail heap.Ref, low thread.Frame) {
	words := *chunkSize.At(tail)
	for next := chunkParent.Get(t, tail); next != 0 && words < sampledWords; next = chunkParent.Get(t, tail) {
		thawAt(t, low+thread.Frame(words)*8)
		words += *chunkSize.At(next)
	}
}

// thawAt replaces a barrier by the next segment, and returns that segment's top frame, which is in a call.
func thawAt(t *env.Thread, barrier thread.Frame) (fp thread.Frame, pc heap.Meta) {
	entry := stack.EntryBehind(barrier)
	tail := continuationTail.Get(t, *entry.Ref(stack.EntryContinuation))
	chunk := chunkParent.Get(t, tail)
	chunkParent.Set(t, tail, chunkParent.Get(t, chunk))
	var saved frozen
	openChunk(t, &saved, chunk)
	top := topIn(chunk, barrier)
	unpack(t, chunk, &saved, barrier, entry)
	relink(t, &saved, barrier)
	surveyOf(t).outdated = true
	return top, saved.pc
}

// unpack copies a chunk's frames to low, puts a barrier after them if they have frozen callers, and empties the chunk.
// It returns the rest of the Object[], which begins with the locks' objects.
func unpack(t *env.Thread, chunk heap.Ref, saved *frozen, low, entry thread.Frame) []heap.Ref {
	values := slices.Grow(surveyOf(t).values[:0], int(saved.kept))[:saved.kept]
	t.TakeAll(chunkReferences.Get(t, chunk), values)
	surveyOf(t).values = values
	*chunkTop.At(chunk) = 0
	if int(saved.depth) > len(saved.words) {
		barrier := low + thread.Frame(len(saved.words))*8
		*barrier.Slot(0) = uint64(t.VM.Compiler.Stub(abi.StubThaw))
		*barrier.Slot(stack.BarrierEntry) = uint64(entry)
	}
	return saved.copyTo(low, values)
}

// copyTo writes the frames at low, with the references that values begins with, and returns the other values.
func (saved *frozen) copyTo(low thread.Frame, values []heap.Ref) []heap.Ref {
	copy(wordsAt(low, len(saved.words)), saved.words)
	for i, place := range saved.places {
		*(low + thread.Frame(place)*8).Ref(0) = values[i]
	}
	return values[len(saved.places):]
}

// relink makes the callee of a segment that begins at low return to it again.
func relink(t *env.Thread, saved *frozen, low thread.Frame) {
	if saved.pc != t.VM.InCompiled {
		CalleeOf(low).Header().Link = saved.link
	}
}
