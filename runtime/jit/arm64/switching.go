package arm64

import (
	"govm/gc/heap"
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
)

// Compiled code runs within the frame of Enter, which jumps to a stub and is jumped back to. So the processor's calls
// and returns stay in pairs, and Go may move its stack whenever it has control. These are the registers that the two
// agree on, as enter_arm64.s has them.
const (
	// wayBack is where in Enter the stub may jump, with one of the requests in its register.
	wayBack, request = scratch2, X0 + 3
	// The arguments and the results of an abi.Native, by Go's convention, and the stub to go on with after it.
	nativeThread, nativeFrame, nativeMethod = X0, X0 + 1, X0 + 2
	nativeResult, nativeIsDone              = X0, X0 + 1
	afterNative                             = X0 + 4
)

// The requests.
const (
	toReturn = iota
	toServe
	toCallNative
)

func inThread(offset int) Address { return At(threadReg, int64(offset)) }

func (a *assembler) FromGo() {
	a.x.Store(Double, wayBack, inThread(abi.ThreadGoLeave))
	a.takeOver()
}

// takeOver follows Go's code. It sets the registers that Go does not keep, but for the thread's, which Enter has set.
func (a *assembler) takeOver() {
	if !a.lse { // Go's atomic updates are then no full fences, and a load here could pass a native's compare-and-set
		a.x.Emit(FenceAll)
	}
	a.x.Load(Double, stackReg, inThread(abi.ThreadFP))
	a.x.Constant(Double, heapReg, int64(uintptr(heap.Addr(0).Pointer())))
	a.addConstant(Double, metaReg, heapReg, -heap.MetaBelow)
	a.addConstant(Double, cardsReg, heapReg, -heap.CardsBelow)
	a.x.AddressOf(invalidReg, a.callTarget(a.StubLabel(abi.StubInvalid)))
}

func (a *assembler) ask(what int64) {
	a.x.Load(Double, wayBack, inThread(abi.ThreadGoLeave))
	a.x.Constant(Word, request, what)
	a.x.JumpTo(wayBack)
}

func (a *assembler) ToGo(hasReturned bool) {
	if hasReturned {
		a.ask(toReturn)
	} else {
		a.ask(toServe)
	}
}

func (a *assembler) StayInGo() {
	a.x.Constant(Word, request, toServe)
	a.x.JumpTo(wayBack)
}

func (a *assembler) CallNative() {
	back := a.x.NewLabel()
	a.x.Copy(Double, nativeThread, threadReg)
	a.x.Copy(Double, nativeFrame, stackReg)
	a.x.Copy(Word, nativeMethod, resultReg)
	a.x.AddressOf(afterNative, back)
	a.ask(toCallNative)

	a.x.Bind(back)
	a.x.Immediate(Ands, Word, ZR, nativeIsDone, 1) // Go leaves the other bits of a bool undefined
	a.x.JumpIf(Equal, a.outOfLine(a.StayInGo))
	a.x.Copy(Double, resultReg, nativeResult)
	a.takeOver()
}

// CallC relies on C to keep the registers from x19 on. SP is written once each way, so a signal never finds it wrong.
func (a *assembler) CallC(stack masm.Operand) {
	const goSP = objectReg
	const belowGo = 16 // a Go function keeps its caller's frame pointer just below its SP
	a.x.Immediate(Add, Double, goSP, SP, 0)
	a.x.Immediate(And, Double, resultReg, resultReg, -16)
	a.x.Immediate(Sub, Double, SP, resultReg, belowGo)
	a.x.Load(Double, scratch, inThread(abi.ThreadTarget))
	a.x.CallTo(scratch)
	a.x.Immediate(Add, Double, SP, goSP, 0)
	a.x.Copy(Double, resultReg, X0)
	a.address(Double, stackReg, stack)
}
