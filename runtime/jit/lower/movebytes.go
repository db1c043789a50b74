package lower

import (
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/ssa"
)

// This is abi.StubMove. It copies in pieces whose size is a power of two, and which may overlap, so no byte is left
// over. A piece is never smaller than an element, and never begins within one.

// moveArguments returns the registers of the two addresses, and of the count of bytes.
func (w *stubWriter) moveArguments() (source, target, count Reg) {
	return w.Params[0], w.Params[2], w.Params[4]
}

func (w *stubWriter) moveBytes() {
	_, _, count := w.moveArguments()
	long := w.NewLabel()
	w.JumpIf(Compare(Int64, R(count), ssa.Above, Const(int64(w.CopySize))), long)
	for size := w.CopySize / 2; size >= 1; size /= 2 {
		shorter := w.NewLabel()
		w.JumpIf(Compare(Int32, R(count), ssa.Below, Const(int64(size))), shorter)
		w.moveEnds(Size(size))
		w.Return()
		w.Bind(shorter)
	}
	w.Return()
	w.Bind(long)
	w.moveLong()
}

// moveEnds copies a range of one to two pieces as its first piece and its last, both read before either is written.
func (w *stubWriter) moveEnds(size Size) {
	source, target, count := w.moveArguments()
	first, last := R(w.Result), R(w.Temp)
	if size > Int64 {
		first, last = R(w.vector(0)), R(w.vector(1))
	}
	w.Move(size, first, At(source, 0))
	w.Move(size, last, Indexed(source, count, 1, -int(size)))
	w.Move(size, At(target, 0), first)
	w.Move(size, Indexed(target, count, 1, -int(size)), last)
	if size > blockSize {
		w.EndVectors()
	}
}

// moveLong goes piece by piece in the safe direction, with the two ends saved for last. The pieces between them are
// aligned in the target.
func (w *stubWriter) moveLong() {
	source, target, count := w.moveArguments()
	offset, step := w.Result, w.Temp
	first, last := R(w.vector(0)), R(w.vector(1))
	piece, size := R(w.vector(2)), Size(w.CopySize)
	chosen, ends := w.NewLabel(), w.NewLabel()
	w.Op(ssa.Sub, Int64, count, count, Const(int64(size)))
	w.Move(size, first, At(source, 0))
	w.Move(size, last, Indexed(source, count, 1, 0))
	w.Address(Int64, offset, At(target, int(size)))
	w.Move(Int64, R(step), Const(int64(size)))
	w.JumpIf(Compare(Int64, R(target), ssa.BelowEq, R(source)), chosen)
	w.Address(Int64, offset, Indexed(target, count, 1, -1))
	w.Move(Int64, R(step), Const(-int64(size)))
	w.Bind(chosen)
	w.Op(ssa.And, Int64, offset, offset, Const(-int64(size)))
	w.Op(ssa.Sub, Int64, offset, offset, R(target))
	isWithin := Compare(Int64, R(offset), ssa.Below, R(count))
	w.JumpIf(isWithin.Not(), ends)
	next := w.here()
	w.Move(size, piece, Indexed(source, offset, 1, 0))
	w.Move(size, Indexed(target, offset, 1, 0), piece)
	w.Op(ssa.Add, Int64, offset, offset, R(step))
	w.JumpIf(isWithin, next)
	w.Bind(ends)
	w.Move(size, At(target, 0), first)
	w.Move(size, Indexed(target, count, 1, 0), last)
	w.EndVectors()
	w.Return()
}
