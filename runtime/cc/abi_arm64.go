package cc

import (
	"debug/elf"
	"unsafe"
)

// IntRegisters is how many integer registers take arguments.
const IntRegisters = 8

// StackSize is the size of a thread's C stack: HotSpot's default, which is just too small for a huge page.
const StackSize = 2040 << 10

const (
	globalData  = uint32(elf.R_AARCH64_GLOB_DAT)
	glibcLoader = "/lib/ld-linux-aarch64.so.1"
	muslLoader  = "/lib/ld-musl-aarch64.so.1"
	// The offsets of the stack pointer and the program counter in a ucontext_t.
	contextSP, contextPC = 432, 440
	// standardFloats is FPCR as a process starts with it. The flags are in another register.
	standardFloats, floatFlags = 0, 0
	// contextLink is that of the register with the return address.
	contextLink = 424
)

// VaList is C's va_list. A float arrives in it as a double, and a narrow integer as an int.
type VaList struct {
	stack, intsEnd, floatsEnd uintptr
	// The offsets count up to 0.
	intOffset, floatOffset int32
}

// Variadic returns the arguments that follow so many named ones, which must be integers in registers.
func (in *Incoming) Variadic(named int) VaList {
	return VaList{
		stack:       in.Stack,
		intsEnd:     addressOf(&in.Int) + unsafe.Sizeof(in.Int),
		floatsEnd:   addressOf(&in.vectors) + unsafe.Sizeof(in.vectors),
		intOffset:   int32(-8 * (IntRegisters - named)),
		floatOffset: -16 * FloatRegisters,
	}
}

// Next returns the bits of the next argument.
func (v *VaList) Next(kind Kind) uint64 {
	var address uintptr
	switch {
	case kind == Integer && v.intOffset < 0:
		address = v.intsEnd + uintptr(v.intOffset)
		v.intOffset += 8
	case kind == Floating && v.floatOffset < 0:
		address = v.floatsEnd + uintptr(v.floatOffset)
		v.floatOffset += 16
	default:
		address = v.stack
		v.stack += 8
	}
	return *at[uint64](address)
}
