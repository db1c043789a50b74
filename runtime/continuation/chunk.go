package continuation

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A continuation that has yielded keeps its stack in StackChunks. A chunk has two ordinary arrays, so the collectors
// need know nothing of it. The long[] has a header, the frames as they were, the entries of the lock stack, and the
// index of each word of the frames that holds a reference. The Object[] has those references, then the locks' objects,
// and then whatever the frames' code needs kept alive.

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

// open finds the parts that follow a header, given the size of the frames.
func (saved *frozen) open(header *frozenHeader, size int) {
	words := unsafe.Add(unsafe.Pointer(header), 8*headerWords)
	saved.frozenHeader = header
	saved.words = unsafe.Slice((*uint64)(words), size)
	saved.locks = unsafe.Slice((*thread.Lock)(unsafe.Add(words, 8*size)), header.lockCount)
	saved.places = unsafe.Slice((*uint16)(unsafe.Add(words, 8*(size+len(saved.locks)))), header.references)
}

func openChunk(t *env.Thread, saved *frozen, chunk heap.Ref) {
	saved.open(headerOf(t, chunk), int(*chunkSize.At(chunk)))
}

// topIn returns the top frame of a chunk whose frames begin at low.
func topIn(chunk heap.Ref, low thread.Frame) thread.Frame {
	return low + thread.Frame(*chunkTop.At(chunk)-code.HeaderSlots)*8
}

func wordsAt(low thread.Frame, count int) []uint64 { return unsafe.Slice(low.Slot(0), count) }
