package amd64

import (
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// Where the kernel's ucontext has the interrupted registers.
const contextR15, contextSP, contextIP = 96, 160, 168

// inCache runs the handler's body if the signal interrupted compiled code. It may use AX, CX and R8.
func (w *stubWriter) inCache(body func()) {
	outside := w.NewLabel()
	w.Constant(AX, -int64(w.CacheStart))
	w.Op(Add, Quad, AX, At(DX, contextIP))
	w.WithConstant(Cmp, Quad, R(AX), int64(w.CacheSize))
	w.JumpIf(AboveOrEqual, outside)
	body()
	w.Bind(outside)
	w.Constant(AX, int64(w.GoHandler))
	w.Do(JumpTo, Long, R(AX))
}

// onPreempt turns Go's request to preempt, which it cannot carry out in compiled code, into a poll.
func (w *stubWriter) onPreempt() {
	w.inCache(func() {
		w.Op(Load, Quad, AX, At(DX, contextR15))
		w.WithConstant(Store, Quad, At(AX, abi.ThreadLimit), -1)
	})
}

// onFault makes a faulting instruction look like a call to a slow path.
func (w *stubWriter) onFault() {
	faulted := w.NewLabel()
	w.inCache(func() {
		w.WithConstant(Sub, Quad, At(DX, contextSP), 8)
		w.Op(Load, Quad, AX, At(DX, contextSP))
		w.Op(Load, Quad, CX, At(DX, contextIP))
		w.Op(Store, Quad, CX, At(AX, 0))
		w.Op(Lea, Quad, AX, AtLabel(faulted))
		w.Op(Store, Quad, AX, At(DX, contextIP))
		w.Ret()
	})
	w.Bind(faulted)
	for r := X0; r < floatTemp; r++ { // the site may need any as a vector
		w.Packed(StoreVector, w.vectorSize(), r, None, At(SP, 8*abi.SavedVector(int(r-X0))))
	}
	w.ZeroUpper()
	w.saveAndLeave(abi.ExitFaulted)
}
