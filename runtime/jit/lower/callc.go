package lower

import (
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
	w.Move(Int32, R(call), w.record(w.Result, abi.MethodEntry))
	w.Move(Int64, R(call), w.record(call, abi.EntryCall))
	w.Move(Int64, R(word), At(call, abi.CallFunction))
	w.JumpIf(IsZero(Int64, R(word)), w.decline)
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
	code := w.temps[2]
	copied := w.temps[3]
	word := w.temps[4]
	w.Move(Int64, R(left), At(verdict, abi.VerdictCodeLength))
	w.JumpIf(IsZero(Int64, R(left)), w.decline)
	w.Move(Int64, R(code), At(verdict, abi.VerdictCode))
	w.Move(Int64, R(copied), At(verdict, abi.VerdictCopy))
	round := w.here()
	w.Op(ssa.Sub, Int64, left, left, Const(1))
	w.Move(Int64, R(word), Indexed(code, left, 8, 0))
	w.JumpIf(Compare(Int64, R(word), ssa.Ne, Indexed(copied, left, 8, 0)), w.decline)
	w.JumpIf(IsZero(Int64, R(left)).Not(), round)
}
