package stack

import (
	"iter"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit"
	"govm/runtime/thread"
)

// Every walk goes from a frame to its caller by CallerOf or CallerOfCompiled. On those, step builds the frames that
// Java sees: one for each inlined method, and none for a return barrier. A freeze copies whole frames and stops at a
// barrier, so it takes the two plain steps itself.

// TopFrame returns the innermost frame.
func (t *Stack) TopFrame() (f Frame) {
	t.moveTo(&f, t.FP, t.PC)
	return f
}

func (t *Stack) moveTo(f *Frame, fp thread.Frame, pc heap.Meta) {
	f.FP, f.PC = fp, pc
	if pc != t.Code.InCompiled {
		f.Scope, f.Compiled = nil, jit.Frame{}
		return
	}
	compiled := t.Code.Compiler.FrameAt(fp)
	f.Scope, f.Compiled = compiled.Scope, compiled
	f.PC = compiled.Scope.PC
}

// Frames walks t's stack from the top, and thaws the frozen frames that it reaches. The caller is t, or has stopped
// the world.
func (t *Stack) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) { t.walk(t.TopFrame(), yield) }
}

// ThawedFrames is Frames without those of a mounted continuation that are still in the heap. It changes nothing.
func (t *Stack) ThawedFrames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for f, top := t.TopFrame(), t.Top(); f.FP != top && (f.MethodMeta() == 0 || yield(f)); {
			t.step(&f, false)
		}
	}
}

// framesFrom walks t's stack from one of its frames.
func (t *Stack) framesFrom(first Frame) iter.Seq[Frame] {
	return func(yield func(Frame) bool) { t.walk(first, yield) }
}

// OwnLocations yields t's frames, the hidden ones too, without any virtual thread that it carries. The caller is t,
// or has stopped the world.
func (t *Stack) OwnLocations(yield func(Location) bool) {
	first, carries := t.VirtualEntry()
	if !carries {
		first = t.TopFrame()
	}
	for f := range t.framesFrom(first) {
		if !yield(f.Location()) {
			return
		}
	}
}

// Callers walks t's stack from the top, without the frames of reflection and method handles.
func (t *Stack) Callers() iter.Seq[*class.Method] {
	return func(yield func(*class.Method) bool) {
		for f := range t.Frames() {
			if t.endsCurrent(&f) || !f.IsPlumbing() && !yield(f.Method()) {
				return
			}
		}
	}
}

func (t *Stack) walk(f Frame, yield func(Frame) bool) {
	for top := t.Top(); f.FP != top && (f.MethodMeta() == 0 || yield(f)); {
		t.stepOut(&f)
	}
}

// stepOut turns f into its caller.
func (t *Stack) stepOut(f *Frame) { t.step(f, true) }

// step is stepOut with a choice of what to do at a return barrier: to thaw, or to go on from the continuation's entry.
func (t *Stack) step(f *Frame, thaws bool) {
	var fp thread.Frame
	var pc heap.Meta
	switch {
	case f.Scope == nil:
		fp, pc = CallerOf(f.FP)
	case f.Scope.Caller != nil: // the method was inlined
		f.Scope = f.Scope.Caller
		f.PC = f.Scope.PC
		return
	default:
		fp, pc, _ = t.CallerOfCompiled(&f.Compiled)
	}
	if t.IsBarrier(fp, pc) {
		if thaws {
			fp, pc = t.Thawer.ThawAt(fp)
		} else {
			fp, pc = EntryBehind(fp), 0
		}
	}
	t.moveTo(f, fp, pc)
}

// CallerOf steps over a frame that has a header. Like CallerOfCompiled, it may arrive at a return barrier.
func CallerOf(fp thread.Frame) (caller thread.Frame, pc heap.Meta) {
	header := fp.Header()
	if header.Method == 0 { // an upcall's entry has the PC as it was
		return fp.Caller(), header.Next
	}
	return fp.Caller(), header.Next - code.InstrSize
}

// CallerOfCompiled steps over a compiled frame with all that it has inlined. It also returns where the frame's words
// end, with the header that an interpreted caller gave it.
func (t *Stack) CallerOfCompiled(f *jit.Frame) (caller thread.Frame, pc heap.Meta, end thread.Frame) {
	fp, isCompiled := t.Code.Compiler.Caller(*f)
	if isCompiled {
		return fp, t.Code.InCompiled, fp
	}
	caller, pc = CallerOf(fp)
	return caller, pc, fp + code.HeaderSlots*8
}
