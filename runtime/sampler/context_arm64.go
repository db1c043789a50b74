package sampler

import "govm/runtime/jit"

// registers are those of the kernel's sigcontext, by their places in it.
type registers [33]uintptr

const (
	generalRegisters = 28
	frameRegister    = 29
	stackRegister    = 31
	pcRegister       = 32
	// frameRecordBelow is how far below the stack pointer Go may save a frame pointer.
	frameRecordBelow = 8
)

// signalContext is the beginning of a ucontext_t.
type signalContext struct {
	_         [23]uintptr
	registers registers
}

// caller returns where a function would return to if a signal's handler had only just forged its call.
//
//go:nosplit
func (r *registers) caller() (pc, sp uintptr) {
	const linkRegister, pushed = 30, 16
	return r[linkRegister], r[stackRegister] + pushed
}

// standInCompiled gives a thread in the code cache the Java stack for its stack.
//
//go:nosplit
func (r *registers) standInCompiled() {
	r[pcRegister], r[stackRegister] = (*jit.Arm64Registers)(r).Standing()
}
