package amd64

import (
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// The arguments of abi.StubMove.
const source, target, count = SI, CX, R9

func (w *stubWriter) pieceSize() int { return w.loopSize() }

// move is abi.StubMove.
func (w *stubWriter) move() {
	long := w.NewLabel()
	w.WithConstant(Cmp, Quad, R(count), int64(w.pieceSize()))
	w.JumpIf(Above, long)
	for size := w.pieceSize() / 2; size >= 1; size /= 2 {
		shorter := w.NewLabel()
		w.WithConstant(Cmp, Long, R(count), int64(size))
		w.JumpIf(Below, shorter)
		w.moveEnds(size)
		w.Ret()
		w.Bind(shorter)
	}
	w.Ret()
	w.Bind(long)
	w.moveLong()
}

// moveEnds copies a range of one to two pieces as its first piece and its last, both read before either is written.
func (w *stubWriter) moveEnds(size int) {
	first := func(r Reg) Operand { return At(r, 0) }
	last := func(r Reg) Operand { return Indexed(r, count, 1, -size) }
	if size >= 16 {
		w.Packed(LoadVector, size, X0, None, first(source))
		w.Packed(LoadVector, size, X0+1, None, last(source))
		w.Packed(StoreVector, size, X0, None, first(target))
		w.Packed(StoreVector, size, X0+1, None, last(target))
		if size > 16 {
			w.ZeroUpper()
		}
		return
	}
	load, store := Load, Store
	if size == 1 {
		load, store = LoadByte, StoreByte
	}
	w.Op(load, Size(size), AX, first(source))
	w.Op(load, Size(size), DX, last(source))
	w.Op(store, Size(size), AX, first(target))
	w.Op(store, Size(size), DX, last(target))
}

// moveLong goes piece by piece in the safe direction, with the two ends saved for last. The pieces between them are
// aligned in the target.
func (w *stubWriter) moveLong() {
	const offset, step = AX, DX
	size := w.pieceSize()
	piece, chosen := w.NewLabel(), w.NewLabel()
	w.WithConstant(Sub, Quad, R(count), int64(size))
	w.Packed(LoadVector, size, X0, None, At(source, 0))
	w.Packed(LoadVector, size, X0+1, None, Indexed(source, count, 1, 0))
	w.Op(Lea, Quad, offset, At(target, size))
	w.Constant(step, int64(size))
	w.Op(Cmp, Quad, target, R(source))
	w.JumpIf(BelowOrEqual, chosen)
	w.Op(Lea, Quad, offset, Indexed(target, count, 1, -1))
	w.Constant(step, -int64(size))
	w.Bind(chosen)
	w.WithConstant(And, Quad, R(offset), -int64(size))
	w.Op(Sub, Quad, offset, R(target))
	ends := w.NewLabel()
	w.Op(Cmp, Quad, offset, R(count))
	w.JumpIf(AboveOrEqual, ends)
	w.Bind(piece)
	w.Packed(LoadVector, size, X0+2, None, Indexed(source, offset, 1, 0))
	w.Packed(StoreVector, size, X0+2, None, Indexed(target, offset, 1, 0))
	w.Op(Add, Quad, offset, R(step))
	w.Op(Cmp, Quad, offset, R(count))
	w.JumpIf(Below, piece)
	w.Bind(ends)
	w.Packed(StoreVector, size, X0, None, At(target, 0))
	w.Packed(StoreVector, size, X0+1, None, Indexed(target, count, 1, 0))
	w.ZeroUpper()
	w.Ret()
}
