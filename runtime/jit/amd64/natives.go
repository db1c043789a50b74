package amd64

import (
	"govm/gc/heap"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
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
