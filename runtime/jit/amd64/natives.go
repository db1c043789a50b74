package amd64

import (
	"govm/gc/heap"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
)

// These stubs stand in for natives that are too short to be worth the way through Go. Until one is sure to
// succeed it keeps AX and the arguments.

func (w *stubWriter) declineIfNull(r Reg) {
	w.Op(Load, Long, r, R(r))
	w.Op(Test, Long, r, R(r))
	w.JumpIf(Equal, w.interpret)
}

func (w *stubWriter) identityHash() {
	w.declineIfNull(SI)
	w.Op(Load, Long, DX, field(SI, heap.HashShift/8))
	w.WithConstant(And, Long, R(DX), heap.HashMask>>heap.HashShift)
	w.JumpIf(Equal, w.interpret)
	w.Op(Load, Long, AX, R(DX))
	w.Ret()
}

// declineUnlessArray leaves 0 in BP for an array of primitives, and 1 for one of references.
func (w *stubWriter) declineUnlessArray(class Reg, ofReferencesToo bool) {
	last := heap.PrimitiveArray
	if ofReferencesToo {
		last = heap.RefArray
	}
	w.Op(ZeroByte, Long, BP, record(class, classKind))
	w.WithConstant(Sub, Long, R(BP), int64(heap.PrimitiveArray))
	w.WithConstant(Cmp, Long, R(BP), int64(last-heap.PrimitiveArray))
	w.JumpIf(Above, w.interpret)
}

func (w *stubWriter) onThread(move Opcode, r Reg, offset int) func() {
	return func() {
		w.Op(move, Long, r, At(self, offset))
		w.Ret()
	}
}

func (w *stubWriter) countPins(change int64) func() {
	return func() {
		w.WithConstant(Add, Long, At(self, threadPins), change)
		w.Ret()
	}
}

const vector = ssa.VectorSize

// The arguments of System.arraycopy.
const from, fromIndex, to, toIndex, count = SI, DI, CX, R8, R9

// arrayCopy leaves references to Go under a concurrent collector.
func (w *stubWriter) arrayCopy() {
	const class = R11
	w.declineIfNull(from)
	w.declineIfNull(to)
	w.Op(Load, Long, class, field(from, heap.ClassOffset))
	w.declineUnlessArray(class, heap.Phase.Slow == nil)
	w.Op(Load, Long, count, R(count))
	for _, side := range [...][2]Reg{{from, fromIndex}, {to, toIndex}} { // a negative int is a huge sum here
		w.Op(Load, Long, side[1], R(side[1]))
		w.Op(Lea, Quad, DX, Indexed(side[1], count, 1, 0))
		w.Op(Load, Long, BX, field(side[0], heap.LengthOffset))
		w.Op(Cmp, Quad, DX, R(BX))
		w.JumpIf(Above, w.interpret)
	}
	w.Op(Cmp, Long, class, field(to, heap.ClassOffset))
	w.JumpIf(NotEqual, w.LabelAt(copyChecked.Offset()))
	w.copyUnchecked = w.Here()
	w.Op(ZeroByte, Long, DX, record(class, classShift))
	for _, r := range [...]Reg{fromIndex, toIndex, count} {
		w.Vex(Shlx, Quad, r, DX, R(r))
	}
	w.Op(Lea, Quad, from, Indexed(fromIndex, from, 8, heap.ArrayBase))
	w.Op(Lea, Quad, to, Indexed(toIndex, to, 8, heap.ArrayBase))

	// No pause can come between marking the cards and copying.
	copying := w.NewLabel()
	w.Op(Test, Long, BP, R(BP))
	w.JumpIf(Equal, copying)
	w.Op(Load, Quad, AX, R(to))
	w.Op(Lea, Quad, DX, Indexed(to, count, 1, -1))
	w.Shift(Shr, Quad, AX, heap.CardShift)
	w.Shift(Shr, Quad, DX, heap.CardShift)
	nextCard := w.Here()
	w.WithConstant(Store, Byte, Indexed(base, AX, 1, -heap.CardsBelow), heap.CardDirty)
	w.WithConstant(Add, Quad, R(AX), 1)
	w.Op(Cmp, Quad, AX, R(DX))
	w.JumpIf(BelowOrEqual, nextCard)
	w.Bind(copying)
	w.Op(Add, Quad, from, R(base))
	w.Op(Add, Quad, to, R(base))
	w.move(from, to, count)
}

// copyChecked goes on from arrayCopy with arrays of different classes. If it meets an element that does not fit, Go
// starts over and throws.
func (w *stubWriter) copyChecked() {
	const element, key, depth, done = BX, R10, R12, R13
	w.Op(Load, Long, DX, field(to, heap.ClassOffset))
	w.Op(Test, Long, BP, R(BP))
	w.JumpIf(Equal, w.interpret)
	w.WithConstant(Cmp, Byte, record(DX, classKind), int64(heap.RefArray))
	w.JumpIf(NotEqual, w.interpret)
	w.Op(Load, Long, DX, record(DX, classElement))
	w.Op(Load, Long, key, record(DX, classKey))
	w.Op(Load, Long, depth, record(DX, classDepth))
	w.Op(Test, Long, depth, R(depth)) // only Object has none
	w.JumpIf(Equal, w.copyUnchecked)

	store, elsewhere := w.NewLabel(), w.NewLabel()
	w.Op(Lea, Quad, R11, field(from, heap.ArrayBase))
	w.Op(Lea, Quad, R11, Indexed(R11, fromIndex, 4, 0))
	w.Constant(done, 0)
	w.eachIndex(done, count, func() {
		w.Op(Load, Long, element, Indexed(R11, done, 4, 0))
		w.Op(Test, Long, element, R(element))
		w.JumpIf(Equal, store)
		w.Op(Load, Long, DX, field(element, heap.ClassOffset))
		w.WithConstant(Cmp, Long, R(depth), meta.DisplaySize)
		w.JumpIf(AboveOrEqual, elsewhere)
		w.Op(Lea, Long, DX, Indexed(DX, depth, 4, 0))
		w.Op(Cmp, Long, key, record(DX, classDisplay))
		w.JumpIf(NotEqual, w.interpret)
		w.Bind(store)
		w.Op(Lea, Quad, DX, Indexed(toIndex, to, 2, 0))
		w.Op(Add, Quad, DX, R(done))
		w.Op(Lea, Quad, DX, Indexed(None, DX, 4, heap.ArrayBase))
		w.Op(Store, Long, element, Indexed(base, DX, 1, 0))
		markCard(&w.Assembler, DX)
	})
	w.Ret()
	w.Bind(elsewhere)
	searchSupertypes(&w.Assembler, key, w.interpret)
	w.Jump(store)
}

// move copies count bytes between ranges that may overlap, and returns. Every piece starts and ends on an element.
func (w *stubWriter) move(from, to, count Reg) {
	wide := w.NewLabel()
	w.WithConstant(Cmp, Quad, R(count), vector)
	w.JumpIf(Above, wide)
	// A short range is its first piece and its last, both read before either is written.
	for size := vector / 2; size >= 1; size /= 2 {
		shorter := w.NewLabel()
		w.WithConstant(Cmp, Long, R(count), int64(size))
		w.JumpIf(Below, shorter)
		first, last := func(r Reg) Operand { return At(r, 0) }, func(r Reg) Operand { return Indexed(r, count, 1, -size) }
		if load, store := Load, Store; size == vector/2 {
			w.Vex(LoadVector, Long, X0, None, first(from))
			w.Vex(LoadVector, Long, X0+1, None, last(from))
			w.Vex(StoreVector, Long, X0, None, first(to))
			w.Vex(StoreVector, Long, X0+1, None, last(to))
		} else {
			if size == 1 {
				load, store = load-1, store-1
			}
			w.Op(load, Size(size), AX, first(from))
			w.Op(load, Size(size), DX, last(from))
			w.Op(store, Size(size), AX, first(to))
			w.Op(store, Size(size), DX, last(to))
		}
		w.Ret()
		w.Bind(shorter)
	}
	w.Ret()

	// A long one goes piece by piece in the safe direction, with its two ends saved for last.
	w.Bind(wide)
	w.WithConstant(Sub, Quad, R(count), vector)
	w.Vex(LoadVector|Wide, Long, X0, None, At(from, 0))
	w.Vex(LoadVector|Wide, Long, X0+1, None, Indexed(from, count, 1, 0))
	w.Constant(AX, 0)
	w.Constant(DX, vector)
	w.Op(Cmp, Quad, to, R(from))
	w.Constant(BX, -vector)
	w.MoveIf(Above, Quad, AX, R(count))
	w.MoveIf(Above, Quad, DX, R(BX))
	piece := w.Here()
	w.Vex(LoadVector|Wide, Long, X0+2, None, Indexed(from, AX, 1, 0))
	w.Vex(StoreVector|Wide, Long, X0+2, None, Indexed(to, AX, 1, 0))
	w.Op(Add, Quad, AX, R(DX))
	w.Op(Cmp, Quad, AX, R(count))
	w.JumpIf(Below, piece)
	w.Vex(StoreVector|Wide, Long, X0, None, At(to, 0))
	w.Vex(StoreVector|Wide, Long, X0+1, None, Indexed(to, count, 1, 0))
	w.ZeroUpper()
	w.Ret()
}
