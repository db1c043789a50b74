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

// sampledWords takes the place of segmentWords while stacks are sampled, since a sample ends at the first frozen frame.
const sampledWords = 4096

func isSampled(t *env.Thread) bool {
	events := t.VM.Events
	return events.CPUSampled.HasSubscribers() || events.WallSampled.HasSubscribers() ||
		events.AllocationSampled.HasSubscribers()
}

// stackSurvey is what a survey finds. A thread reuses one, so that a yield allocates nothing in Go.
type stackSurvey struct {
	entry thread.Frame
	// segments begin with the top one.
	segments []segment
	// references are the addresses of the words that hold one.
	references []thread.Frame
	kept       []env.Handle
	// tokens are those of the code met so far in the segment being surveyed.
	tokens        []*meta.Token
	missingTokens []missingToken
	// outdated is set when frames thaw.
	outdated bool
	// values is a buffer for the Object[]'s elements, and shapes remembers the interpreter frames of the latest yields.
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

func (seg *segment) size() int { return int(seg.end-seg.low) / 8 }

type indexRange struct{ from, to int }

func (r indexRange) length() int { return r.to - r.from }

// missingToken is a token that has no object yet, and the place for that among the kept objects.
type missingToken struct {
	token *meta.Token
	index int
}

// survey finds what a freeze has to save. The top frame is not a compiled one.
func survey(t *env.Thread, linked *linkage) (*stackSurvey, Pinning) {
	if t.Pins > 0 {
		return nil, PinnedByLibrary
	}
	s := beginSurvey(t)
	// Each round takes one frame. The frames before it take the words up to end. The next cut is at cutFrom
	// or beyond.
	fp, pc := t.FP, t.PC
	end := s.segments[0].low
	cutFrom := end + segmentWords*8
	for {
		switch {
		case t.IsBarrier(fp, pc):
			return s, endSurvey(t, linked, stack.EntryBehind(fp), fp)
		case pc == t.VM.InCompiled:
		case fp.Header().Method == 0:
			return nil, PinnedByUpcall
		case fp.Header().Method == linked.entry:
			return s, endSurvey(t, linked, fp, stack.FramesEnd(fp))
		}
		if end >= cutFrom {
			if !isSampled(t) || s.current().low+sampledWords*8 <= end {
				s.endSegment(end)
				s.beginSegment(end, fp, pc)
			}
			cutFrom = end + segmentWords*8
		}
		if pc == t.VM.InCompiled {
			f := t.VM.Compiler.FrameAt(fp)
			surveyCompiled(t, f)
			fp, pc, end = t.CallerOfCompiled(&f)
		} else {
			surveyInterpreted(t, fp, pc)
			end = fp + code.HeaderSlots*8
			fp, pc = stack.CallerOf(fp)
		}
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
func endSurvey(t *env.Thread, linked *linkage, entry, end thread.Frame) Pinning {
	s := surveyOf(t)
	first := &s.segments[0]
	if end-first.low <= 2*segmentWords*8 {
		s.segments = s.segments[:1]
	}
	s.endSegment(end)
	s.entry, first.locks = entry, t.Held-int(*entry.Slot(stack.EntryHeld))
	if first.locks > 0 && (linked.unmounting == nil || !env.Value(*entry.Slot(stack.EntryIsVirtual)).Bool()) {
		return PinnedByMonitor
	}
	return NotPinned
}

func (s *stackSurvey) beginSegment(low, top thread.Frame, pc heap.Meta) {
	s.segments = append(s.segments, segment{})
	seg := s.current()
	seg.low, seg.top = low, top
	seg.pc = pc
	seg.references.from, seg.kept.from = len(s.references), len(s.kept)
	s.tokens = s.tokens[:0]
}

func (s *stackSurvey) current() *segment { return &s.segments[len(s.segments)-1] }

func (s *stackSurvey) endSegment(end thread.Frame) {
	seg := s.current()
	seg.end = end
	seg.references.to, seg.kept.to = len(s.references), len(s.kept)
}

func (s *stackSurvey) noteReference(slot *heap.Ref) {
	if *slot != 0 {
		s.references = append(s.references, thread.Frame(unsafe.Pointer(slot)))
	}
}

// keepFrozen has the chunk of the segment being surveyed keep an object alive.
func keepFrozen(t *env.Thread, object heap.Ref) {
	s := surveyOf(t)
	isObject := func(h env.Handle) bool { return h.Ref() == object }
	if object != 0 && !slices.ContainsFunc(s.kept[s.current().kept.from:], isObject) {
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
	if later := stack.LocationAt(fp, pc).LaterPool(); later != nil && !slices.Contains(s.tokens, &later.Token) {
		keepToken(t, &later.Token)
	}
}

func surveyCompiled(t *env.Thread, f jit.Frame) {
	s := surveyOf(t)
	f.VisitSlots(s.noteReference)
	isKnown := slices.Contains(s.tokens, &f.Token)
	if !isKnown || f.IsInvalid() {
		f.Needs(func(object heap.Ref) { keepFrozen(t, object) })
	}
	if !isKnown {
		keepToken(t, &f.Token)
	}
}

// keepToken has the chunk of the segment being surveyed hold a token that it does not hold yet.
func keepToken(t *env.Thread, token *meta.Token) {
	s := surveyOf(t)
	s.tokens = append(s.tokens, token)
	object := token.Object()
	if object == 0 {
		s.missingTokens = append(s.missingTokens, missingToken{token, len(s.kept)})
	}
	t.KeepAlive(object)
	s.kept = append(s.kept, t.Handle(object))
}
