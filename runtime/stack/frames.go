package stack

import (
	"iter"
	"math/bits"
	"slices"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Frame is a method's activation. One compiled frame may stand for several.
type Frame struct {
	FP thread.Frame
	PC heap.Meta
	// scope is set for a method in a compiled frame.
	Scope    *abi.Scope
	Compiled jit.Frame
}

func (t *Stack) TopFrame() (f Frame) {
	t.moveTo(&f, t.FP, t.PC)
	return f
}

func (t *Stack) moveTo(f *Frame, fp thread.Frame, pc heap.Meta) {
	if f.FP = fp; pc != t.Code.InCompiled {
		f.PC, f.Scope, f.Compiled = pc, nil, jit.Frame{}
		return
	}
	compiled := t.Code.Compiler.FrameAt(fp)
	f.PC, f.Scope, f.Compiled = compiled.Scope.PC, compiled.Scope, compiled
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

// FramesFrom walks t's stack from one of its frames.
func (t *Stack) FramesFrom(first Frame) iter.Seq[Frame] {
	return func(yield func(Frame) bool) { t.walk(first, yield) }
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
	fp, pc := f.FP, t.Code.InCompiled
	callerIsCompiled := false
	if f.Scope != nil {
		f.Scope = f.Scope.Caller
		if f.Scope != nil {
			f.PC = f.Scope.PC
			return
		}
		fp, callerIsCompiled = t.Code.Compiler.Caller(f.Compiled)
	}
	if !callerIsCompiled {
		header := fp.Header()
		fp, pc = fp.Caller(), header.Next
		if header.Method != 0 {
			pc -= code.InstrSize
		}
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

// LocationInPlace spares a stack trace the copy of each frame that Location would make.
func (f *Frame) LocationInPlace() Location {
	if f.Scope != nil {
		return Location{f.Scope.Method.Meta, f.PC}
	}
	return Location{f.FP.Header().Method, f.PC}
}

func (f Frame) MethodMeta() heap.Meta { return f.LocationInPlace().method }

// Method returns the frame's method.
func (f Frame) Method() *class.Method { return class.MethodAt(f.MethodMeta()) }

// Is reports whether the frame's method has any of the traits.
func (f Frame) Is(traits meta.Traits) bool { return meta.MethodAt(f.MethodMeta()).Traits&traits != 0 }

// IsPlumbing reports whether the frame belongs to reflection or method handles.
func (f Frame) IsPlumbing() bool { return f.Is(meta.Plumbing) }

// HasElidedMonitors reports whether the frame has entered monitors that its thread's lock stack lacks.
func (f Frame) HasElidedMonitors() bool {
	return f.Scope != nil && slices.Contains(f.Scope.Elided, true)
}

// Body returns the code that the frame is running, or nil if the frame holds only arguments.
func (f Frame) Body() *code.Body { return f.Location().body() }

// VisitFrame visits the references in one of t's frames. Those of a compiled frame all count as its innermost
// method's.
func (t *Stack) VisitFrame(f Frame, visit gc.RootVisitor) {
	if f.Scope != nil {
		if f.Scope == f.Compiled.Scope {
			f.Compiled.VisitRoots(visit, &t.Scratch)
		}
		return
	}
	f.VisitSlots(visit)
}

// VisitSlots visits the references in an interpreter frame.
func (f Frame) VisitSlots(visit gc.RootVisitor) {
	if body := f.Body(); body != nil {
		for word, refs := range body.References(f.PC) {
			for ; refs != 0; refs &= refs - 1 {
				visit(f.FP.Ref(code.SlotOf(64*word + bits.TrailingZeros64(refs))))
			}
		}
		return
	}
	index := 0
	for isRef := range code.ArgumentKinds(f.Method().Member) {
		if isRef {
			visit(f.FP.Ref(code.SlotOf(index)))
		}
		index++
	}
}

// OwnLocations yields t's frames, the hidden ones too, without any virtual thread that it carries. The caller is t,
// or has stopped the world.
func (t *Stack) OwnLocations(yield func(Location) bool) {
	first, carries := t.VirtualEntry()
	if !carries {
		first = t.TopFrame()
	}
	for f := range t.FramesFrom(first) {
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

// TopFrameSlots returns the size of the top frame.
func (t *Stack) TopFrameSlots() int {
	if t.FP == t.Top() {
		return 0
	}
	if t.PC == t.Code.InCompiled {
		return abi.SavedSlots
	}
	return t.TopFrame().Slots()
}

// Slots returns the size of an interpreter frame.
func (f Frame) Slots() int {
	if body := f.Body(); body != nil {
		return body.Slots
	}
	return f.Method().Args()
}

// PopFrame drops the top frame, and leaves the thread in the middle of the call that pushed it.
func (t *Stack) PopFrame() {
	t.FP, t.PC = t.FP.Caller(), t.FP.Header().Next-code.InstrSize
	t.ThawTop()
}

// MayUseReserve reports whether a frame past the stack's limit may run, so that a lock's internals are not left
// half done (JEP 270).
func (t *Stack) MayUseReserve(frame thread.Frame) bool {
	const nearby = 16
	depth := 0
	for f := range t.Frames() {
		if f.Is(meta.ReservedStack) {
			return t.InReserve(frame)
		}
		if depth++; depth == nearby {
			break
		}
	}
	return false
}

func (t *Stack) VisitStack(visit gc.RootVisitor) {
	for i := range t.Held {
		visit(&t.Locks[i].Object)
	}
	for f := range t.ThawedFrames() {
		t.VisitFrame(f, visit)
		// A running method keeps its class loaded. The record's own slot is updated as a class root.
		if c := f.Location().ClassRecord(); c.Unloadable {
			t.Scratch = c.Mirror
			visit(&t.Scratch)
		}
	}
}
