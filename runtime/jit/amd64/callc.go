package amd64

import (
	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// callC is abi.StubCallC. C keeps the registers of the thread and the heap, and those that are named here.
func (w *stubWriter) callC() {
	const call, args, javaSP = BX, R13, R12
	w.showFrame()
	w.Op(Load, Quad, call, R(DX))
	w.Op(Load, Quad, args, inThread(abi.ThreadArgs))
	argumentAt := func(place cc.Place) Operand {
		w.Op(Load, Long, AX, At(call, abi.CallSources+4*int(place)))
		return Indexed(args, AX, 8, 0)
	}
	for i, r := range [...]Reg{DI, SI, DX, CX, R8, R9} {
		w.Op(Load, Quad, r, argumentAt(cc.IntPlace(i)))
	}
	loaded := w.NewLabel()
	w.WithConstant(Cmp, Long, At(call, abi.CallHasFloats), 0)
	w.JumpIf(Equal, loaded)
	for i := range cc.FloatRegisters {
		w.Vex(LoadScalar.Double(), Long, X0+Reg(i), None, argumentAt(cc.FloatPlace(i)))
	}
	w.Bind(loaded)

	w.Op(Lea, Quad, javaSP, At(SP, 8*code.HeaderSlots))
	w.Op(Load, Quad, AX, inThread(abi.ThreadSystemSP))
	w.Op(Load, Quad, AX, At(AX, 0))
	w.WithConstant(And, Quad, R(AX), -16)
	w.Op(Load, Quad, SP, R(AX))
	w.Constant(AX, cc.FloatRegisters) // for a variadic function
	w.Do(CallTo, Long, inThread(abi.ThreadTarget))
	w.Op(Load, Quad, SP, R(javaSP))
	w.returnFromC(At(call, abi.CallResult))
}

// showFrame gives the method a frame, so that a crash report or a profile finds the Java stack.
func (w *stubWriter) showFrame() {
	w.pushHeader(CX)
	w.Op(Store, Quad, SP, inThread(abi.ThreadFP))
	w.Op(Load, Long, AX, Indexed(heapReg, AX, 1, abi.MethodEntry-heap.MetaBelow))
	w.Op(Store, Long, AX, inThread(abi.ThreadPC))
}

func (w *stubWriter) returnFromC(kind Operand) {
	floating, boolean := w.NewLabel(), w.NewLabel()
	w.WithConstant(Cmp, Long, kind, int64(abi.ResultFloating))
	w.JumpIf(Equal, floating)
	w.JumpIf(Above, boolean)
	w.Ret()

	w.Bind(floating)
	w.Vex(StoreScalar.Double(), Long, X0, None, inThread(abi.ThreadResult))
	w.returnResult()

	w.Bind(boolean)
	w.WithConstant(And, Long, R(AX), 0xFF)
	w.Set(NotEqual, AX)
	w.Ret()
}
