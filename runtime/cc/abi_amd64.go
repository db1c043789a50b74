package cc

import "debug/elf"

// IntRegisters is how many integer registers take arguments.
const IntRegisters = 6

// StackSize is the size of a thread's C stack: HotSpot's default, and some for Go's runtime.
const StackSize = 1<<20 + 64<<10

const (
	globalData  = uint32(elf.R_X86_64_GLOB_DAT)
	glibcLoader = "/lib64/ld-linux-x86-64.so.2"
	muslLoader  = "/lib/ld-musl-x86_64.so.1"
	// The offsets of the stack pointer and the program counter in a ucontext_t.
	contextSP, contextPC = 160, 168
	// standardFloats is MXCSR as a process starts with it. The flags only record what has happened.
	standardFloats, floatFlags = 0x1F80, 0x3F
	// contextLink is 0, as no register has the return address.
	contextLink = 0
)

// VaList is C's va_list. A float arrives in it as a double, and a narrow integer as an int.
type VaList struct {
	intOffset, floatOffset uint32
	stack, registers       uintptr
}

const (
	intsEnd   = 8 * IntRegisters
	floatsEnd = intsEnd + 16*FloatRegisters
)

// Variadic returns the arguments that follow so many named ones, which must be integers in registers.
func (in *Incoming) Variadic(named int) VaList {
	return VaList{uint32(8 * named), intsEnd, in.Stack, addressOf(&in.Int)}
}

// Next returns the bits of the next argument.
func (v *VaList) Next(kind Kind) uint64 {
	var address uintptr
	switch {
	case kind == Integer && v.intOffset < intsEnd:
		address = v.registers + uintptr(v.intOffset)
		v.intOffset += 8
	case kind == Floating && v.floatOffset < floatsEnd:
		address = v.registers + uintptr(v.floatOffset)
		v.floatOffset += 16
	default:
		address = v.stack
		v.stack += 8
	}
	return *at[uint64](address)
}
