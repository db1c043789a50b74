package lower

import (
	"govm/runtime/cc"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/ssa"
)

// These stubs decide whether a call of C is brief (abi.BriefCall), and if so go on to abi.StubCallC.

// gatherArguments completes the thread's Args, whose address it leaves in args. It declines on a thread that has yet to
// call C through Go.
func (w *stubWriter) gatherArguments(args Reg) {
	w.JumpIf(IsZero(Int64, w.inThread(abi.ThreadSystemSP)), w.decline)
	w.Move(Int64, R(args), w.inThread(abi.ThreadArgs))
	for i, r := range w.Params {
		w.Move(Int64, At(args, 8*i), R(r))
	}
}

// callJNI is the code of a native in C.
func (w *stubWriter) callJNI() {
	call := w.Temp
	args := w.temps[0]
	word := w.temps[1]
	w.keepOrder(ssa.LoadFence) // the method got its entry before it got this code
	w.Move(Int32, R(call), w.record(w.Result, abi.MethodEntry))
	w.Move(Int64, R(call), w.record(call, abi.EntryCall))
	w.Move(Int64, R(word), At(call, abi.CallFunction))
	w.JumpIf(IsZero(Int64, R(word)), w.decline)
	w.keepOrder(ssa.LoadFence) // and the call was described before it got its function
	w.gatherArguments(args)
	w.Move(Int64, w.inThread(abi.ThreadTarget), R(word))
	w.Move(Int64, R(word), w.inThread(abi.ThreadJNIEnv))
	w.Move(Int64, At(args, 8*abi.ArgEnv), R(word))
	w.Move(Int64, R(word), At(call, abi.CallClass))
	w.Move(Int64, At(args, 8*abi.ArgClass), R(word))

	index := w.temps[2]
	end := w.temps[3]
	null := w.temps[4]
	w.Move(Int32, R(index), Const(0))
	w.Move(Int32, R(null), Const(0))
	w.Move(Int32, R(end), At(call, abi.CallHandles))
	w.eachIndex(index, end, func() {
		argument := Indexed(args, index, 8, 0)
		w.Address(Int64, word, argument)
		w.MoveIf(IsZero(Int32, argument), Int64, word, R(null))
		w.Move(Int64, Indexed(args, index, 8, 8*abi.ArgHandles), R(word))
	})
	w.Jump(w.StubLabel(abi.StubCallC))
}

// downcall is MethodHandle.linkToNative. Its first argument is the function, and its last the NativeEntryPoint.
func (w *stubWriter) downcall() {
	call, function := w.Temp, w.Params[0]
	args := w.temps[0]
	entryPoint := w.temps[1]
	offset := w.temps[2]
	w.keepOrder(ssa.LoadFence) // as in callJNI
	w.gatherArguments(args)
	w.Move(Int8, R(entryPoint), w.record(w.Result, abi.MethodArgs))
	w.Move(Int32, R(entryPoint), Indexed(args, entryPoint, 8, -8))
	w.Move(Int32, R(offset), w.record(w.Result, abi.MethodEntry))
	w.Move(Int32, R(offset), w.record(offset, abi.EntryY))
	w.Address(Int64, entryPoint, w.field(entryPoint, 0))
	w.Move(Int64, R(call), Indexed(entryPoint, offset, 1, 0))
	w.declineUnlessBrief(call, function)
	w.Move(Int64, w.inThread(abi.ThreadTarget), R(function))
	w.Jump(w.StubLabel(abi.StubCallC))
}

// declineUnlessBrief asks the cache of verdicts.
func (w *stubWriter) declineUnlessBrief(call, function Reg) {
	verdict, index := w.temps[0], w.temps[1]
	w.Move(Int64, R(verdict), At(call, abi.CallVerdicts))
	w.JumpIf(IsZero(Int64, R(verdict)), w.decline)
	w.Op(ssa.Ushr, Int64, index, function, Const(abi.VerdictShift))
	w.Op(ssa.And, Int32, index, index, Const(1<<abi.VerdictBits-1))
	w.Move(Int64, R(verdict), Indexed(verdict, index, 8, 0))
	w.JumpIf(IsZero(Int64, R(verdict)), w.decline)
	w.JumpIf(Compare(Int64, R(function), ssa.Ne, At(verdict, abi.VerdictFunction)), w.decline)

	left := index
	original := w.temps[2]
	copied := w.temps[3]
	word := w.temps[4]
	w.Move(Int64, R(left), At(verdict, abi.VerdictCodeLength))
	w.JumpIf(IsZero(Int64, R(left)), w.decline)
	w.Move(Int64, R(original), At(verdict, abi.VerdictCode))
	w.Move(Int64, R(copied), At(verdict, abi.VerdictCopy))
	round := w.here()
	w.Op(ssa.Sub, Int64, left, left, Const(1))
	w.Move(Int64, R(word), Indexed(original, left, 8, 0))
	w.JumpIf(Compare(Int64, R(word), ssa.Ne, Indexed(copied, left, 8, 0)), w.decline)
	w.JumpIf(IsZero(Int64, R(left)).Not(), round)
}

// callC is abi.StubCallC. The method gets a frame, so that a crash report or a profile finds the Java stack.
func (w *stubWriter) callC() {
	call := w.C.Kept
	w.pushHeader(w.C.Spare)
	w.Move(Int64, w.inThread(abi.ThreadFP), R(w.Stack))
	w.Move(Int32, R(w.Result), w.record(w.Result, abi.MethodEntry))
	w.Move(Int32, w.inThread(abi.ThreadPC), R(w.Result))
	w.copyTo(Int64, call, w.Temp)
	w.passToC(call)
	w.Move(Int64, R(w.Result), w.inThread(abi.ThreadSystemSP))
	w.Move(Int64, R(w.Result), At(w.Result, 0))
	w.CallC(At(w.Stack, 8*code.HeaderSlots))
	w.returnFromC(At(call, abi.CallResult))
}

// passToC loads C's registers from the thread's Args.
func (w *stubWriter) passToC(call Reg) {
	args, loaded := w.C.Spare, w.NewLabel()
	load := func(to Reg, place cc.Place) {
		w.Move(Int32, R(w.Result), At(call, abi.CallSources+4*int(place)))
		w.Move(Int64, R(to), Indexed(args, w.Result, 8, 0))
	}
	w.Move(Int64, R(args), w.inThread(abi.ThreadArgs))
	for i, r := range w.C.Ints {
		load(r, cc.IntPlace(i))
	}
	w.JumpIf(IsZero(Int32, At(call, abi.CallHasFloats)), loaded)
	for i, r := range w.C.Floats {
		load(r, cc.FloatPlace(i))
	}
	w.Bind(loaded)
}

// returnFromC takes the place of the abi.ResultKind.
func (w *stubWriter) returnFromC(kind Operand) {
	other, boolean := w.NewLabel(), w.NewLabel()
	w.JumpIf(Compare(Int32, kind, ssa.Ne, Const(int64(abi.ResultWord))), other)
	w.Return()
	w.Bind(other)
	w.JumpIf(Compare(Int32, kind, ssa.Eq, Const(int64(abi.ResultBoolean))), boolean)
	w.Move(Int64, R(w.Result), R(w.C.Floats[0]))
	w.Return()
	w.Bind(boolean)
	w.SetIf(AnyBits(Int8, R(w.Result), Const(0xFF)), w.Result)
	w.Return()
}
