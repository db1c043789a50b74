package continuation

import (
	"math/bits"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/meta"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// A survey is the first step of a freeze. It walks from the top frame to the innermost continuation's entry, or to
// its return barrier, and notes where the references are, what the frames' code needs kept alive, and where to cut.
// It holds only places on the stack and handles, so it outlasts a safepoint, unless a stack walk thaws frames there.

// segmentWords is the least size of a segment but the last. Frames of up to twice that size are not cut, so a stack
// whose depth varies a little goes on using one chunk.
const segmentWords = 256

// stackSurvey is what a survey finds. A thread reuses one, so that a yield allocates nothing in Go.
type stackSurvey struct {
	entry thread.Frame
	// segments begin with the top one.
	segments []segment
	// references are the addresses of the words that hold one.
	references []thread.Frame
	kept       []env.Handle
	// blobs is the compiled code met so far in the segment in hand.
	blobs         []*jit.Blob
	missingTokens []missingToken
	// outdated is set when frames thaw.
	outdated bool
	// values is room for the Object[]'s elements, and shapes remembers the interpreter frames of the latest yields.
	values []heap.Ref
	shapes *[256]frameShape
}

// segment is the frames that go into one chunk.
type segment struct {
	// The frames take the words from low to end. The innermost is top, and stands at pc.
	low, end, top thread.Frame
	pc            heap.Meta
	locks         int
	// references and kept are the segment's parts of the survey's lists.
	references, kept indexRange
	chunk            env.Handle
}

func (part *segment) size() int { return int(part.end-part.low) / 8 }

type indexRange struct{ from, to int }

func (r indexRange) length() int { return r.to - r.from }

// missingToken is code that has no token yet, and the place for that among the kept objects.
type missingToken struct {
	blob  *jit.Blob
	index int
}

// frameShape is a frame of at most 64 slots at a place in a class that is never unloaded.
type frameShape struct {
	at          stack.Location
	slots       int
	isReference uint64
}

// shapeOf returns nil for a frame that has no frameShape.
func (s *stackSurvey) shapeOf(fp thread.Frame, pc heap.Meta) *frameShape {
	at := stack.LocationAt(fp, pc)
	shape := &s.shapes[at.Hash()>>24]
	if shape.at == at {
		return shape
	}
	f := stack.Frame{FP: fp, PC: pc}
	if at.ClassRecord().Unloadable || f.Slots() > 64 {
		return nil
	}
	*shape = frameShape{at: at, slots: f.Slots()}
	f.VisitSlots(func(slot *heap.Ref) { shape.isReference |= 1 << ((fp-thread.Frame(unsafe.Pointer(slot)))/8 - 1) })
	return shape
}

// survey finds what a freeze has to save. The top frame is not a compiled one.
func survey(t *env.Thread, k *continuations) (*stackSurvey, Pinning) {
	if t.Pins > 0 {
		return nil, PinnedByLibrary
	}
	s := beginSurvey(t)
	// Each round has a frame in hand. The frames before it take the words up to end. The next cut is at cutFrom
	// or beyond.
	fp, pc := t.FP, t.PC
	end := s.segments[0].low
	cutFrom := end + segmentWords*8
	for {
		switch {
		case t.IsBarrier(fp, pc):
			return s, endSurvey(t, k, stack.EntryBehind(fp), fp)
		case pc == t.VM.InCompiled:
		case fp.Header().Method == 0:
			return nil, PinnedByUpcall
		case fp.Header().Method == k.entry:
			return s, endSurvey(t, k, fp, stack.FramesEnd(fp))
		}
		if end >= cutFrom {
			s.endSegment(end)
			s.beginSegment(end, fp, pc)
			cutFrom = end + segmentWords*8
		}
		if pc == t.VM.InCompiled {
			f := t.VM.Compiler.FrameAt(fp)
			surveyCompiled(t, f)
			var isCompiled bool
			fp, isCompiled = t.VM.Compiler.Caller(f)
			if isCompiled {
				end = fp
				continue
			}
		} else {
			surveyInterpreted(t, fp, pc)
		}
		end = fp + code.HeaderSlots*8
		fp, pc = fp.Caller(), fp.Header().Next-code.InstrSize
	}
}

func beginSurvey(t *env.Thread) *stackSurvey {
	s := surveyOf(t)
	if s.shapes == nil {
		s.shapes = new([256]frameShape)
	}
	s.segments, s.references = s.segments[:0], s.references[:0]
	s.kept, s.missingTokens = s.kept[:0], s.missingTokens[:0]
	s.outdated = false
	var slots int
	if shape := s.shapeOf(t.FP, t.PC); shape != nil {
		slots = shape.slots
	} else {
		slots = t.TopFrameSlots()
	}
	s.beginSegment(t.FP-thread.Frame(slots)*8, t.FP, t.PC)
	return s
}

// endSurvey is called when the frames have been found to end at the given word.
func endSurvey(t *env.Thread, k *continuations, entry, end thread.Frame) Pinning {
	s := surveyOf(t)
	first := &s.segments[0]
	if end-first.low <= 2*segmentWords*8 {
		s.segments = s.segments[:1]
	}
	s.endSegment(end)
	s.entry, first.locks = entry, t.Held-int(*entry.Slot(stack.EntryHeld))
	if first.locks > 0 && (k.unmounting == nil || !env.Value(*entry.Slot(stack.EntryIsVirtual)).Bool()) {
		return PinnedByMonitor
	}
	return NotPinned
}

func (s *stackSurvey) beginSegment(low, top thread.Frame, pc heap.Meta) {
	s.segments = append(s.segments, segment{})
	part := s.inHand()
	part.low, part.top = low, top
	part.pc = pc
	part.references.from, part.kept.from = len(s.references), len(s.kept)
	s.blobs = s.blobs[:0]
}

func (s *stackSurvey) inHand() *segment { return &s.segments[len(s.segments)-1] }

func (s *stackSurvey) endSegment(end thread.Frame) {
	part := s.inHand()
	part.end = end
	part.references.to, part.kept.to = len(s.references), len(s.kept)
}

func (s *stackSurvey) noteReference(slot *heap.Ref) {
	if *slot != 0 {
		s.references = append(s.references, thread.Frame(unsafe.Pointer(slot)))
	}
}

// keepFrozen has the chunk of the segment in hand keep an object alive.
func keepFrozen(t *env.Thread, object heap.Ref) {
	s := surveyOf(t)
	isObject := func(h env.Handle) bool { return h.Ref() == object }
	if object != 0 && !slices.ContainsFunc(s.kept[s.inHand().kept.from:], isObject) {
		t.KeepAlive(object)
		s.kept = append(s.kept, t.Handle(object))
	}
}

func surveyInterpreted(t *env.Thread, fp thread.Frame, pc heap.Meta) {
	s := surveyOf(t)
	if shape := s.shapeOf(fp, pc); shape != nil {
		for set := shape.isReference; set != 0; set &= set - 1 {
			s.noteReference(fp.Ref(code.SlotOf(bits.TrailingZeros64(set))))
		}
		return
	}
	stack.Frame{FP: fp, PC: pc}.VisitSlots(s.noteReference)
	if c := meta.ClassAt(meta.MethodAt(fp.Header().Method).Class); c.Unloadable {
		keepFrozen(t, c.Mirror)
	}
}

func surveyCompiled(t *env.Thread, f jit.Frame) {
	s := surveyOf(t)
	f.VisitSlots(s.noteReference)
	isKnown := slices.Contains(s.blobs, f.Blob)
	if !isKnown || f.IsInvalid() {
		f.Needs(func(object heap.Ref) { keepFrozen(t, object) })
	}
	if isKnown {
		return
	}
	s.blobs = append(s.blobs, f.Blob)
	token := f.Token()
	if token == 0 {
		s.missingTokens = append(s.missingTokens, missingToken{f.Blob, len(s.kept)})
	}
	t.KeepAlive(token)
	s.kept = append(s.kept, t.Handle(token))
}

// carrier is what a thread keeps once it has run a continuation.
type carrier struct {
	t      *env.Thread
	survey stackSurvey
}

func (c *carrier) ThawAt(barrier thread.Frame) (fp thread.Frame, pc heap.Meta) {
	return thawAt(c.t, barrier)
}

func surveyOf(t *env.Thread) *stackSurvey {
	c, ok := t.Thawer.(*carrier)
	if !ok {
		c = &carrier{t: t}
		t.Thawer = c
	}
	return &c.survey
}
