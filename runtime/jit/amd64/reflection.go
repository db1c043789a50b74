package amd64

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
)

// These stubs stand in for the natives of reflection that frameworks call in their inner loops.

// recordOf loads the record of a mirror's class, or declines if the mirror is null.
func (w *stubWriter) recordOf(to, mirror Reg) {
	w.declineIfNull(mirror)
	w.Op(Load, Long, to, field(mirror, class.MirrorRecordOffset))
}

func (w *stubWriter) returnIf(c Condition) {
	w.Constant(AX, 0)
	w.Set(c, AX)
	w.Ret()
}

func (w *stubWriter) isInstance() {
	isNull := w.NewLabel()
	w.recordOf(CX, SI)
	w.Op(Load, Long, DI, R(DI))
	w.Op(Test, Long, DI, R(DI))
	w.JumpIf(Equal, isNull)
	w.Op(Load, Long, DX, field(DI, heap.ClassOffset))
	w.isSubtype(isNull)
}

func (w *stubWriter) isAssignableFrom() {
	w.recordOf(BX, DI)
	w.recordOf(CX, SI)
	w.Op(Load, Long, DX, R(BX))
	w.isSubtype(w.NewLabel())
}

// isSubtype returns whether the class in DX is a subtype of that in CX, and binds no where it returns false.
func (w *stubWriter) isSubtype(no Label) {
	inDisplay := w.NewLabel()
	w.Op(Load, Long, AX, record(CX, classKey))
	w.Op(Load, Long, CX, record(CX, classDepth))
	w.WithConstant(Cmp, Long, R(CX), meta.DisplaySize)
	w.JumpIf(Below, inDisplay)
	searchSupertypes(&w.Assembler, AX, no)
	w.returnIf(Equal)
	w.Bind(inDisplay)
	w.Op(Lea, Long, DX, Indexed(DX, CX, 4, 0))
	w.Op(Cmp, Long, AX, record(DX, classDisplay))
	w.returnIf(Equal)
	w.Bind(no)
	w.Constant(AX, 0)
	w.Ret()
}

// hasTrait returns a stub that tests bits in a byte of a class's record.
func (w *stubWriter) hasTrait(offset int, bits int64) func() {
	return func() {
		w.recordOf(DX, SI)
		w.WithConstant(Test, Byte, record(DX, offset), bits)
		w.returnIf(NotEqual)
	}
}

func (w *stubWriter) isInterface() { w.hasTrait(classFlags+1, int64(classfile.Interface>>8))() }

// flagsAt returns a stub that gives flags of a class. It declines while they are zero.
func (w *stubWriter) flagsAt(offset int) func() {
	return func() {
		w.recordOf(DX, SI)
		w.Op(ZeroWord, Long, DX, record(DX, offset))
		w.Op(Test, Long, DX, R(DX))
		w.JumpIf(Equal, w.interpret)
		w.Op(Load, Long, AX, R(DX))
		w.Ret()
	}
}

// reserve takes R9 bytes from the thread's buffer, and leaves their place in R11.
func (w *stubWriter) reserve() {
	w.Op(Load, Quad, R11, At(self, threadTop))
	w.Op(Lea, Quad, DX, Indexed(R11, R9, 1, 0))
	w.Op(Cmp, Quad, DX, At(self, threadEnd))
	w.JumpIf(Above, w.interpret)
	w.Op(Store, Quad, DX, At(self, threadTop))
}

// arraySize puts in R9 the size of an array of the class in BX with the given length.
func (w *stubWriter) arraySize(length Operand) {
	w.Op(Load, Long, R9, length)
	w.Op(ZeroByte, Long, DX, record(BX, classShift))
	w.Vex(Shlx, Quad, R9, DX, R(R9))
	w.WithConstant(Add, Quad, R(R9), heap.ArrayBase+7)
	w.WithConstant(And, Quad, R(R9), ^7)
}

func (w *stubWriter) newArray() {
	w.recordOf(BX, SI)
	w.Op(Load, Long, BX, record(BX, classArray))
	w.Op(Test, Long, BX, R(BX))
	w.JumpIf(Equal, w.interpret)
	w.Op(Test, Long, DI, R(DI))
	w.JumpIf(Sign, w.interpret)
	w.arraySize(R(DI))
	w.reserve()
	w.Op(Store, Long, BX, Indexed(base, R11, 1, heap.ClassOffset))
	w.Op(Store, Long, DI, Indexed(base, R11, 1, heap.LengthOffset))
	w.returnNew()
}

func (w *stubWriter) returnNew() {
	w.Op(Load, Quad, AX, R(R11))
	w.Shift(Shr, Quad, AX, 3)
	w.Ret()
}
