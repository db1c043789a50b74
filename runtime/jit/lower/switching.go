package lower

import (
	"unsafe"

	"govm/runtime/code"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// These stubs lead into compiled code and out of it. They make and read the frames that Go sees, and leave it to the
// back end to switch stacks. They may write below Stack, since signals arrive on a stack of their own.

func (w *stubWriter) writeSwitch(s abi.Stub) {
	switch s {
	case abi.StubInterpret:
		w.pushFrame()
		w.leave(abi.ExitCalling)
	case abi.StubCallGo:
		w.callGo()
	case abi.StubEnter:
		w.enter()
	case abi.StubContinue:
		w.FromGo()
		w.takeResult()
		w.ReturnUnpaired()
	case abi.StubReturn:
		w.FromGo()
		w.takeResult()
		w.Return()
	case abi.StubRestore:
		w.FromGo()
		w.eachSaved(func(register, saved Operand) { w.Move(Int64, register, saved) })
		w.takeResult()
		w.Return()
	case abi.StubLeave:
		w.StayInGo()
	case abi.StubInvalid:
		w.Increase(Int64, At(w.Stack, 0), -int64(len(w.CallPatch(0)))) // back to the site
		w.leave(abi.ExitInvalidated)
	case abi.StubThaw:
		w.Op(ssa.Sub, Int64, w.Stack, w.Stack, Const(8)) // the return address that led here is the top frame
		w.leave(abi.ExitThawing)
	case abi.StubSlow:
		w.saveAndLeave(abi.ExitSlow)
	case abi.StubOnPreempt: // Go cannot preempt compiled code, so its request becomes a poll
		w.OnPreempt(w.environment)
	case abi.StubOnFault:
		w.OnFault(w.environment, w.OutOfLine(w.faulted))
	default:
		panic("a stub has no code")
	}
}

// leave goes to Go with Stack as the thread's frame, and Result as its Result.
func (w *stubWriter) leave(reason int64) {
	w.Move(Int64, w.inThread(abi.ThreadResult), R(w.Result))
	w.Move(Int64, w.inThread(abi.ThreadFP), R(w.Stack))
	w.Move(Int32, w.inThread(abi.ThreadReason), Const(reason))
	w.ToGo(reason == abi.ExitReturned)
}

func (w *stubWriter) takeResult() { w.Move(Int64, R(w.Result), w.inThread(abi.ThreadResult)) }

// slot is a place in the interpreter frame at Stack.
func (w *stubWriter) slot(index int) Operand { return At(w.Stack, 8*int(code.SlotOf(index))) }

// pushHeader makes a frame's header of the method in Result and the link.
func (w *stubWriter) pushHeader(temp Reg) {
	link := abi.ResumeLink(w.environment.Resume)
	w.Push(w.Result)
	w.Move(Int64, R(temp), Const(*(*int64)(unsafe.Pointer(&link))))
	w.Push(temp)
}

func (w *stubWriter) pushFrame() {
	w.pushHeader(w.Temp)
	for i, r := range w.Params {
		w.Move(Int64, w.slot(i), R(r))
	}
}

func (w *stubWriter) callGo() {
	w.pushFrame()
	w.Move(Int64, w.inThread(abi.ThreadFP), R(w.Stack))
	w.CallNative()
	w.Op(ssa.Add, Int64, w.Stack, w.Stack, Const(8*code.HeaderSlots))
	w.Return()
}

func (w *stubWriter) enter() {
	w.FromGo()
	for i, r := range w.Params {
		w.Move(Int64, R(r), w.slot(i))
	}
	w.Move(Int32, R(w.Result), At(w.Stack, abi.HeaderMethod))
	w.CallIndirect(w.inThread(abi.ThreadTarget))
	w.entryReturn = w.Size()
	w.leave(abi.ExitReturned)
}

// eachSaved visits the registers that hold values, each with its place below the frame.
func (w *stubWriter) eachSaved(visit func(register, saved Operand)) {
	for r := range Reg(regalloc.Registers) {
		if (w.General | w.Floating).Has(r) {
			visit(R(r), w.slot(int(r)))
		}
	}
}

func (w *stubWriter) saveAndLeave(reason int64) {
	w.eachSaved(func(register, saved Operand) { w.Move(Int64, saved, register) })
	w.leave(reason)
}

// faulted is the slow path of an access that has faulted. Its site may need any floating-point register as a vector.
func (w *stubWriter) faulted() {
	size := Size(max(w.Vectors.Size, blockSize))
	for r := range Reg(regalloc.Registers) {
		if w.Floating.Has(r) {
			w.Move(size, At(w.Stack, 8*abi.SavedVector(w.Floating.Below(r))), R(r))
		}
	}
	w.EndVectors()
	w.saveAndLeave(abi.ExitFaulted)
}
