package amd64

import (
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// Where the kernel's ucontext has the interrupted registers.
const contextR15, contextSP, contextIP = 96, 160, 168

// inCache runs the handler's body if the signal interrupted compiled code. It may use AX, CX and R8.
func (a *assembler) inCache(environment abi.Environment, body func()) {
	outside := a.x.NewLabel()
	a.x.Constant(AX, -int64(environment.CacheStart))
	a.x.Op(Add, Quad, AX, At(DX, contextIP))
	a.x.WithConstant(Cmp, Quad, R(AX), int64(environment.CacheSize))
	a.x.JumpIf(AboveOrEqual, outside)
	body()
	a.x.Bind(outside)
	a.x.Constant(AX, int64(environment.GoHandler))
	a.x.Do(JumpTo, Long, R(AX))
}

func (a *assembler) OnPreempt(environment abi.Environment) {
	a.inCache(environment, func() {
		a.x.Op(Load, Quad, AX, At(DX, contextR15))
		a.x.WithConstant(Store, Quad, At(AX, abi.ThreadLimit), -1)
	})
}

func (a *assembler) OnFault(environment abi.Environment, faulted masm.Label) {
	a.inCache(environment, func() {
		a.x.WithConstant(Sub, Quad, At(DX, contextSP), 8)
		a.x.Op(Load, Quad, AX, At(DX, contextSP))
		a.x.Op(Load, Quad, CX, At(DX, contextIP))
		a.x.Op(Store, Quad, CX, At(AX, 0))
		a.x.Op(Lea, Quad, AX, AtLabel(Label(faulted)))
		a.x.Op(Store, Quad, AX, At(DX, contextIP))
		a.x.Ret()
	})
}
