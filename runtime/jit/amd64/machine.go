// Package amd64 is the back end for x86-64. It selects the instructions for the operations of package masm, and
// switches between Go and compiled code. Package x86 encodes them. No logic of the VM belongs here.
package amd64

import (
	"encoding/binary"
	"math"

	"govm/runtime/cc"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/simd"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// The registers that hold no values. AX and DX are those that division, multiplication and cmpxchg need anyway.
const (
	threadReg, heapReg = R15, R14
	floatTemp          = X15

	general  regalloc.Set = 0x0000_FFFF &^ (1<<AX | 1<<DX | 1<<SP | 1<<threadReg | 1<<heapReg)
	floating regalloc.Set = 0xFFFF_0000 &^ (1 << floatTemp)
)

var params = [abi.RegisterParams]Reg{SI, DI, CX, R8, R9, R10}

// Machine returns the description of x86-64. A masm.Reg has the number of its x86.Reg. The code uses AVX2 from
// the level 2 on and AVX-512 from 3, if this processor has them.
func Machine(level int) *masm.Machine { return machineWith(featuresUpTo(level)) }

func machineWith(f features) *masm.Machine {
	m := &masm.Machine{
		Machine:        regalloc.Machine{General: general, Floating: floating},
		Thread:         masm.Reg(threadReg),
		Heap:           masm.Reg(heapReg),
		Stack:          masm.Reg(SP),
		Result:         masm.Reg(AX),
		Temp:           masm.Reg(DX),
		FloatTemp:      masm.Reg(floatTemp),
		Features:       uint(f),
		MemoryOperands: true,
		HasMulAdd:      f.has(avx2),
		HasCastagnoli:  true,
		IsImmediate:    FitsLong,
		Vectors:        simd.Unit{Size: f.vectorSize(), LoopSize: f.loopSize(), Has: f.hasVectorInstr},
		CopySize:       f.loopSize(),
		LargestCode:    math.MaxInt32,
		C:              convention(),
		NewAssembler:   func() masm.Assembler { return &assembler{x: Assembler{NoVex: !f.has(avx2)}, features: f} },
		CallPatch:      callPatch,
		MoveCode:       moveCode,
	}
	for _, r := range params {
		m.Params = append(m.Params, masm.Reg(r))
	}
	return m
}

// convention is that of System V.
func convention() masm.Convention {
	c := masm.Convention{Kept: masm.Reg(BX), Spare: masm.Reg(R13)}
	for _, r := range [...]Reg{DI, SI, DX, CX, R8, R9} {
		c.Ints = append(c.Ints, masm.Reg(r))
	}
	for i := range cc.FloatRegisters {
		c.Floats = append(c.Floats, masm.Reg(X0)+masm.Reg(i))
	}
	return c
}

func callPatch(distance int) []byte {
	var patch Assembler
	patch.Call(patch.LabelAt(distance))
	return patch.Finish()
}

func moveCode(code []byte, stubUses []int32, distance int) {
	for _, at := range stubUses {
		binary.LittleEndian.PutUint32(code[at:], binary.LittleEndian.Uint32(code[at:])-uint32(distance))
	}
}
