package amd64

import (
	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// FromGo switches to the Java stack. The trampoline has put the thread in its register, and its way back in BX.
func (a *assembler) FromGo() {
	a.noteGoStack()
	a.x.Op(Store, Quad, BX, inThread(abi.ThreadGoLeave))
	a.toJavaStack()
}

func (a *assembler) noteGoStack() {
	a.x.Op(Store, Quad, SP, inThread(abi.ThreadGoSP))
	a.x.Op(Store, Quad, BP, inThread(abi.ThreadGoBP))
}

func (a *assembler) toGoStack() {
	a.x.Op(Load, Quad, SP, inThread(abi.ThreadGoSP))
	a.x.Op(Load, Quad, BP, inThread(abi.ThreadGoBP))
}

func (a *assembler) toJavaStack() {
	a.x.Op(Load, Quad, SP, inThread(abi.ThreadFP))
	a.x.Constant(heapReg, int64(uintptr(heap.Addr(0).Pointer())))
}

func (a *assembler) ToGo(hasReturned bool) {
	a.toGoStack()
	if hasReturned {
		a.x.Ret()
	} else {
		a.x.Do(JumpTo, Long, inThread(abi.ThreadGoLeave))
	}
}

func (a *assembler) StayInGo() { a.x.Do(JumpTo, Long, R(BX)) }

// CallNative goes by way of callNative. Go's stack may have moved when that comes back.
func (a *assembler) CallNative() {
	const frame, method, done = BX, CX, BX
	back, noted := a.x.NewLabel(), a.x.NewLabel()
	a.x.Op(Load, Quad, frame, R(SP))
	a.x.Op(Load, Long, method, R(AX))
	a.x.Op(Load, Quad, AX, R(threadReg))
	a.x.Op(Lea, Quad, DX, AtLabel(back))
	a.x.Constant(SI, int64(addressOfCallNative()))
	a.toGoStack()
	a.x.Do(JumpTo, Long, R(SI))

	a.x.Bind(back)
	a.x.Op(Cmp, Quad, SP, inThread(abi.ThreadGoSP)) // a store would make each call wait for the one before
	a.x.JumpIf(NotEqual, a.outOfLine(func() {
		a.noteGoStack()
		a.x.Jump(noted)
	}))
	a.x.Bind(noted)
	a.x.WithConstant(Test, Byte, R(done), 1)
	a.x.JumpIf(Equal, a.outOfLine(func() { a.x.Do(JumpTo, Long, inThread(abi.ThreadGoLeave)) }))
	a.toJavaStack()
}

// CallC relies on C to keep the registers of the thread and the heap.
func (a *assembler) CallC(stack masm.Operand) {
	const javaSP = R12
	a.x.Op(Lea, Quad, javaSP, a.operand(Quad, stack))
	a.x.WithConstant(And, Quad, R(AX), -16)
	a.x.Op(Load, Quad, SP, R(AX))
	a.x.Constant(AX, cc.FloatRegisters) // for a variadic function
	a.x.Do(CallTo, Long, inThread(abi.ThreadTarget))
	a.x.Op(Load, Quad, SP, R(javaSP))
}
