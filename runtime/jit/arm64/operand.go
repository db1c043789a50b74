package arm64

import (
	"govm/gc/heap"
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
)

// An operand of package masm may have a base, a scaled index and any offset, or be any constant. This file makes in
// spare registers what an instruction has no room for. Nothing here changes the flags.

func zeroExtend(size Size, k int64) int64 {
	unused := 64 - size.Bits()
	return int64(uint64(k) << unused >> unused)
}

func signExtend(size Size, k int64) int64 {
	unused := 64 - size.Bits()
	return k << unused >> unused
}

// inRegister returns the register of an operand, or else loads that into spare. For a general one, zero is ZR.
func (a *assembler) inRegister(size Size, o masm.Operand, spare Reg) Reg {
	switch {
	case o.Kind == masm.Register:
		return reg(o.Reg)
	case o.Kind == masm.Constant && zeroExtend(size, o.Value) == 0 && !spare.IsVector():
		return ZR
	}
	a.load(size, spare, o)
	return spare
}

// apply is a64's Op for a second operand of any kind. It may change scratch2.
func (a *assembler) apply(op Opcode, size Size, out, x Reg, y masm.Operand) {
	if y.Kind != masm.Constant || !a.x.TryImmediate(op, size, out, x, y.Value) {
		a.x.Op(op, size, out, x, a.inRegister(size, y, scratch2))
	}
}

// addConstant may change scratch2, but only if out is x.
func (a *assembler) addConstant(size Size, out, x Reg, k int64) {
	const low = 1 << 12
	k = signExtend(size, k)
	switch {
	case a.x.TryImmediate(Add, size, out, x, k):
	case a.x.TryImmediate(Add, size, out, x, k-k%low):
		a.x.Immediate(Add, size, out, out, k%low)
	case out != x:
		a.x.Constant(size, out, k)
		a.x.Op(Add, size, out, x, out)
	default:
		a.x.Constant(size, scratch2, k)
		a.x.Op(Add, size, out, x, scratch2)
	}
}

// sum is the address base + index<<shift + offset. The index may be None.
type sum struct {
	base, index Reg
	shift       int
	offset      int64
}

// sumOf counts a place below the heap from the nearest register. It uses spare for an operand without a base.
func (a *assembler) sumOf(o masm.Operand, spare Reg) sum {
	s := sum{reg(o.Reg), reg(o.Index), Size(o.Scale).Log2(), o.Value}
	switch {
	case s.base == None:
		a.x.Constant(Double, spare, s.offset)
		s.base, s.offset = spare, 0
	case s.base == heapReg && s.offset < -heap.MetaBelow/2:
		s.base, s.offset = metaReg, s.offset+heap.MetaBelow
	case s.base == heapReg && s.offset < -heap.CardsBelow/2:
		s.base, s.offset = cardsReg, s.offset+heap.CardsBelow
	}
	return s
}

// place returns an operand's memory as an access of the size can name it. It may change spare and objectReg.
func (a *assembler) place(size Size, o masm.Operand, spare Reg) Address {
	s := a.sumOf(o, spare)
	if !FitsOffset(size, s.offset) {
		a.addConstant(Double, spare, s.base, s.offset)
		s.base, s.offset = spare, 0
	}
	switch {
	case s.index == None:
		return At(s.base, s.offset)
	case s.offset == 0 && FitsShift(size, s.shift):
		return Indexed(s.base, s.index, s.shift)
	case s.base == heapReg || s.base == metaReg:
		a.findObject(s)
		return At(objectReg, s.offset)
	}
	a.x.Shifted(Add, Double, spare, s.base, s.index, LSL, s.shift)
	return At(spare, s.offset)
}

// objectAddress is what objectReg has: a sum without an offset, as it was at an instruction.
type objectAddress struct {
	sum
	at int
}

// findObject puts a sum without its offset in objectReg. Often that is still there from the object's last field.
func (a *assembler) findObject(s sum) {
	s.offset = 0
	if a.object.sum != s || !a.x.Keeps(a.object.at, s.index) {
		a.x.Shifted(Add, Double, objectReg, s.base, s.index, LSL, s.shift)
	}
	a.object = objectAddress{s, a.Size() - InstrSize}
}

// address computes an operand's address into out, which may be one of its registers. It may change scratch2.
func (a *assembler) address(size Size, out Reg, o masm.Operand) {
	s := a.sumOf(o, scratch2)
	if s.index != None {
		a.x.Shifted(Add, size, out, s.base, s.index, LSL, s.shift)
		s.base = out
	}
	if s.offset != 0 || s.index == None {
		a.addConstant(size, out, s.base, s.offset)
	}
}
