// Package arm64 is the back end for arm64. It selects the instructions for the operations of package masm, and switches
// between Go and compiled code. Package a64 encodes them. No logic of the VM belongs here.
//
// The Java stack has a register of its own, since its frames are multiples of 8 bytes and SP must be one of 16. So SP
// stays in the frame of Enter. Compiled code leaves alone what Go and the system own: SP, x18, the goroutine in x28 and
// the frame pointer in x29. A signal's handler thus finds the goroutine where it expects it.
//
// A callee's first instruction pushes the link register, and its last but one pops that. Between them the stack looks
// as it does on x86-64, and the link register is free.
package arm64

import (
	"golang.org/x/sys/cpu"

	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/simd"
)

// Values are in x0 to x15 and in v16 to v31. The masm.Reg of each has its number.
const (
	general  regalloc.Set = 0x0000_FFFF
	floating regalloc.Set = 0xFFFF_0000
)

// The registers that hold no values. C keeps those from x19 on.
const (
	// The scratch registers last for one operation. Mostly the first has an address, and the second a constant.
	scratch, scratch2 = X0 + 16, X0 + 17

	resultReg, tempReg = X0 + 19, X0 + 20
	threadReg, heapReg = X0 + 21, X0 + 22
	stackReg           = X0 + 23
	// metaReg and cardsReg have the addresses of the metadata and the card table, which are too far from the heap's
	// base for an offset.
	metaReg, cardsReg = X0 + 24, X0 + 25
	// invalidReg has that of abi.StubInvalid, which a bl may not reach.
	invalidReg = X0 + 26
	// objectReg has that of the object or the record that was last read or written.
	objectReg = X0 + 27

	floatTemp                   = V0 + 7
	floatScratch, floatScratch2 = V0 + 6, V0 + 5
)

// unallocated is added to a register that holds no values, to make its masm.Reg.
const unallocated = regalloc.Registers

func named(r Reg) masm.Reg { return unallocated + masm.Reg(r) }

// reg returns the register that a masm.Reg stands for.
func reg(r masm.Reg) Reg {
	switch {
	case r >= unallocated:
		return Reg(r - unallocated)
	case floating.Has(r):
		return V0 + Reg(r)
	}
	return Reg(r)
}

// features are the extensions of ARMv8.0 that the code may use.
type features struct{ lse, crc32 bool }

func (f features) bits() (set uint) {
	for i, has := range [...]bool{f.lse, f.crc32} {
		if has {
			set |= 1 << i
		}
	}
	return set
}

const vectorSize = int(Quad)

// Machine returns the description of this processor.
func Machine() *masm.Machine {
	return machineWith(features{lse: cpu.ARM64.HasATOMICS, crc32: cpu.ARM64.HasCRC32})
}

func machineWith(f features) *masm.Machine {
	const argumentsOfC = 8
	m := &masm.Machine{
		Machine:       regalloc.Machine{General: general, Floating: floating},
		Thread:        named(threadReg),
		Heap:          named(heapReg),
		Stack:         named(stackReg),
		Result:        named(resultReg),
		Temp:          named(tempReg),
		FloatTemp:     named(floatTemp),
		HasMulAdd:     true,
		HasCastagnoli: f.crc32,
		IsImmediate:   func(k int64) bool { return k == int64(int16(k)) }, // one instruction makes those
		Vectors:       simd.Unit{Size: vectorSize, LoopSize: vectorSize, Has: hasVectorInstr},
		CopySize:      vectorSize,
		WeakOrder:     true,
		LargestCode:   LabelReach,
		C:             masm.Convention{Kept: named(tempReg), Spare: argumentsOfC + 1},
		NewAssembler:  func() masm.Assembler { return &assembler{features: f} },
		CallPatch:     callPatch,
		MoveCode:      func([]byte, []int32, int) {}, // see LinkMovable
		Features:      f.bits(),
	}
	for i := range masm.Reg(abi.RegisterParams) {
		m.Params = append(m.Params, i)
	}
	for i := range Reg(argumentsOfC) {
		m.C.Ints = append(m.C.Ints, masm.Reg(i))
		m.C.Floats = append(m.C.Floats, named(V0+i))
	}
	return m
}

// callPatch is the same at any distance.
func callPatch(int) []byte {
	var patch Assembler
	patch.CallTo(invalidReg)
	return patch.Finish()
}
