package vm

import (
	"math/bits"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// A continuation that has yielded keeps its stack in StackChunks. A chunk has two ordinary arrays, so the collectors
// need know nothing of it. The long[] has a header, the frames as they were, the entries of the lock stack, and a bit
// for each of those words that holds a reference. The Object[] has those references in order, and then whatever the
// frames' code needs kept alive.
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
	continuationTail = RefField{Class: continuationClass, Name: "tail"}
	chunkParent      = RefField{Class: chunkClass, Name: "parent"}
	chunkFrames      = RefField{Class: chunkClass, Name: "<frames>"}
	chunkReferences  = RefField{Class: chunkClass, Name: "<references>"}
	// chunkSize counts the words of the frames.
	chunkSize = Field[int32]{Class: chunkClass, Name: "size"}
	// chunkTop is where in the frames the top one's header ends. A thaw sets it to 0, which the library takes for empty.
	chunkTop = Field[int32]{Class: chunkClass, Name: "sp"}
)

type frozenHeader struct {
	// link leads back to the top frame, if that is interpreted and its callee is in another chunk.
	link code.Link
	pc   heap.Meta
	// waiter is one more than the thread's place among those that wait for monitors, or 0.
	waiter uint32
	// kept is how much of the Object[] is in use.
	locks, kept int32
	// depth counts the words of the frames in this chunk and in all its parents.
	depth int64
}

const headerWords = int(unsafe.Sizeof(frozenHeader{}) / 8)

// frozen views a chunk's long[]. It goes stale at a safepoint.
type frozen struct {
	*frozenHeader
	// words are the frames and then the locks.
	words, isReference []uint64
	size               int
}

func frozenLength(words int) int { return headerWords + words + (words+63)/64 }

func (t *Thread) frozenIn(chunk heap.Ref) frozen {
	all := heap.Elements[uint64](chunkFrames.Get(t, chunk))
	z := frozen{frozenHeader: (*frozenHeader)(unsafe.Pointer(&all[0])), size: int(*chunkSize.At(chunk))}
	count := z.size + int(z.locks)
	z.words, z.isReference = all[headerWords:][:count], all[headerWords+count:frozenLength(count)]
	return z
}

// references yields the references in z's words, in order.
func (z *frozen) references(yield func(*heap.Ref) bool) {
	for i, set := range z.isReference {
		for ; set != 0; set &= set - 1 {
			if !yield((*heap.Ref)(unsafe.Pointer(&z.words[64*i+bits.TrailingZeros64(set)]))) {
				return
			}
		}
	}
}

func (z *frozen) markReference(word int) { z.isReference[word>>6] |= 1 << (word & 63) }

func (z *frozen) locksIn() []thread.Lock {
	return unsafe.Slice((*thread.Lock)(unsafe.Pointer(&z.words[0])), len(z.words))[z.size:]
}

func wordsAt(low thread.Frame, count int) []uint64 { return unsafe.Slice(low.Slot(0), count) }

// calleeOf returns the frame whose header ends where a segment begins.
func calleeOf(low thread.Frame) thread.Frame { return low - code.HeaderSlots*8 }

// makeRoom allocates what the survey needs. It may reach a safepoint, or throw.
func (t *Thread) makeRoom(k *continuations, s *stackSurvey) {
	t.allocateFor(k, s)
	for s.outdated {
		t.survey(k)
		t.allocateFor(k, s)
	}
}

func (t *Thread) allocateFor(k *continuations, s *stackSurvey) {
	for _, missing := range s.missingTokens {
		token := missing.blob.AdoptToken(t.Allocate(t.VM.known.object).Ref())
		t.KeepAlive(token)
		s.kept[missing.index] = t.Handle(token)
	}
	continuation := Handle{s.entry.Ref(entryContinuation)}
	tail := t.Handle(continuationTail.Get(t, continuation.Ref()))
	isNew := tail.IsNull()
	for i := range s.segments {
		part := &s.segments[i]
		part.chunk = tail
		if i > 0 || isNew {
			part.chunk = t.Allocate(k.chunk)
		}
		t.fitArrays(k, part)
	}
	if isNew {
		continuationTail.Assign(t, continuation, s.segments[0].chunk)
	}
}

// fitArrays replaces the arrays of the segment's chunk if they are too short for it, or far too long.
func (t *Thread) fitArrays(k *continuations, part *segment) {
	fits := func(array *RefField, length int) bool {
		const waste, slack = 4, 64
		old := array.Get(t, part.chunk.Ref())
		return old != 0 && old.Length() >= length && old.Length() <= waste*length+slack
	}
	if length := frozenLength(part.size() + part.locks); !fits(&chunkFrames, length) {
		chunkFrames.Assign(t, part.chunk, t.NewArray(k.words, length))
	}
	if length := part.references.length() + part.locks + part.kept.length(); !fits(&chunkReferences, length) {
		chunkReferences.Assign(t, part.chunk, t.NewArray(k.references, length))
	}
}

// freeze moves the surveyed frames and their locks into the room made for them, and leaves the entry on top.
func (t *Thread) freeze(s *stackSurvey, waiter uint32) {
	tail := s.segments[0].chunk.Ref()
	for i := len(s.segments) - 1; i > 0; i-- {
		part := &s.segments[i]
		var link code.Link
		if part.pc != t.VM.inCompiled {
			callee := calleeOf(part.low).Header()
			link, callee.Link = callee.Link, abi.ResumeLink(t.VM.resume)
		}
		t.pack(s, part).link = link
		chunkParent.Set(t, part.chunk.Ref(), chunkParent.Get(t, tail))
		chunkParent.Set(t, tail, part.chunk.Ref())
	}
	t.pack(s, &s.segments[0]).waiter = waiter
	t.FP, t.PC = s.entry, 0
}

// pack copies a segment into its chunk, and takes its locks off the lock stack.
func (t *Thread) pack(s *stackSurvey, part *segment) *frozenHeader {
	chunk := part.chunk.Ref()
	*chunkSize.At(chunk) = int32(part.size())
	*chunkTop.At(chunk) = int32(part.top-part.low)/8 + code.HeaderSlots
	header := (*frozenHeader)(unsafe.Pointer(&heap.Elements[uint64](chunkFrames.Get(t, chunk))[0]))
	*header = frozenHeader{pc: part.pc, locks: int32(part.locks), depth: int64(framesEnd(s.entry)-part.low) / 8}
	z := t.frozenIn(chunk)
	copy(z.words, wordsAt(part.low, z.size))
	clear(z.isReference)
	for _, word := range s.references[part.references.from:part.references.to] {
		z.markReference(int(word-part.low) / 8)
	}
	t.Held -= part.locks
	for i, lock := range t.Locks[t.Held:][:part.locks] {
		z.locksIn()[i] = shifted(lock, -t.Depth(s.entry))
		z.markReference(z.size + i)
	}
	values := s.values[:0]
	for slot := range z.references {
		values = append(values, *slot)
	}
	for _, object := range s.kept[part.kept.from:part.kept.to] {
		values = append(values, object.Ref())
	}
	t.StoreAll(chunkReferences.Get(t, chunk), values)
	z.kept, s.values = int32(len(values)), values
	return header
}

// shifted moves an interpreter frame's lock to another depth.
func shifted(lock thread.Lock, by uint32) thread.Lock {
	if lock.Depth() == 0 {
		return lock
	}
	return lock.At(lock.Depth() + by)
}
