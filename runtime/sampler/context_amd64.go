package sampler

// registers are those of the kernel's sigcontext, by their places in it.
type registers [17]uintptr

const (
	generalRegisters = 15
	frameRegister    = 10
	stackRegister    = 15
	pcRegister       = 16
	// frameRecordBelow is how far below the stack pointer Go may save a frame pointer.
	frameRecordBelow = 0
)

// signalContext is the beginning of a ucontext_t.
type signalContext struct {
	_         [5]uintptr
	registers registers
}

// caller returns where a function would return to if it had only just been called.
//
//go:nosplit
func (r *registers) caller() (pc, sp uintptr) {
	return *at[uintptr](r[stackRegister]), r[stackRegister] + 8
}

// standInCompiled has nothing to do, since compiled code runs on the processor's own stack.
//
//go:nosplit
func (r *registers) standInCompiled() {}
