package amd64

import (
	"govm/gc/heap"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// A lock's entry has the object in its low half. Compiled code leaves the depth in the high half zero.
const reentryBit = 1 << 32

// lock takes the monitor of the object in DX if that needs no wait, and then sets the zero flag.
func (w *stubWriter) lock() {
	held, note, search, failed := w.NewLabel(), w.NewLabel(), w.NewLabel(), w.NewLabel()
	w.Push(CX)
	w.Op(Load, Quad, CX, At(self, threadHeld))
	w.Op(Cmp, Quad, CX, At(self, threadLocks+8))
	w.JumpIf(AboveOrEqual, failed)
	w.Op(Load, Quad, AX, field(DX, 0))
	w.WithConstant(Test, Byte, R(AX), heap.MarkLocked)
	w.JumpIf(NotEqual, held)
	w.Op(Lea, Quad, CX, At(AX, heap.MarkLocked))
	w.Op(LockedCmpxchg, Quad, CX, field(DX, 0))
	w.JumpIf(NotEqual, failed)
	w.Bind(note)
	w.Op(Load, Quad, AX, At(self, threadLocks))
	w.Op(Load, Quad, CX, At(self, threadHeld))
	w.Op(Store, Quad, DX, Indexed(AX, CX, 8, 0))
	w.WithConstant(Add, Quad, At(self, threadHeld), 1)
	w.leaveWith(true)

	w.Bind(held)
	w.Op(Load, Quad, AX, At(self, threadLocks))
	w.Bind(search)
	w.WithConstant(Sub, Quad, R(CX), 1)
	w.JumpIf(Sign, failed)
	w.Op(Cmp, Long, DX, Indexed(AX, CX, 8, 0))
	w.JumpIf(NotEqual, search)
	w.Constant(AX, reentryBit)
	w.Op(Or, Quad, DX, R(AX))
	w.Jump(note)
	w.Bind(failed)
	w.leaveWith(false)
}

func (w *stubWriter) leaveWith(success bool) {
	if w.Pop(CX); success {
		w.Op(Xor, Long, AX, R(AX))
	} else {
		w.WithConstant(Or, Long, R(AX), 1)
	}
	w.Ret()
}

// unlock gives up the last monitor taken if nobody waits for it, and then sets the zero flag.
func (w *stubWriter) unlock() {
	done, failed := w.NewLabel(), w.NewLabel()
	w.Push(CX)
	w.Op(Load, Quad, AX, At(self, threadLocks))
	w.Op(Load, Quad, CX, At(self, threadHeld))
	w.WithConstant(Test, Byte, Indexed(AX, CX, 8, -4), reentryBit>>32)
	w.JumpIf(NotEqual, done)
	w.Op(Load, Long, DX, Indexed(AX, CX, 8, -8))
	w.Op(Load, Quad, AX, field(DX, 0))
	w.WithConstant(And, Quad, R(AX), ^heap.MarkContended)
	w.Op(Lea, Quad, CX, At(AX, -heap.MarkLocked))
	w.Op(LockedCmpxchg, Quad, CX, field(DX, 0))
	w.JumpIf(NotEqual, failed)
	w.Bind(done)
	w.WithConstant(Sub, Quad, At(self, threadHeld), 1)
	w.leaveWith(true)
	w.Bind(failed)
	w.leaveWith(false)
}
