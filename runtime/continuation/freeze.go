package continuation

import (
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A freeze has three steps: survey finds what to save, allocateChunks allocates, and freeze copies with no
// safepoint. A deep stack is cut between frames into segments, a chunk (chunk.go) for each, so that it can thaw bit by
// bit (thaw.go).
//
// Invariants:
//   - The continuation's tail has the top segment and all the locks. It serves again for the next yield.
//   - Each chunk's parent has the segment of its callers, which begins at the word where the chunk's own frames end.
//   - A segment's outermost frame returns as if to compiled code. If its caller is interpreted, the true link is in
//     the header of the caller's chunk.

// CalleeOf returns the frame whose header ends where a segment begins.
func CalleeOf(low thread.Frame) thread.Frame { return low - code.HeaderSlots*8 }

// allocateChunks allocates what the survey needs. It may reach a safepoint, or throw.
func allocateChunks(t *env.Thread, linked *linkage, s *stackSurvey) {
	allocateFor(t, linked, s)
	for s.outdated {
		survey(t, linked)
		allocateFor(t, linked, s)
	}
}

// allocateFor is one attempt. A stack walk at one of its safepoints may thaw frames, which outdates the survey.
func allocateFor(t *env.Thread, linked *linkage, s *stackSurvey) {
	for _, missing := range s.missingTokens {
		token := missing.token.Adopt(t.Allocate(t.VM.Known.Object).Ref())
		t.KeepAlive(token)
		s.kept[missing.index] = t.Handle(token)
	}
	continuation := env.Handle{Slot: s.entry.Ref(stack.EntryContinuation)}
	tail := t.Handle(continuationTail.Get(t, continuation.Ref()))
	isNew := tail.IsNull()
	for i := range s.segments {
		seg := &s.segments[i]
		seg.chunk = tail
		if i > 0 || isNew {
			seg.chunk = t.Allocate(linked.chunk)
		}
		fitArrays(t, linked, seg)
	}
	if isNew {
		continuationTail.Assign(t, continuation, s.segments[0].chunk)
	}
}

// fitArrays replaces the arrays of the segment's chunk if they are too short for it, or far too long.
func fitArrays(t *env.Thread, linked *linkage, seg *segment) {
	fits := func(array *env.RefField, length int) bool {
		const waste, slack = 4, 64
		old := array.Get(t, seg.chunk.Ref())
		return old != 0 && old.Length() >= length && old.Length() <= waste*length+slack
	}
	if length := frozenLength(seg.size(), seg.locks, seg.references.length()); !fits(&chunkFrames, length) {
		chunkFrames.Assign(t, seg.chunk, t.NewArray(linked.words, length))
	}
	if length := seg.references.length() + seg.locks + seg.kept.length(); !fits(&chunkReferences, length) {
		chunkReferences.Assign(t, seg.chunk, t.NewArray(linked.references, length))
	}
}

// freeze moves the surveyed frames and their locks into their chunks, and leaves the entry on top.
func freeze(t *env.Thread, s *stackSurvey, waiter uint32) {
	tail := s.segments[0].chunk.Ref()
	for i := len(s.segments) - 1; i > 0; i-- {
		seg := &s.segments[i]
		var link code.Link
		if seg.pc != t.VM.InCompiled {
			callee := CalleeOf(seg.low).Header()
			link, callee.Link = callee.Link, abi.ResumeLink(t.VM.Resume)
		}
		pack(t, s, seg).link = link
		chunkParent.Set(t, seg.chunk.Ref(), chunkParent.Get(t, tail))
		chunkParent.Set(t, tail, seg.chunk.Ref())
	}
	pack(t, s, &s.segments[0]).waiter = waiter
	t.FP, t.PC = s.entry, 0
}

// pack copies a segment into its chunk, and takes its locks off the lock stack.
func pack(t *env.Thread, s *stackSurvey, seg *segment) *frozenHeader {
	chunk := seg.chunk.Ref()
	*chunkSize.At(chunk) = int32(seg.size())
	*chunkTop.At(chunk) = int32(seg.top-seg.low)/8 + code.HeaderSlots
	header := headerOf(t, chunk)
	header.pc, header.depth = seg.pc, int32((stack.FramesEnd(s.entry)-seg.low)/8)
	header.references, header.lockCount = int32(seg.references.length()), int32(seg.locks)
	var saved frozen
	saved.open(header, seg.size())
	copy(saved.words, wordsAt(seg.low, seg.size()))
	values := s.values[:0]
	for i, word := range s.references[seg.references.from:seg.references.to] {
		saved.places[i] = uint16((word - seg.low) / 8)
		values = append(values, *word.Ref(0))
	}
	t.Held -= seg.locks
	for i, lock := range t.Locks[t.Held:][:seg.locks] {
		saved.locks[i] = shifted(lock, -t.Depth(s.entry))
		values = append(values, lock.Object)
	}
	for _, object := range s.kept[seg.kept.from:seg.kept.to] {
		values = append(values, object.Ref())
	}
	t.StoreAll(chunkReferences.Get(t, chunk), values)
	header.kept, s.values = int32(len(values)), values
	return header
}

// shifted moves an interpreter frame's lock to another depth.
func shifted(lock thread.Lock, by uint32) thread.Lock {
	if lock.Depth() == 0 {
		return lock
	}
	return lock.At(lock.Depth() + by)
}
