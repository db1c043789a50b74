package verify

import (
	"fmt"

	"govm/runtime/classfile"
)

// maxKeptSlots bounds the memory for one method's frames, at 256 MiB. The JDK's largest need is under 1 MiB.
const maxKeptSlots = 1 << 25

const badOperand = "Bad type on operand stack"

// frame is the types at one point of a method. Locals past the end of the slice are top.
// A long or double is usable only while both its slots are intact, so a store need not look at its neighbours.
type frame struct {
	locals, stack []vtype
	thisUninit    bool   // a constructor has yet to call another
	calls         []call // the subroutines that have been entered, outermost first
}

func (f *frame) local(index int) vtype {
	if index < len(f.locals) {
		return f.locals[index]
	}
	return top
}

// load makes a copy of f the current frame.
func (v *verifier) load(f *frame) {
	v.locals, v.stack = append(v.locals[:0], f.locals...), append(v.stack[:0], f.stack...)
	v.thisUninit, v.calls = f.thisUninit, f.calls
	v.localsVersion++
}

// keep copies slots to memory that lasts for the method.
func (v *verifier) keep(slots []vtype) []vtype {
	v.spend(len(slots))
	if len(slots) > cap(v.arena)-len(v.arena) {
		v.arena = make([]vtype, 0, max(len(slots), 4096))
	}
	start := len(v.arena)
	v.arena = append(v.arena, slots...)
	return v.arena[start:len(v.arena):len(v.arena)]
}

func (v *verifier) spend(slots int) {
	v.spent += slots
	if v.spent > maxKeptSlots {
		v.rejectf("Method is too complex to verify: its frames hold more than %d types", maxKeptSlots)
	}
}

// push pushes a value, in two slots if need be. The caller of step checks for overflow.
func (v *verifier) push(t vtype) { v.stack = appendSlots(v.stack, t) }

func (v *verifier) popSlot() vtype {
	last := len(v.stack) - 1
	if last < 0 {
		v.rejectUnderflow()
	}
	t := v.stack[last]
	v.stack = v.stack[:last]
	return t
}

func (v *verifier) rejectUnderflow() {
	v.reject(v.badStackSize("Attempt to pop empty stack."),
		"Operand stack underflow", "Unable to pop operand off an empty stack")
}

// rejectOperand refuses the slot that was popped last.
func (v *verifier) rejectOperand(found vtype, wanted, inferred string) {
	v.reject(v.notAssignable(v.popped(found), wanted), badOperand, inferred)
}

// popSlotAs pops one slot. The complaint is inference's for an object of the wrong class.
func (v *verifier) popSlotAs(wanted vtype, complaint string) vtype {
	t := v.popSlot()
	if t != wanted && !v.subtype(t, wanted) {
		if !t.isObject() || !wanted.isObject() {
			complaint = expecting(wanted)
		}
		v.rejectOperand(t, v.typeName(wanted), complaint)
	}
	return t
}

func (v *verifier) pop(wanted vtype, complaint string) vtype {
	if n := len(v.stack); wanted.isWide() && n > 0 && v.stack[n-1] != wanted.high() && !v.inferring {
		// If the lower slot is wrong or missing too, HotSpot's complaint is of that.
		v.popSlot()
		v.popSlotAs(wanted, "")
		v.stack = v.stack[:n]
	}
	return v.popBySlot(wanted, complaint)
}

// popBySlot is pop for a complaint of the first slot that is wrong.
func (v *verifier) popBySlot(wanted vtype, complaint string) vtype {
	if wanted.isWide() {
		v.popSlotAs(wanted.high(), "")
	}
	return v.popSlotAs(wanted, complaint)
}

// popReference pops a reference, which may be uninitialised.
func (v *verifier) popReference() vtype {
	t := v.popSlot()
	if !t.isObject() && !t.isUninit() {
		v.rejectOperand(t, anyReference, expecting(object))
	}
	return t
}

func expecting(t vtype) string { return "Expecting to find " + noun(t) + " on stack" }

func noun(t vtype) string {
	switch t {
	case integer:
		return "integer"
	case float:
		return "float"
	case long, longHigh:
		return "long"
	case double, doubleHigh:
		return "double"
	}
	return "object/array"
}

// read returns the type of a local, which must be the wanted one; object stands for any reference.
func (v *verifier) read(index int, wanted vtype) vtype {
	t := v.local(index)
	fits := t == wanted
	switch {
	case wanted == object:
		fits = t.isObject() || t.isUninit()
	case wanted.isWide():
		fits = fits && v.local(index+1) == wanted.high()
		v.touch(index + 1)
	}
	if !fits {
		v.rejectRead(index, wanted)
	}
	v.touch(index)
	return t
}

func (v *verifier) rejectRead(index int, wanted vtype) {
	const badType = "Bad local variable type"
	why := v.notAssignable(v.inLocal(index), v.typeName(wanted))
	if wanted == object {
		why = v.notAssignable(v.inLocal(index), anyReference)
	}
	switch wide := wanted.isWide(); {
	case wide && index+1 >= len(v.locals):
		v.reject(v.badLocalIndex(index), "get long/double overflows locals",
			fmt.Sprintf("Accessing value from uninitialized register pair %d/%d", index, index+1))
	case wide:
		v.reject(why, badType, fmt.Sprintf("Register pair %d/%d contains wrong type", index, index+1))
	case index >= v.code.MaxLocals:
		v.rejectLocalIndex(index)
	case index >= len(v.locals):
		v.reject(why, badType, fmt.Sprintf("Accessing value from uninitialized register %d", index))
	case wanted == object && v.locals[index].kind() == returnAddress:
		v.rejectf("Cannot load return address from register %d", index)
	}
	v.reject(why, badType, fmt.Sprintf("Register %d contains wrong type", index))
}

func (v *verifier) rejectLocalIndex(index int) {
	const overflow = "Local variable table overflow"
	v.reject(v.badLocalIndex(index), overflow, overflow)
}

func (v *verifier) write(index int, t vtype) {
	if index >= v.code.MaxLocals || t.isWide() && index+1 == v.code.MaxLocals {
		v.rejectLocalIndex(index)
	}
	for len(v.locals) <= index {
		v.locals = append(v.locals, top)
	}
	if v.locals[index] != t {
		v.locals[index] = t
		v.localsVersion++
	}
	v.touch(index)
	if t.isWide() {
		v.write(index+1, t.high())
	}
}

// replace changes every slot of one type to another.
func (v *verifier) replace(from, to vtype) {
	for i, t := range v.locals {
		if t == from {
			v.write(i, to)
		}
	}
	for i, t := range v.stack {
		if t == from {
			v.stack[i] = to
		}
	}
}

// shuffle performs pop, dup or swap, none of which may split a long or double.
func (v *verifier) shuffle(op classfile.Op) {
	pops, pushes := op.Stack()
	var slots [4]vtype
	// The slots form one or two groups: those that move, and those that they move past.
	group := len(pops)
	switch op {
	case classfile.DupX1, classfile.DupX2, classfile.Swap:
		group = 1
	case classfile.Dup2X1, classfile.Dup2X2:
		group = 2
	}
	for left := len(pops); left > 0; left, group = left-group, left-group {
		v.popGroup(op, slots[left-group:left])
	}
	for i := range len(pushes) {
		v.stack = append(v.stack, slots[pushes[i]-'0'])
	}
}

func (v *verifier) popGroup(op classfile.Op, group []vtype) {
	const complaint = "Attempt to split long or double on the stack"
	isSingle := func(t vtype) bool { return t != top && !t.isWide() && !t.isHigh() }
	last := v.popSlot()
	group[len(group)-1] = last
	if len(group) == 1 {
		if !isSingle(last) {
			v.rejectOperand(last, anyOneSlot, complaint)
		}
		return
	}
	if last == top || last.isWide() {
		v.reject(v.invalid(v.popped(last)), badOperand+" in "+op.String(), complaint)
	}
	first := v.popSlot()
	group[0] = first
	switch {
	case isSingle(last) && !isSingle(first):
		v.rejectOperand(first, anyOneSlot, complaint)
	case last.isHigh() && (!first.isWide() || first.high() != last):
		v.rejectOperand(first, anyTwoSlots, complaint)
	}
}
