package stack

import (
	"math/bits"

	"govm/gc"
	"govm/runtime/code"
)

// VisitStack visits the references in t's frames and locks, and the classes of its running methods.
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
