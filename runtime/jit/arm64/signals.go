package arm64

import (
	"unsafe"

	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
)

// A handler is a C function. It keeps its three arguments for Go's, and changes only registers that a callee may.
const context, interruptedPC, word = X0 + 2, X0 + 9, X0 + 10

// Registers are those of an interrupted thread, as the kernel's ucontext has them: x0 to x30, SP and the PC.
type Registers [33]uintptr

const contextPC = SP + 1

func inContext(r Reg) Address {
	const first = 184
	return At(context, first+8*int64(r))
}

// inCache runs the handler's body if the signal interrupted compiled code.
func (a *assembler) inCache(environment abi.Environment, body func()) {
	outside := a.x.NewLabel()
	a.x.Load(Double, interruptedPC, inContext(contextPC))
	a.addConstant(Double, scratch, interruptedPC, -int64(environment.CacheStart))
	a.apply(Subs, Double, ZR, scratch, masm.Const(int64(environment.CacheSize)))
	a.x.JumpIf(HigherOrSame, outside)
	body()
	a.x.Bind(outside)
	a.x.Constant(Double, scratch, int64(environment.GoHandler))
	a.x.JumpTo(scratch)
}

func (a *assembler) OnPreempt(environment abi.Environment) {
	a.inCache(environment, func() {
		a.x.Load(Double, scratch, inContext(threadReg))
		a.x.Constant(Double, word, -1)
		a.x.Store(Double, word, At(scratch, int64(abi.ThreadLimit)))
	})
}

func (a *assembler) OnFault(environment abi.Environment, faulted masm.Label) {
	a.inCache(environment, func() {
		a.backToLoadExclusive()
		a.x.Load(Double, scratch, inContext(stackReg))
		a.x.Store(Double, interruptedPC, Before(scratch, -8))
		a.x.Store(Double, scratch, inContext(stackReg))
		a.x.AddressOf(scratch, Label(faulted))
		a.x.Store(Double, scratch, inContext(contextPC))
		a.x.Emit(Ret)
	})
}

// backToLoadExclusive moves interruptedPC from an exclusive store to the load that has its site.
func (a *assembler) backToLoadExclusive() {
	a.x.Load(Word, word, At(interruptedPC, 0))
	a.apply(And, Word, word, word, masm.Const(StoreExclusiveMask))
	a.apply(Subs, Word, ZR, word, masm.Const(StoreExclusiveBits))
	a.x.Immediate(Sub, Double, scratch, interruptedPC, exclusiveSpan)
	a.x.Select(Csel, Double, interruptedPC, scratch, interruptedPC, Equal)
}

// The instructions at which a return address is in the link register and not on the stack.
const (
	pushLink   = 0xF81F8EFE // str x30, [x23, #-8]!
	jumpToLink = 0xD61F03C0 // br x30
)

// Standing returns where a thread stands that a signal has interrupted in the code cache. Before a callee's frame is
// there, and after it has gone, that is in the caller. A signal's handler may call it.
//
//go:nosplit
func (r *Registers) Standing() (pc, stack uintptr) {
	pc = r[contextPC]
	switch *(*uint32)(unsafe.Add(nil, pc)) {
	case pushLink, jumpToLink, Ret:
		pc = r[LR]
	}
	return pc, r[stackReg]
}
