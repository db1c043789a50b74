package amd64

import (
	"math/bits"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// vectorSize is that of AVX2, in bytes.
const vectorSize = 32

// The prefixes and maps of the packed instructions.
const (
	packed, packed38            Opcode = 0x660100, 0x660200
	packedFloats, packedDoubles Opcode = 0x100, 0x660100
)

// integerVectorOpcodes has the instructions for elements of 1, 2, 4 and 8 bytes, and 0 where there is none.
var integerVectorOpcodes = [...][4]Opcode{
	ssa.Add:  {packed | 0xFC, packed | 0xFD, packed | 0xFE, packed | 0xD4},
	ssa.Sub:  {packed | 0xF8, packed | 0xF9, packed | 0xFA, packed | 0xFB},
	ssa.Mul:  {1: packed | 0xD5, 2: packed38 | 0x40},
	ssa.And:  {packed | 0xDB, packed | 0xDB, packed | 0xDB, packed | 0xDB},
	ssa.Or:   {packed | 0xEB, packed | 0xEB, packed | 0xEB, packed | 0xEB},
	ssa.Xor:  {packed | 0xEF, packed | 0xEF, packed | 0xEF, packed | 0xEF},
	ssa.Min:  {2: packed38 | 0x39},
	ssa.Max:  {2: packed38 | 0x3D},
	ssa.Shl:  {2: packed | 0x72, 3: packed | 0x73},
	ssa.Shr:  {2: packed | 0x72},
	ssa.Ushr: {2: packed | 0x72, 3: packed | 0x73},
}

var (
	floatingVectorOpcodes = [...]Opcode{ssa.Add: 0x58, ssa.Sub: 0x5C, ssa.Mul: 0x59, ssa.Div: 0x5E, ssa.Sqrt: 0x51}
	broadcasts            = [4]Opcode{packed38 | 0x78, packed38 | 0x79, packed38 | 0x58, packed38 | 0x59}
	// shiftDigits tell the shifts apart, in the place of a register.
	shiftDigits = [...]Reg{ssa.Shl: 6, ssa.Shr: 4, ssa.Ushr: 2}
)

func log2(size int) int { return bits.TrailingZeros(uint(size)) }

// vectorOpcode returns the instruction for arithmetic on elements of the given size, or 0.
func vectorOpcode(op ssa.Op, t ssa.Type, size int) Opcode {
	switch {
	case !ssa.IsFloating(t) && int(op) < len(integerVectorOpcodes):
		return integerVectorOpcodes[op][log2(size)]
	case !ssa.IsFloating(t) || int(op) >= len(floatingVectorOpcodes) || floatingVectorOpcodes[op] == 0:
		return 0
	case t == ssa.Double:
		return packedDoubles | floatingVectorOpcodes[op]
	default:
		return packedFloats | floatingVectorOpcodes[op]
	}
}

func hasVectorOp(op ssa.Op, t ssa.Type, size int) bool { return vectorOpcode(op, t, size) != 0 }

// Vector gives each lane the register of its number, and keeps the counter in AX.
func (a *assembler) Vector(kernel *ssa.Kernel, out masm.Reg, args []masm.Operand) {
	bound, done := Reg(args[1].Reg), a.x.NewLabel()
	for i, lane := range kernel.Lanes {
		if sum := X0 + Reg(i); lane.Op == ssa.Phi {
			a.x.Vex(XorVector, Long, sum, sum, R(sum))
		}
	}
	a.x.Op(SignLong, Quad, AX, R(Reg(args[0].Reg)))
	a.x.Op(Cmp, Quad, AX, R(bound))
	a.x.JumpIf(GreaterOrEqual, done)
	for i, lane := range kernel.Lanes {
		if own := X0 + Reg(i); lane.Op == ssa.Param {
			a.x.Vex(ToVector, Quad, own, None, R(Reg(args[lane.Arg].Reg)))
			a.x.Vex(broadcasts[log2(kernel.Size)]|Wide, Long, own, None, R(own))
		}
	}
	a.AlignLoop()
	round := a.x.Here()
	for i, lane := range kernel.Lanes {
		a.lane(X0+Reg(i), lane, kernel.Size, args)
	}
	a.x.WithConstant(Add, Quad, R(AX), int64(vectorSize/kernel.Size))
	a.x.Op(Cmp, Quad, SP, inThread(abi.ThreadLimit))
	a.x.JumpIf(Below, done)
	a.x.Op(Cmp, Quad, AX, R(bound))
	a.x.JumpIf(Less, round)
	a.x.Bind(done)
	for i, lane := range kernel.Lanes {
		if lane.Op == ssa.Phi {
			a.addAcross(X0+Reg(i), kernel.Size)
		}
	}
	a.x.ZeroUpper()
	a.x.Op(Load, Long, Reg(out), R(AX))
}

func (a *assembler) lane(own Reg, lane ssa.Lane, size int, args []masm.Operand) {
	x, y := X0+Reg(lane.X), X0+Reg(lane.Y)
	switch opcode := vectorOpcode(lane.Op, lane.Type, size) | Wide; lane.Op {
	case ssa.Param:
	case ssa.Load:
		a.x.Vex(LoadVector|Wide, Long, own, None, a.elements(lane, size, args))
	case ssa.Store:
		a.x.Vex(StoreVector|Wide, Long, x, None, a.elements(lane, size, args))
	case ssa.Phi:
		a.x.Vex(vectorOpcode(ssa.Add, lane.Type, size)|Wide, Long, own, own, R(x))
	case ssa.Sqrt:
		a.x.Vex(opcode, Long, own, None, R(x))
	case ssa.Shl, ssa.Shr, ssa.Ushr:
		a.x.Vex(opcode, Long, shiftDigits[lane.Op], own, R(x))
		a.x.Immediate(Byte, lane.Aux)
	default:
		a.x.Vex(opcode, Long, own, x, R(y))
	}
}

// elements returns the place of a lane's access. It uses DX.
func (a *assembler) elements(lane ssa.Lane, size int, args []masm.Operand) Operand {
	array := Reg(args[lane.Arg].Reg)
	if lane.Offset == 0 {
		a.x.Op(Lea, Quad, DX, field(array, 0))
		return Indexed(DX, AX, size, int(lane.Aux))
	}
	// The sum is an index in bounds, so it is not negative.
	a.x.Op(Lea, Long, DX, Indexed(AX, Reg(args[lane.Offset].Reg), 1, 0))
	a.x.Op(Lea, Quad, DX, Indexed(heapReg, DX, size, 0))
	return Indexed(DX, array, 8, int(lane.Aux))
}

// addAcross adds up a vector's elements, and leaves the sum in the thread's Result for the VectorSum.
func (a *assembler) addAcross(r Reg, size int) {
	const extractHigh, shuffle Opcode = 0x660339, 0x660170
	const swapHalves, swapNeighbours = 0b01_00_11_10, 0b10_11_00_01
	add := vectorOpcode(ssa.Add, ssa.Int, size)
	addShuffled := func(order int64) {
		a.x.Vex(shuffle, Long, floatTemp, None, R(r))
		a.x.Immediate(Byte, order)
		a.x.Vex(add, Long, r, r, R(floatTemp))
	}
	a.x.Vex(extractHigh|Wide, Long, r, None, R(floatTemp))
	a.x.Immediate(Byte, 1)
	a.x.Vex(add, Long, r, r, R(floatTemp))
	addShuffled(swapHalves)
	if size == 4 {
		addShuffled(swapNeighbours)
	}
	a.x.Vex(StoreScalar.Double(), Long, r, None, inThread(abi.ThreadResult))
}
