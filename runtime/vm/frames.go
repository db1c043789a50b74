package vm

import (
	"iter"
	"math/bits"
	"slices"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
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
	scope    *abi.Scope
	compiled jit.Frame
}

func (t *Thread) top() (f Frame) {
	t.moveTo(&f, t.FP, t.PC)
	return f
}

func (t *Thread) moveTo(f *Frame, fp thread.Frame, pc heap.Meta) {
	if f.FP = fp; pc != t.VM.inCompiled {
		f.PC, f.scope, f.compiled = pc, nil, jit.Frame{}
		return
	}
	compiled := t.VM.Compiler.FrameAt(fp)
	f.PC, f.scope, f.compiled = compiled.Scope.PC, compiled.Scope, compiled
}

// Frames walks t's stack from the top, and thaws the frozen frames that it reaches. The caller is t, or has stopped
// the world.
func (t *Thread) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) { t.walk(t.top(), yield) }
}

// ThawedFrames is Frames without those of a mounted continuation that are still in the heap. It changes nothing.
func (t *Thread) ThawedFrames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for f, top := t.top(), t.Top(); f.FP != top && (f.method() == 0 || yield(f)); {
			t.step(&f, false)
		}
	}
}

// FramesFrom walks t's stack from one of its frames.
func (t *Thread) FramesFrom(first Frame) iter.Seq[Frame] {
	return func(yield func(Frame) bool) { t.walk(first, yield) }
}

func (t *Thread) walk(f Frame, yield func(Frame) bool) {
	for top := t.Top(); f.FP != top && (f.method() == 0 || yield(f)); {
		t.stepOut(&f)
	}
}

// stepOut turns f into its caller.
func (t *Thread) stepOut(f *Frame) { t.step(f, true) }

// step is stepOut with a choice of what to do at a return barrier: to thaw, or to go on from the continuation's entry.
func (t *Thread) step(f *Frame, thaws bool) {
	fp, pc := f.FP, t.VM.inCompiled
	callerIsCompiled := false
	if f.scope != nil {
		f.scope = f.scope.Caller
		if f.scope != nil {
			f.PC = f.scope.PC
			return
		}
		fp, callerIsCompiled = t.VM.Compiler.Caller(f.compiled)
	}
	if !callerIsCompiled {
		header := fp.Header()
		fp, pc = fp.Caller(), header.Next
		if header.Method != 0 {
			pc -= code.InstrSize
		}
	}
	if t.isBarrier(fp, pc) {
		if thaws {
			fp, pc = t.thawAt(fp)
		} else {
			fp, pc = entryBehind(fp), 0
		}
	}
	t.moveTo(f, fp, pc)
}

// location spares a stack trace the copy of each frame that Location would make.
func (f *Frame) location() Location {
	if f.scope != nil {
		return Location{f.scope.Method.Meta, f.PC}
	}
	return Location{f.FP.Header().Method, f.PC}
}

func (f Frame) method() heap.Meta { return f.location().method }

// Method returns the frame's method.
func (f Frame) Method() *class.Method { return class.MethodAt(f.method()) }

// Is reports whether the frame's method has any of the traits.
func (f Frame) Is(traits meta.Traits) bool { return meta.MethodAt(f.method()).Traits&traits != 0 }

// IsPlumbing reports whether the frame belongs to reflection or method handles.
func (f Frame) IsPlumbing() bool { return f.Is(meta.Plumbing) }

// HasElidedMonitors reports whether the frame has entered monitors that its thread's lock stack lacks.
func (f Frame) HasElidedMonitors() bool {
	return f.scope != nil && slices.Contains(f.scope.Elided, true)
}

// Args returns the slots of the parameters of a method that is never compiled.
func (f Frame) Args() Args { return Args{f.FP} }

// Location returns where the frame stands.
func (f Frame) Location() Location { return f.location() }

// body returns the code that the frame is running, or nil if the frame holds only arguments.
func (f Frame) body() *code.Body { return f.Location().body() }

// VisitFrame visits the references in one of t's frames. Those of a compiled frame all count as its innermost
// method's.
func (t *Thread) VisitFrame(f Frame, visit gc.RootVisitor) {
	if f.scope != nil {
		if f.scope == f.compiled.Scope {
			f.compiled.VisitRoots(visit, &t.scratch)
		}
		return
	}
	f.visitSlots(visit)
}

// visitSlots visits the references in an interpreter frame.
func (f Frame) visitSlots(visit gc.RootVisitor) {
	if body := f.body(); body != nil {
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

// Location is a place in a method. It is good for as long as the method's class is loaded.
type Location struct{ method, pc heap.Meta }

// Method returns the location's method.
func (l Location) Method() *class.Method { return class.MethodAt(l.method) }

func (l Location) body() *code.Body {
	if body := l.Method().Body.Load(); body != nil && body.Contains(l.pc) {
		return body
	}
	return nil
}

// BCI returns the location's bytecode index.
func (l Location) BCI() int {
	if body := l.body(); body != nil {
		return body.BCI(l.pc)
	}
	return 0
}

// Line returns the location's source line, or -1. It allocates nothing.
func (l Location) Line() int {
	if body := l.body(); body != nil {
		return l.Method().Class.File.Line(&body.Bytecode, body.BCI(l.pc))
	}
	return -1
}

// Line returns the source line of a bytecode index: -2 in a native method, and -1 if it is unknown.
func Line(m *class.Method, bci int) int {
	if m.Flags.Has(classfile.Native) {
		return -2
	}
	bytecode, _ := m.Class.File.Code(m.Member)
	return m.Class.File.Line(&bytecode, bci)
}

// OwnLocations yields t's frames, the hidden ones too, without any virtual thread that it carries. The caller is t,
// or has stopped the world.
func (t *Thread) OwnLocations(yield func(Location) bool) {
	first, carries := t.virtualEntry()
	if !carries {
		first = t.top()
	}
	for f := range t.FramesFrom(first) {
		if !yield(f.Location()) {
			return
		}
	}
}

// Keep keeps the classes of another thread's locations loaded for as long as t's current handles last.
func (t *Thread) Keep(locations []Location) []Location {
	for c := range (Trace{Locations: locations}).unloadableClasses {
		t.Handle(c.Mirror)
	}
	return locations
}

// Callers walks t's stack from the top, without the frames of reflection and method handles.
func (t *Thread) Callers() iter.Seq[*class.Method] {
	return func(yield func(*class.Method) bool) {
		for f := range t.Frames() {
			if t.endsCurrent(&f) || !f.IsPlumbing() && !yield(f.Method()) {
				return
			}
		}
	}
}

// traitsOf finds what stack walks need to know of m.
func traitsOf(m *class.Method) (traits meta.Traits) {
	c := m.Class
	annotated := func(descriptor string) bool { return c.Privileged && c.File.HasAnnotation(m.Attributes, descriptor) }
	if c.Hidden || m.Name == "doYield" && c.Name == continuationClass || annotated("Ljdk/internal/vm/annotation/Hidden;") {
		traits |= meta.Hidden
	}
	if annotated("Ljava/lang/invoke/LambdaForm$Compiled;") || c.Name == "java/lang/reflect/Method" && m.Name == "invoke" {
		traits |= meta.Plumbing
	}
	for s := c; s != nil && (c.Unchecked || c.Loader.IsBoot()); s = s.Super {
		if s.Name == "jdk/internal/reflect/MethodAccessorImpl" {
			traits |= meta.Plumbing
		}
	}
	if annotated("Ljdk/internal/vm/annotation/ReservedStackAccess;") {
		traits |= meta.ReservedStack
	}
	return traits
}
