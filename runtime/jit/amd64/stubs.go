package amd64

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/regalloc"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// stubWriter writes the stubs that are nothing but machine.
type stubWriter struct {
	*Assembler
	abi.Environment
	features
}

func (a *assembler) Stub(s abi.Stub, environment abi.Environment) (entryReturn int) {
	switch w := (&stubWriter{&a.x, environment, a.features}); s {
	case abi.StubInterpret:
		w.interpret()
	case abi.StubCallGo:
		w.callGo()
	case abi.StubEnter:
		return w.enter()
	case abi.StubContinue:
		w.resume()
	case abi.StubReturn:
		w.fromGo()
		w.returnResult()
	case abi.StubRestore:
		w.fromGo()
		w.eachSaved(Load, LoadScalar)
		w.returnResult()
	case abi.StubLeave:
		w.Do(JumpTo, Long, R(BX))
	case abi.StubInvalid:
		w.WithConstant(Sub, Quad, At(SP, 0), CallSize) // back to the site
		w.toGo(abi.ExitInvalidated)
	case abi.StubThaw:
		w.WithConstant(Sub, Quad, R(SP), 8) // the return address that led here is the top frame
		w.toGo(abi.ExitThawing)
	case abi.StubSlow:
		w.saveAndLeave(abi.ExitSlow)
	case abi.StubOnPreempt:
		w.onPreempt()
	case abi.StubOnFault:
		w.onFault()
	case abi.StubCallC:
		w.callC()
	case abi.StubMove:
		w.move()
	default:
		panic("a stub has no code")
	}
	return 0
}

// fromGo switches to the Java stack. The trampoline has put the thread in its register, and its way back in BX.
func (w *stubWriter) fromGo() {
	w.noteGoStack()
	w.Op(Store, Quad, BX, inThread(abi.ThreadGoLeave))
	w.toJavaStack()
}

func (w *stubWriter) noteGoStack() {
	w.Op(Store, Quad, SP, inThread(abi.ThreadGoSP))
	w.Op(Store, Quad, BP, inThread(abi.ThreadGoBP))
}

func (w *stubWriter) toGoStack() {
	w.Op(Load, Quad, SP, inThread(abi.ThreadGoSP))
	w.Op(Load, Quad, BP, inThread(abi.ThreadGoBP))
}

func (w *stubWriter) toJavaStack() {
	w.Op(Load, Quad, SP, inThread(abi.ThreadFP))
	w.Constant(heapReg, int64(uintptr(heap.Addr(0).Pointer())))
}

// toGo leaves with the stack pointer as the thread's frame, and AX as its Result.
func (w *stubWriter) toGo(exit int64) {
	w.Op(Store, Quad, AX, inThread(abi.ThreadResult))
	w.Op(Store, Quad, SP, inThread(abi.ThreadFP))
	w.WithConstant(Store, Long, inThread(abi.ThreadReason), exit)
	w.toGoStack()
	if exit == abi.ExitReturned {
		w.Ret()
	} else {
		w.Do(JumpTo, Long, inThread(abi.ThreadGoLeave))
	}
}

func slotAt(index int) Operand { return At(SP, 8*int(code.SlotOf(index))) }

// pushHeader makes a frame's header of the method in AX and the link.
func (w *stubWriter) pushHeader(temp Reg) {
	link := abi.ResumeLink(w.Resume)
	w.Push(AX)
	w.Constant(temp, *(*int64)(unsafe.Pointer(&link)))
	w.Push(temp)
}

func (w *stubWriter) pushFrame() {
	w.pushHeader(DX)
	for i, r := range params {
		w.Op(Store, Quad, r, slotAt(i))
	}
}

func (w *stubWriter) interpret() {
	w.pushFrame()
	w.toGo(abi.ExitCalling)
}

// callGo goes by way of callNative. Go's stack may have moved when that comes back.
func (w *stubWriter) callGo() {
	const frame, method, done = BX, CX, BX
	back, moved := w.NewLabel(), w.NewLabel()
	notDone := w.NewLabel()
	w.pushFrame()
	w.Op(Store, Quad, SP, inThread(abi.ThreadFP))
	w.Op(Load, Quad, frame, R(SP))
	w.Op(Load, Long, method, R(AX))
	w.Op(Load, Quad, AX, R(threadReg))
	w.Op(Lea, Quad, DX, AtLabel(back))
	w.Constant(SI, int64(addressOfCallNative()))
	w.toGoStack()
	w.Do(JumpTo, Long, R(SI))

	w.Bind(back)
	w.Op(Cmp, Quad, SP, inThread(abi.ThreadGoSP)) // a store would make each call wait for the one before
	w.JumpIf(NotEqual, moved)
	noted := w.Here()
	w.WithConstant(Test, Byte, R(done), 1)
	w.JumpIf(Equal, notDone)
	w.toJavaStack()
	w.WithConstant(Add, Quad, R(SP), 8*code.HeaderSlots)
	w.Ret()

	w.Bind(moved)
	w.noteGoStack()
	w.Jump(noted)
	w.Bind(notDone)
	w.Do(JumpTo, Long, inThread(abi.ThreadGoLeave))
}

func (w *stubWriter) enter() (returnOffset int) {
	w.fromGo()
	for i, r := range params {
		w.Op(Load, Quad, r, slotAt(i))
	}
	w.Op(Load, Long, AX, At(SP, abi.HeaderMethod))
	w.Do(CallTo, Long, inThread(abi.ThreadTarget))
	returnOffset = len(w.Code)
	w.toGo(abi.ExitReturned)
	return returnOffset
}

// eachSaved moves the registers to or from their places below the frame. Signals arrive on a stack of their own.
func (w *stubWriter) eachSaved(ifGeneral, ifFloating Opcode) {
	for r := range regalloc.Reg(regalloc.Registers) {
		switch {
		case general.Has(r):
			w.Op(ifGeneral, Quad, Reg(r), slotAt(int(r)))
		case floating.Has(r):
			w.Vex(ifFloating.Double(), Long, Reg(r), None, slotAt(int(r)))
		}
	}
}

func (w *stubWriter) saveAndLeave(exit int64) {
	w.eachSaved(Store, StoreScalar)
	w.toGo(exit)
}

func (w *stubWriter) returnResult() {
	w.Op(Load, Quad, AX, inThread(abi.ThreadResult))
	w.Ret()
}

func (w *stubWriter) resume() {
	w.fromGo()
	w.Op(Load, Quad, AX, inThread(abi.ThreadResult))
	w.Pop(DX) // and not ret, which the processor would mispredict
	w.Do(JumpTo, Long, R(DX))
}
