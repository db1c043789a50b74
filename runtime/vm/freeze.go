package vm

import (
	"math/bits"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// A continuation that has yielded keeps its stack in a StackChunk, as two ordinary arrays, so the collectors need
// know nothing of it. The long[] has a header, the frames as they were, the entries of the lock stack, and a bit for
// each of those words that holds a reference. The Object[] has those references in order, and then whatever the
// frames' code needs kept alive. Both arrays serve again for the next yield.

const chunkClass = "jdk/internal/vm/StackChunk"

var (
	continuationTail = RefField{Class: continuationClass, Name: "tail"}
	chunkFrames      = RefField{Class: chunkClass, Name: "<frames>"}
	chunkReferences  = RefField{Class: chunkClass, Name: "<references>"}
	// chunkSize counts the words of the frames.
	chunkSize = Field[int32]{Class: chunkClass, Name: "size"}
	// chunkTop is where in the frames the top one's header ends. It is 0, which the library takes for empty, after a thaw.
	chunkTop = Field[int32]{Class: chunkClass, Name: "sp"}
)

type frozenHeader struct {
	pc heap.Meta
	// waiter is one more than the thread's place among those that wait for monitors, or 0.
	waiter uint32
	// kept is how much of the Object[] is in use.
	locks, kept int32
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

// stackSurvey describes the frames above the innermost entry. A thread reuses one, so that a yield allocates nothing in Go.
type stackSurvey struct {
	low, entry thread.Frame
	locks      int
	// references are indexes of words from low on.
	references []int32
	kept       []Handle
	// values is room for the Object[]'s elements, and shapes remembers the interpreter frames of the latest yields.
	values []heap.Ref
	shapes *[256]frameShape
}

// frameShape is a frame of at most 64 slots at a place in a class that is never unloaded.
type frameShape struct {
	at          Location
	slots       int
	isReference uint64
}

// shapeOf returns nil for a frame that has no frameShape.
func (s *stackSurvey) shapeOf(fp thread.Frame, pc heap.Meta) *frameShape {
	at := Location{fp.Header().Method, pc}
	shape := &s.shapes[uint32(at.method^at.pc)*0x9E3779B1>>24]
	if shape.at == at {
		return shape
	}
	f := Frame{FP: fp, PC: pc}
	if at.class().Unloadable || f.slots() > 64 {
		return nil
	}
	*shape = frameShape{at: at, slots: f.slots()}
	f.visitSlots(func(slot *heap.Ref) { shape.isReference |= 1 << ((fp-thread.Frame(unsafe.Pointer(slot)))/8 - 1) })
	return shape
}

func (s *stackSurvey) size() int { return int(s.entry-s.low)/8 - entrySlots }

func wordsAt(low thread.Frame, count int) []uint64 { return unsafe.Slice(low.Slot(0), count) }

// survey finds what a freeze has to save. The top frame is not a compiled one. Its findings outlast a safepoint.
func (t *Thread) survey(k *continuations) (*stackSurvey, Pinning) {
	if t.Pins > 0 {
		return nil, PinnedByLibrary
	}
	s := &t.surveyed
	if s.references, s.kept = s.references[:0], s.kept[:0]; s.shapes == nil {
		s.shapes = new([256]frameShape)
	}
	if shape := s.shapeOf(t.FP, t.PC); shape != nil {
		s.low = t.FP - thread.Frame(shape.slots)*8
	} else {
		s.low = t.FP - thread.Frame(t.frameSlots())*8
	}
	note := func(slot *heap.Ref) {
		if *slot != 0 {
			s.references = append(s.references, int32((thread.Frame(unsafe.Pointer(slot))-s.low)/8))
		}
	}
	keep := func(object heap.Ref) {
		if object != 0 && !slices.ContainsFunc(s.kept, func(h Handle) bool { return h.Ref() == object }) {
			t.KeepAlive(object)
			s.kept = append(s.kept, t.Handle(object))
		}
	}
	for fp, pc := t.FP, t.PC; ; {
		switch {
		case pc == t.VM.inCompiled:
			f := t.VM.Compiler.FrameAt(fp)
			f.Freeze(note, keep)
			var isCompiled bool
			if fp, isCompiled = t.VM.Compiler.Caller(f); isCompiled {
				continue
			}
		case fp.Header().Method == 0:
			return nil, PinnedByUpcall
		case fp.Header().Method == k.entry:
			s.entry, s.locks = fp, t.Held-int(*fp.Slot(entryHeld))
			if s.locks > 0 && (k.unmounting == nil || !Value(*fp.Slot(entryIsVirtual)).Bool()) {
				return nil, PinnedByMonitor
			}
			return s, NotPinned
		default:
			if shape := s.shapeOf(fp, pc); shape != nil {
				for set := shape.isReference; set != 0; set &= set - 1 {
					note(fp.Ref(code.SlotOf(bits.TrailingZeros64(set))))
				}
				break
			}
			Frame{FP: fp, PC: pc}.visitSlots(note)
			if c := meta.ClassAt(meta.MethodAt(fp.Header().Method).Class); c.Unloadable {
				keep(c.Mirror)
			}
		}
		fp, pc = fp.Caller(), fp.Header().Next-code.InstrSize
	}
}

// makeRoom gives the continuation a chunk that fits the survey. It may reach a safepoint, or throw.
func (t *Thread) makeRoom(k *continuations, s *stackSurvey) {
	continuation := Handle{s.entry.Ref(entryContinuation)}
	chunk := t.Handle(continuationTail.Get(t, continuation.Ref()))
	isNew := chunk.IsNull()
	if isNew {
		chunk = t.Allocate(k.chunk)
	}
	fits := func(array *RefField, length int) bool {
		const waste, slack = 4, 64
		old := array.Get(t, chunk.Ref())
		return old != 0 && old.Length() >= length && old.Length() <= waste*length+slack
	}
	if length := frozenLength(s.size() + s.locks); !fits(&chunkFrames, length) {
		chunkFrames.Assign(t, chunk, t.NewArray(k.words, length))
	}
	if length := len(s.references) + s.locks + len(s.kept); !fits(&chunkReferences, length) {
		chunkReferences.Assign(t, chunk, t.NewArray(k.references, length))
	}
	if isNew {
		continuationTail.Assign(t, continuation, chunk)
	}
}

// freeze moves the surveyed frames and their locks into the room made for them, and leaves the entry on top.
func (t *Thread) freeze(s *stackSurvey, waiter uint32) {
	chunk := continuationTail.Get(t, *s.entry.Ref(entryContinuation))
	*chunkSize.At(chunk), *chunkTop.At(chunk) = int32(s.size()), int32(t.FP-s.low)/8+code.HeaderSlots
	*(*frozenHeader)(unsafe.Pointer(&heap.Elements[uint64](chunkFrames.Get(t, chunk))[0])) = frozenHeader{pc: t.PC, waiter: waiter, locks: int32(s.locks)}
	z := t.frozenIn(chunk)
	copy(z.words, wordsAt(s.low, z.size))
	clear(z.isReference)
	t.Held -= s.locks
	for i, lock := range t.Locks[t.Held:][:s.locks] {
		z.locksIn()[i] = shifted(lock, -t.Depth(s.entry))
		s.references = append(s.references, int32(z.size+i))
	}
	for _, word := range s.references {
		z.isReference[word/64] |= 1 << (word % 64)
	}
	values := s.values[:0]
	for slot := range z.references {
		values = append(values, *slot)
	}
	for _, object := range s.kept {
		values = append(values, object.Ref())
	}
	t.StoreAll(chunkReferences.Get(t, chunk), values)
	z.kept, s.values, t.FP, t.PC = int32(len(values)), values, s.entry, 0
}

func (z *frozen) locksIn() []thread.Lock {
	return unsafe.Slice((*thread.Lock)(unsafe.Pointer(&z.words[0])), len(z.words))[z.size:]
}

// shifted moves an interpreter frame's lock to another depth.
func shifted(lock thread.Lock, by uint32) thread.Lock {
	if lock.Depth() == 0 {
		return lock
	}
	return lock.At(lock.Depth() + by)
}

// thaw puts the frames of the continuation whose entry is on top back on the stack, and returns the header's waiter.
func (t *Thread) thaw() (waiter uint32) {
	entry := t.FP
	chunk := continuationTail.Get(t, *entry.Ref(entryContinuation))
	z, references := t.frozenIn(chunk), chunkReferences.Get(t, chunk)
	low := entry - thread.Frame(z.size+entrySlots)*8
	top := low + thread.Frame(*chunkTop.At(chunk)-code.HeaderSlots)*8
	if !t.InReserve(top) {
		t.Rethrow(t.newStackOverflow())
	}
	values := slices.Grow(t.surveyed.values[:0], int(z.kept))[:z.kept]
	t.TakeAll(references, values)
	t.surveyed.values = values
	for slot := range z.references {
		*slot, values = values[0], values[1:]
	}
	copy(wordsAt(low, z.size), z.words)
	for _, lock := range z.locksIn() {
		t.Push(shifted(lock, t.Depth(entry)))
	}
	t.FP, t.PC, *chunkTop.At(chunk) = top, z.pc, 0
	return z.waiter
}

// view returns a thread that never runs, with a copy of the stack of a continuation that is not mounted. The
// references in it go stale at a safepoint, unless it is among the thread's Walks.
func (t *Thread) view(continuation heap.Ref) (view *Thread, waiter uint32) {
	view = &Thread{VM: t.VM}
	chunk := continuationTail.Get(t, continuation)
	if chunk == 0 || *chunkTop.At(chunk) == 0 {
		return view, 0
	}
	z := t.frozenIn(chunk)
	z.words = slices.Clone(z.words)
	number := 0
	for slot := range z.references {
		*slot = t.Element(chunkReferences.Get(t, chunk), number)
		number++
	}
	view.FP = view.Borrow(z.words[:z.size], entrySlots) + thread.Frame(*chunkTop.At(chunk)-code.HeaderSlots)*8
	view.PC, view.Locks, view.Held = z.pc, z.locksIn(), int(z.locks)
	return view, z.waiter
}
