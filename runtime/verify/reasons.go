package verify

import (
	"fmt"
	"slices"
	"strings"

	"govm/runtime/classfile"
)

// A reason is what the type checker's VerifyError says beyond its first line. Reasons are made only once a check has
// failed, from the state that the check left behind, so good code pays nothing for them.
type reason struct {
	bci               int
	text              string
	current, declared *declaredFrame // the frames to show, if any
}

// suspect is a type that a reason names, with where it comes from.
type suspect struct {
	text  string
	frame *declaredFrame
}

// What some instructions ask for is no single type.
const (
	anyReference = "reference type"
	anyOneSlot   = "category1 type"
	anyTwoSlots  = "category2 type"
)

func (v *verifier) because(text string) reason { return reason{bci: v.bci, text: text} }

func (v *verifier) badBytecode() reason { return v.because("Error exists in the bytecode") }
func (v *verifier) missingFrame() reason {
	return v.because("Expected stackmap frame at this location.")
}

func (v *verifier) badLocalIndex(index int) reason {
	return v.because(fmt.Sprintf("Local index %d is invalid", index))
}

func (v *verifier) badPoolIndex(index uint16) reason {
	return v.because(fmt.Sprintf("Constant pool index %d is invalid", index))
}

func (v *verifier) badStackSize(text string) reason {
	return reason{bci: v.bci, text: text, current: v.shownFrame()}
}

func badFrame(f *declaredFrame) reason {
	return reason{text: "Invalid stackmap specification.", current: f}
}

func (v *verifier) invalid(found suspect) reason {
	return reason{bci: v.bci, text: "Invalid type: " + found.text, current: found.frame}
}

func (v *verifier) notAssignable(found suspect, wanted string) reason {
	return reason{bci: v.bci, text: "Type " + found.text + " is not assignable to " + wanted, current: found.frame}
}

// popped describes the slot that was popped last.
func (v *verifier) popped(t vtype) suspect {
	return suspect{v.inSlot(t, "current frame, stack", len(v.stack)), v.shownFrame()}
}

func (v *verifier) inLocal(index int) suspect {
	shown := v.shownFrame()
	return suspect{v.inSlot(shown.local(index), "current frame, locals", index), shown}
}

func (v *verifier) inPool(t vtype, index uint16) suspect {
	return suspect{text: fmt.Sprintf("%s (constant pool %d)", v.typeName(t), index)}
}

func (v *verifier) inSlot(t vtype, place string, index int) string {
	return fmt.Sprintf("%s (%s[%d])", v.typeName(t), place, index)
}

// shownFrame is the current frame with the stack as deep as the instruction found it. Popping leaves the slots in
// the slice's memory.
func (v *verifier) shownFrame() *declaredFrame {
	shown := &declaredFrame{v.bci, v.frame}
	shown.locals = withoutHalves(v.locals)
	if !v.inferring {
		shown.stack = v.stack[:v.depth]
	}
	return shown
}

// withoutHalves returns the locals with top for what a store has left of a long or double.
func withoutHalves(locals []vtype) []vtype {
	whole := slices.Clone(locals)
	for i := 0; i < len(whole); i++ {
		switch t := whole[i]; {
		case t.isWide() && i+1 < len(whole) && whole[i+1] == t.high():
			i++
		case t.isWide() || t.isHigh():
			whole[i] = top
		}
	}
	return whole
}

// mismatch explains why control cannot pass to a declared frame with the current locals and the given stack.
func (v *verifier) mismatch(stack []vtype, to *declaredFrame) reason {
	why := reason{bci: to.bci, current: v.shownFrame(), declared: to}
	if len(stack) != len(to.stack) {
		why.bci, why.text = v.bci, "Current frame's stack size doesn't match stackmap."
	} else {
		why.text = v.firstDifference(&frame{locals: why.current.locals, stack: stack}, &to.frame)
	}
	return why
}

func (v *verifier) firstDifference(from, to *frame) string {
	differ := func(found, wanted vtype, place string, index int) string {
		return v.notAssignable(suspect{text: v.inSlot(found, "current frame, "+place, index)},
			v.inSlot(wanted, "stack map, "+place, index)).text
	}
	for i, t := range to.locals {
		if !v.assignable(from.local(i), t) {
			return differ(from.local(i), t, "locals", i)
		}
	}
	for i, t := range to.stack {
		if !v.assignable(from.stack[i], t) {
			return differ(from.stack[i], t, "stack", i)
		}
	}
	return "Current frame's flags are not assignable to stack map frame's."
}

var kindNames = [short + 1]string{
	top: "top", integer: "integer", float: "float", double: "double", long: "long", null: "null",
	uninitThis: "uninitializedThis", doubleHigh: "double_2nd", longHigh: "long_2nd",
}

// typeName names the types that the type checker knows.
func (v *verifier) typeName(t vtype) string {
	switch {
	case t.isArray():
		return "'" + strings.Repeat("[", t.dimensions()) + v.elementDescriptor(t) + "'"
	case t.kind() == class:
		return "'" + v.className(t) + "'"
	case t.kind() == uninit:
		return fmt.Sprint("uninitialized ", t.index())
	}
	return kindNames[t.kind()]
}

func (v *verifier) elementDescriptor(array vtype) string {
	if array.kind() == class {
		return "L" + v.className(array) + ";"
	}
	return string(rune(slices.Index(letterTypes[:], array.kind())))
}

func (v *verifier) className(t vtype) string {
	if t.index() == hiddenSelf.index() {
		return v.file.Name
	}
	return v.names[t.index()]
}

func (v *verifier) opcodeName(bci int) string {
	if bci >= len(v.code.Bytes) {
		return "<invalid>"
	}
	if name := classfile.Op(v.code.Bytes[bci]).String(); name != "" {
		return name
	}
	return "<illegal>"
}
