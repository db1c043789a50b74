package amd64

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
	"govm/runtime/thread"
)

type stubWriter struct {
	Assembler
	abi.Environment
	interpret, copyUnchecked Label
}

// Stubs returns the stubs' code, and the offset to which methods that Go entered return.
func Stubs(environment abi.Environment) (bytes []byte, entryReturn int) {
	w := &stubWriter{Environment: environment}
	w.interpret = w.Here()
	for s, write := range [abi.StubCount]func(){
		abi.StubInterpret: w.toInterpreter, abi.StubEnter: func() { entryReturn = w.enter() }, abi.StubContinue: w.resume, abi.StubReturn: w.answer, abi.StubRestore: w.restore,
		abi.StubInvalid: w.invalid, abi.StubThaw: w.thaw, abi.StubOnPreempt: w.onPreempt, abi.StubOnFault: w.onFault, abi.StubIdentityHash: w.identityHash, abi.StubArrayCopy: w.arrayCopy, abi.StubCopyChecked: w.copyChecked, abi.StubMove: w.move,
		abi.StubBytesEqual: w.bytesEqual, abi.StubClone: w.clone, abi.StubNewArray: w.newArray, abi.StubIsInstance: w.isInstance, abi.StubIsAssignableFrom: w.isAssignableFrom,
		abi.StubHashBytes: w.hashBytes, abi.StubCompareBytes: w.compareBytes, abi.StubIndexOfByte: w.indexOfByte, abi.StubHasNegatives: w.hasNegatives, abi.StubCountPositives: w.countPositives,
		abi.StubIsInterface: w.isInterface, abi.StubIsArray: w.hasTrait(classSort, meta.IsArray), abi.StubIsPrimitive: w.hasTrait(classSort, meta.IsPrimitive),
		abi.StubAccessFlags: w.flagsAt(classFlags), abi.StubModifiers: w.flagsAt(classModifiers),
		abi.StubSlow: func() { w.saveAndLeave(abi.ExitSlow) }, abi.StubLock: w.lock, abi.StubUnlock: w.unlock,
		abi.StubCurrentThread: w.onThread(Load, AX, threadObject), abi.StubCarrier: w.onThread(Load, AX, threadCarrier), abi.StubSetCurrentThread: w.onThread(Store, DI, threadObject),
		abi.StubScopedValues: w.onThread(Load, AX, threadScoped), abi.StubSetScopedValues: w.onThread(Store, SI, threadScoped), abi.StubPin: w.countPins(1), abi.StubUnpin: w.countPins(-1),
	} {
		if write(); len(w.Code) > abi.Stub(s+1).Offset() {
			panic("a stub has outgrown its room")
		}
		w.Align(abi.StubSize)
	}
	return w.Finish(), entryReturn
}

// fromGo switches to the Java stack. The trampoline has put the thread in its register, and its way back in BX.
func (w *stubWriter) fromGo() {
	w.Op(Store, Quad, SP, At(self, threadGoSP))
	w.Op(Store, Quad, BP, At(self, threadGoBP))
	w.Op(Store, Quad, BX, At(self, threadGoLeave))
	w.Op(Load, Quad, SP, At(self, threadFP))
	w.Constant(base, int64(uintptr(heap.Addr(0).Pointer())))
}

// toGo leaves with the stack pointer as the thread's frame, and AX as its Result.
func (w *stubWriter) toGo(exit int64) {
	w.Op(Store, Quad, AX, At(self, threadResult))
	w.Op(Store, Quad, SP, At(self, threadFP))
	w.WithConstant(Store, Long, At(self, threadExit), exit)
	w.Op(Load, Quad, SP, At(self, threadGoSP))
	if w.Op(Load, Quad, BP, At(self, threadGoBP)); exit == abi.ExitReturned {
		w.Ret()
	} else {
		w.Do(JumpTo, Long, At(self, threadGoLeave))
	}
}

func slotAt(index int) Operand { return At(SP, 8*int(code.SlotOf(index))) }

func (w *stubWriter) toInterpreter() {
	link := abi.ResumeLink(w.Resume)
	w.Push(AX)
	w.Constant(DX, *(*int64)(unsafe.Pointer(&link)))
	w.Push(DX)
	for i, r := range params {
		w.Op(Store, Quad, r, slotAt(i))
	}
	w.toGo(abi.ExitCalling)
}

func (w *stubWriter) enter() (returnOffset int) {
	w.fromGo()
	for i, r := range params {
		w.Op(Load, Quad, r, slotAt(i))
	}
	w.Op(Load, Long, AX, At(SP, int(unsafe.Offsetof(thread.Header{}.Method))))
	w.Do(CallTo, Long, At(self, threadTarget))
	returnOffset = len(w.Code)
	w.toGo(abi.ExitReturned)
	return returnOffset
}

// eachSaved moves the registers to or from their places below the frame. Signals arrive on a stack of their own.
func (w *stubWriter) eachSaved(general, vector Opcode) {
	for r := range Reg(ssa.Registers) {
		if usable>>r&1 != 0 && r < X0 {
			w.Op(general, Quad, r, slotAt(int(r)))
		} else if usable>>r&1 != 0 {
			w.Vex(vector.Double(), Long, r, None, slotAt(int(r)))
		}
	}
}

func (w *stubWriter) saveAndLeave(exit int64) {
	w.eachSaved(Store, StoreScalar)
	w.toGo(exit)
}

func (w *stubWriter) answer() {
	w.fromGo()
	w.Op(Load, Quad, AX, At(self, threadResult))
	w.Ret()
}

func (w *stubWriter) restore() {
	w.fromGo()
	w.eachSaved(Load, LoadScalar)
	w.Op(Load, Quad, AX, At(self, threadResult))
	w.Ret()
}

func (w *stubWriter) resume() {
	w.fromGo()
	w.Op(Load, Quad, AX, At(self, threadResult))
	w.Pop(DX) // and not ret, which the processor would mispredict
	w.Do(JumpTo, Long, R(DX))
}

func (w *stubWriter) invalid() {
	w.WithConstant(Sub, Quad, At(SP, 0), CallSize)
	w.toGo(abi.ExitInvalidated)
}

// thaw leaves with the return address that led here as the top frame.
func (w *stubWriter) thaw() {
	w.WithConstant(Sub, Quad, R(SP), 8)
	w.toGo(abi.ExitThawing)
}
