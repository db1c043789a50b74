package continuation

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A continuation that has yielded keeps its stack in StackChunks. A chunk has two ordinary arrays, so the collectors
// need know nothing of it. The long[] has a header, the frames as they were, the entries of the lock stack, and the
// index of each word of the frames that holds a reference. The Object[] has those references, then the locks' objects,
// and then whatever the frames' code needs kept alive.
//
// A freeze has three steps: survey finds what to save, makeRoom allocates, and freeze copies with no safepoint.
// A deep stack is cut between frames into segments, a chunk for each, so that it can thaw bit by bit (thaw.go).
//
// Invariants:
//   - The continuation's tail has the top segment and all the locks. It serves again for the next yield.
//   - Each chunk's parent has the segment of its callers, which begins at the word where the chunk's own frames end.
//   - A segment's outermost frame returns as if to compiled code. If its caller is interpreted, the true link is in
//     the header of the caller's chunk.

const chunkClass = "jdk/internal/vm/StackChunk"

var (
	continuationTail = env.RefField{Class: stack.ContinuationClass, Name: "tail"}
	chunkParent      = env.RefField{Class: chunkClass, Name: "parent"}
	chunkFrames      = env.RefField{Class: chunkClass, Name: "<frames>"}
	chunkReferences  = env.RefField{Class: chunkClass, Name: "<references>"}
	// chunkSize counts the words of the frames.
	chunkSize = env.Field[int32]{Class: chunkClass, Name: "size"}
	// chunkTop is where in the frames the top one's header ends. After a thaw it is 0: empty, to the library.
	chunkTop = env.Field[int32]{Class: chunkClass, Name: "sp"}
)

type frozenHeader struct {
	// link leads back to the top frame, if that is interpreted and its callee is in another chunk.
	link code.Link
	pc   heap.Meta
	// waiter is one more than the thread's place among those that wait for monitors, or 0.
	waiter uint32
	// These count the frames' references, the locks, and the elements in use of the Object[].
	references, lockCount, kept int32
	// depth counts the words of the frames in this chunk and in all its parents.
	depth int32
}

const headerWords = int(unsafe.Sizeof(frozenHeader{}) / 8)

// frozen views a chunk's long[]. It goes stale at a safepoint.
type frozen struct {
	*frozenHeader
	words []uint64
	locks []thread.Lock
	// places are the indexes of the words with references. A segment and its last frame are short enough for that type.
	places []uint16
}

func frozenLength(words, locks, references int) int {
	return headerWords + words + locks + (references+3)/4
}

func headerOf(t *env.Thread, chunk heap.Ref) *frozenHeader {
	return (*frozenHeader)(unsafe.Pointer(&heap.Elements[uint64](chunkFrames.Get(t, chunk))[0]))
}

// open points z at the parts that follow a header, given the size of the frames.
func (z *frozen) open(header *frozenHeader, size int) {
	words := unsafe.Add(unsafe.Pointer(header), 8*headerWords)
	z.frozenHeader = header
	z.words = unsafe.Slice((*uint64)(words), size)
	z.locks = unsafe.Slice((*thread.Lock)(unsafe.Add(words, 8*size)), header.lockCount)
	z.places = unsafe.Slice((*uint16)(unsafe.Add(words, 8*(size+len(z.locks)))), header.references)
}

func wordsAt(low thread.Frame, count int) []uint64 { return unsafe.Slice(low.Slot(0), count) }

// CalleeOf returns the frame whose header ends where a segment begins.
func CalleeOf(low thread.Frame) thread.Frame { return low - code.HeaderSlots*8 }

// allocateChunks allocates what the survey needs. It may reach a safepoint, or throw.
func allocateChunks(t *env.Thread, k *continuations, s *stackSurvey) {
	allocateFor(t, k, s)
	for s.outdated {
		survey(t, k)
		allocateFor(t, k, s)
	}
}

func allocateFor(t *env.Thread, k *continuations, s *stackSurvey) {
	for _, missing := range s.missingTokens {
		token := missing.blob.AdoptToken(t.Allocate(t.VM.Known.Object).Ref())
		t.KeepAlive(token)
		s.kept[missing.index] = t.Handle(token)
	}
	continuation := env.Handle{Slot: s.entry.Ref(stack.EntryContinuation)}
	tail := t.Handle(continuationTail.Get(t, continuation.Ref()))
	isNew := tail.IsNull()
	for i := range s.segments {
		part := &s.segments[i]
		part.chunk = tail
		if i > 0 || isNew {
			part.chunk = t.Allocate(k.chunk)
		}
		fitArrays(t, k, part)
	}
	if isNew {
		continuationTail.Assign(t, continuation, s.segments[0].chunk)
	}
}

// fitArrays replaces the arrays of the segment's chunk if they are too short for it, or far too long.
func fitArrays(t *env.Thread, k *continuations, part *segment) {
	fits := func(array *env.RefField, length int) bool {
		const waste, slack = 4, 64
		old := array.Get(t, part.chunk.Ref())
		return old != 0 && old.Length() >= length && old.Length() <= waste*length+slack
	}
	if length := frozenLength(part.size(), part.locks, part.references.length()); !fits(&chunkFrames, length) {
		chunkFrames.Assign(t, part.chunk, t.NewArray(k.words, length))
	}
	if length := part.references.length() + part.locks + part.kept.length(); !fits(&chunkReferences, length) {
		chunkReferences.Assign(t, part.chunk, t.NewArray(k.references, length))
	}
}

// freeze moves the surveyed frames and their locks into the room made for them, and leaves the entry on top.
func freeze(t *env.Thread, s *stackSurvey, waiter uint32) {
	tail := s.segments[0].chunk.Ref()
	for i := len(s.segments) - 1; i > 0; i-- {
		part := &s.segments[i]
		var link code.Link
		if part.pc != t.VM.InCompiled {
			callee := CalleeOf(part.low).Header()
			link, callee.Link = callee.Link, abi.ResumeLink(t.VM.Resume)
		}
		pack(t, s, part).link = link
		chunkParent.Set(t, part.chunk.Ref(), chunkParent.Get(t, tail))
		chunkParent.Set(t, tail, part.chunk.Ref())
	}
	pack(t, s, &s.segments[0]).waiter = waiter
	t.FP, t.PC = s.entry, 0
}

// pack copies a segment into its chunk, and takes its locks off the lock stack.
func pack(t *env.Thread, s *stackSurvey, part *segment) *frozenHeader {
	chunk := part.chunk.Ref()
	*chunkSize.At(chunk) = int32(part.size())
	*chunkTop.At(chunk) = int32(part.top-part.low)/8 + code.HeaderSlots
	header := headerOf(t, chunk)
	header.pc, header.depth = part.pc, int32((stack.FramesEnd(s.entry)-part.low)/8)
	header.references, header.lockCount = int32(part.references.length()), int32(part.locks)
	var z frozen
	z.open(header, part.size())
	copy(z.words, wordsAt(part.low, part.size()))
	values := s.values[:0]
	for i, word := range s.references[part.references.from:part.references.to] {
		z.places[i] = uint16((word - part.low) / 8)
		values = append(values, *word.Ref(0))
	}
	t.Held -= part.locks
	for i, lock := range t.Locks[t.Held:][:part.locks] {
		z.locks[i] = shifted(lock, -t.Depth(s.entry))
		values = append(values, lock.Object)
	}
	for _, object := range s.kept[part.kept.from:part.kept.to] {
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
