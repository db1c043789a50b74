package amd64

import (
	"govm/gc/heap"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// These stubs serve the short Latin-1 strings, for which the way to Go's faster loops costs more than it saves.
const shortString = 48

func byteOf(array, index Reg) Operand { return Indexed(array, index, 1, heap.ArrayBase) }

// declineUnlessShort checks that the range from an index, or 0, up to end is short and within the array.
func (w *stubWriter) declineUnlessShort(array, from, end Reg) {
	w.declineIfNull(array)
	w.Op(Load, Long, end, R(end))
	w.Op(Cmp, Long, end, field(array, heap.LengthOffset))
	w.JumpIf(Above, w.interpret)
	if w.Op(Load, Long, DX, R(end)); from != None {
		w.Op(Load, Long, from, R(from))
		w.Op(Sub, Quad, DX, R(from))
	}
	w.WithConstant(Cmp, Quad, R(DX), shortString)
	w.JumpIf(Above, w.interpret)
}

// eachIndex writes a loop over the indexes from that in a register up to end, which falls through when it is done.
func (w *stubWriter) eachIndex(index, end Reg, body func()) {
	test := w.NewLabel()
	w.Jump(test)
	round := w.Here()
	body()
	w.WithConstant(Add, Long, R(index), 1)
	w.Bind(test)
	w.Op(Cmp, Long, index, R(end))
	w.JumpIf(Less, round)
}

// hashBytes is hashCode(byte[] value).
func (w *stubWriter) hashBytes() {
	w.declineIfNull(SI)
	w.Op(Load, Long, BX, field(SI, heap.LengthOffset))
	w.declineUnlessShort(SI, None, BX)
	w.Op(Lea, Quad, SI, field(SI, 0))
	w.Constant(AX, 0)
	w.Constant(CX, 0)
	w.eachIndex(CX, BX, func() {
		w.Op(ZeroByte, Long, DX, byteOf(SI, CX))
		w.Op(Sub, Long, DX, R(AX))
		w.Shift(Shl, Long, AX, 5)
		w.Op(Add, Long, AX, R(DX))
	})
	w.Ret()
}

// compareBytes is compareTo(byte[] value, byte[] other, int length, int otherLength).
func (w *stubWriter) compareBytes() {
	differ := w.NewLabel()
	w.Op(Load, Long, BX, R(CX))
	w.Op(Cmp, Long, BX, R(R8))
	w.MoveIf(Greater, Long, BX, R(R8))
	w.declineUnlessShort(SI, None, BX)
	w.declineUnlessShort(DI, None, BX)
	w.Op(Lea, Quad, SI, field(SI, 0))
	w.Op(Lea, Quad, DI, field(DI, 0))
	w.Constant(BP, 0)
	w.eachIndex(BP, BX, func() {
		w.Op(ZeroByte, Long, AX, byteOf(SI, BP))
		w.Op(ZeroByte, Long, DX, byteOf(DI, BP))
		w.Op(Sub, Long, AX, R(DX))
		w.JumpIf(NotEqual, differ)
	})
	w.Op(Load, Long, AX, R(CX))
	w.Op(Sub, Long, AX, R(R8))
	w.Bind(differ)
	w.Ret()
}

// indexOfByte is indexOfChar(byte[] value, int char, int from, int end). It looks at the start of a long range too.
func (w *stubWriter) indexOfByte() {
	found := w.NewLabel()
	w.Op(Lea, Long, BX, At(CX, shortString))
	w.Op(Cmp, Long, BX, R(R8))
	w.MoveIf(Greater, Long, BX, R(R8))
	w.declineUnlessShort(SI, CX, BX)
	w.Op(Lea, Quad, R11, field(SI, 0))
	w.eachIndex(CX, BX, func() {
		w.Op(ZeroByte, Long, DX, byteOf(R11, CX))
		w.Op(Cmp, Long, DX, R(DI))
		w.JumpIf(Equal, found)
	})
	w.Op(Cmp, Long, CX, R(R8))
	w.JumpIf(Less, w.interpret) // from where this has got to
	w.Constant(CX, -1)
	w.Bind(found)
	w.Op(Load, Long, AX, R(CX))
	w.Ret()
}

// hasNegatives is hasNegatives(byte[] bytes, int from, int count).
func (w *stubWriter) hasNegatives() {
	w.Op(Lea, Long, BX, Indexed(DI, CX, 1, 0))
	w.declineUnlessShort(SI, DI, BX)
	w.Op(Lea, Quad, SI, field(SI, 0))
	w.Constant(AX, 0)
	w.eachIndex(DI, BX, func() { w.Op(Or-1, Byte, AX, byteOf(SI, DI)) })
	w.Shift(Shr, Long, AX, 7)
	w.Ret()
}

// bytesEqual compares two byte arrays. It reads whole words, since the padding after an array's end is zero.
func (w *stubWriter) bytesEqual() {
	w.declineIfNull(SI)
	w.declineIfNull(DI)
	done := w.NewLabel()
	w.Constant(AX, 0)
	w.Op(Load, Long, CX, field(SI, heap.LengthOffset))
	w.Op(Cmp, Long, CX, field(DI, heap.LengthOffset))
	w.JumpIf(NotEqual, done)
	next := w.Here()
	w.Op(Test, Long, CX, R(CX))
	w.Set(LessOrEqual, AX)
	w.JumpIf(LessOrEqual, done)
	w.Op(Load, Quad, DX, field(SI, heap.ArrayBase))
	w.Op(Cmp, Quad, DX, field(DI, heap.ArrayBase))
	w.JumpIf(NotEqual, done)
	w.WithConstant(Add, Long, R(SI), 1)
	w.WithConstant(Add, Long, R(DI), 1)
	w.WithConstant(Sub, Long, R(CX), 8)
	w.Jump(next)
	w.Bind(done)
	w.Ret()
}

func (w *stubWriter) countPositives() {
	found := w.NewLabel()
	w.Op(Lea, Long, BX, Indexed(DI, CX, 1, 0))
	w.declineUnlessShort(SI, DI, BX)
	w.Op(Lea, Quad, SI, field(SI, 0))
	w.Op(Load, Long, AX, R(DI))
	w.eachIndex(AX, BX, func() {
		w.Op(ZeroByte, Long, DX, byteOf(SI, AX))
		w.WithConstant(Cmp, Long, R(DX), 0x80)
		w.JumpIf(AboveOrEqual, found)
	})
	w.Bind(found)
	w.Op(Sub, Long, AX, R(DI))
	w.Ret()
}
