package amd64

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
)

// These stubs are System.arraycopy and Object.clone. Like heap.Mutator.CopyRefs, they copy references as plain bytes
// while no barrier has anything to do, and they leave the other cases to Go.

const vector = ssa.VectorSize

// longestCopy is the count of elements above which a copy is left to Go, which polls on the way.
const longestCopy = 1 << 20

// The arguments of System.arraycopy.
const from, fromIndex, to, toIndex, count = SI, DI, CX, R8, R9

// declineUnlessArray leaves 0 in BP for an array of primitives, and 1 for one of references.
func (w *stubWriter) declineUnlessArray(class Reg) {
	w.Op(ZeroByte, Long, BP, record(class, classKind))
	w.WithConstant(Sub, Long, R(BP), int64(heap.PrimitiveArray))
	w.WithConstant(Cmp, Long, R(BP), int64(heap.RefArray-heap.PrimitiveArray))
	w.JumpIf(Above, w.interpret)
}

// ifReferences runs what write writes if BP is not 0.
func (w *stubWriter) ifReferences(write func()) {
	after := w.NewLabel()
	w.Op(Test, Long, BP, R(BP))
	w.JumpIf(Equal, after)
	write()
	w.Bind(after)
}

// declineIfBad looks at the colours of so many references, from the place in R12 on. It uses DX, R10 and R13.
func (w *stubWriter) declineIfBad(count Reg) {
	bias := phase(&w.Assembler, R10, unsafe.Offsetof(heap.Phase.ColourBias))
	w.Constant(R13, 0)
	w.eachIndex(R13, count, func() {
		w.Op(Load, Long, DX, Indexed(R12, R13, 4, 0))
		w.Op(Add, Long, DX, bias)
		w.Op(Test, Long, DX, At(R10, int(unsafe.Offsetof(heap.Phase.BadColours))))
		w.JumpIf(NotEqual, w.interpret)
	})
}

func (w *stubWriter) arrayCopy() {
	const class, firstCard, lastCard = R11, R12, R13
	w.declineIfNull(from)
	w.declineIfNull(to)
	w.Op(Load, Long, class, field(from, heap.ClassOffset))
	w.declineUnlessArray(class)
	w.Op(Load, Long, count, R(count))
	w.WithConstant(Cmp, Long, R(count), longestCopy)
	w.JumpIf(Above, w.interpret)
	for _, side := range [...][2]Reg{{from, fromIndex}, {to, toIndex}} { // a negative int is a huge sum here
		w.Op(Load, Long, side[1], R(side[1]))
		w.Op(Lea, Quad, DX, Indexed(side[1], count, 1, 0))
		w.Op(Load, Long, BX, field(side[0], heap.LengthOffset))
		w.Op(Cmp, Quad, DX, R(BX))
		w.JumpIf(Above, w.interpret)
	}
	if heap.Phase.Snapshot {
		w.ifReferences(func() {
			w.WithConstant(Cmp, Byte, phase(&w.Assembler, DX, unsafe.Offsetof(heap.Phase.Marking)), 0)
			w.JumpIf(NotEqual, w.interpret)
		})
	} else if heap.Phase.Load {
		w.ifReferences(func() {
			w.Op(Lea, Quad, R12, field(from, heap.ArrayBase))
			w.Op(Lea, Quad, R12, Indexed(R12, fromIndex, 4, 0))
			w.declineIfBad(count)
		})
	}
	w.Op(Cmp, Long, class, field(to, heap.ClassOffset))
	w.JumpIf(NotEqual, w.LabelAt(abi.StubCopyChecked.Offset()))
	w.copyUnchecked = w.Here()
	w.Op(ZeroByte, Long, DX, record(class, classShift))
	for _, r := range [...]Reg{fromIndex, toIndex, count} {
		w.Vex(Shlx, Quad, r, DX, R(r))
	}
	w.Op(Lea, Quad, toIndex, Indexed(toIndex, to, 8, heap.ArrayBase))
	w.Op(Lea, Quad, from, Indexed(fromIndex, from, 8, heap.ArrayBase))
	w.Op(Add, Quad, from, R(base))
	w.Op(Lea, Quad, to, Indexed(base, toIndex, 1, 0))
	if heap.Phase.Cards {
		w.ifReferences(func() { // the cards come last, since CMS cleans them while threads run
			w.Op(Load, Quad, firstCard, R(toIndex))
			w.Op(Lea, Quad, lastCard, Indexed(toIndex, count, 1, -1))
			w.Call(w.LabelAt(abi.StubMove.Offset()))
			w.Shift(Shr, Quad, firstCard, heap.CardShift)
			w.Shift(Shr, Quad, lastCard, heap.CardShift)
			next := w.Here()
			w.WithConstant(Store, Byte, Indexed(base, firstCard, 1, -heap.CardsBelow), heap.CardDirty)
			w.WithConstant(Add, Quad, R(firstCard), 1)
			w.Op(Cmp, Quad, firstCard, R(lastCard))
			w.JumpIf(BelowOrEqual, next)
			w.Ret()
		})
	}
	w.Jump(w.LabelAt(abi.StubMove.Offset()))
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
	w.Op(Test, Long, depth, R(depth)) // only abi.Object has none
	if w.JumpIf(Equal, w.copyUnchecked); heap.Phase.Load {
		w.Jump(w.interpret)
		return
	}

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

// clone needs no card marks, since a thread's buffer is young.
func (w *stubWriter) clone() {
	sized := w.NewLabel()
	w.declineIfNull(from)
	if w.Op(Load, Long, BX, field(from, heap.ClassOffset)); !heap.Phase.Load {
		w.Op(Load, Long, count, record(BX, classSize))
		w.WithConstant(Test, Byte, record(BX, classSort), meta.ClonesPlainly)
		w.JumpIf(NotEqual, sized)
	}
	if w.declineUnlessArray(BX); heap.Phase.Load {
		w.ifReferences(func() {
			w.Op(Lea, Quad, R12, field(from, heap.ArrayBase))
			w.Op(Load, Long, count, field(from, heap.LengthOffset))
			w.declineIfBad(count)
		})
	}
	w.arraySize(field(from, heap.LengthOffset))
	w.Bind(sized)
	w.reserve()
	w.Op(Lea, Quad, from, field(from, heap.ClassOffset))
	w.Op(Lea, Quad, to, Indexed(base, R11, 1, heap.ClassOffset))
	w.WithConstant(Sub, Quad, R(count), heap.ClassOffset)
	w.Call(w.LabelAt(abi.StubMove.Offset()))
	w.returnNew()
}

// move copies count bytes between the addresses in from and to, which may overlap, and returns. Every piece starts and ends on an element.
func (w *stubWriter) move() {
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
