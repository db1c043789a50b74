package amd64

import (
	"math/bits"

	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// vectorOpcode returns the instruction for a lane's arithmetic on elements of the given size.
func vectorOpcode(op ssa.Op, t ssa.Type, size int) Opcode {
	const integers, moreIntegers, floats, doubles Opcode = 0x660100, 0x660200, 0x100, 0x660100
	if ssa.IsFloating(t) {
		opcode := [...]Opcode{ssa.Add: 0x58, ssa.Sub: 0x5C, ssa.Mul: 0x59, ssa.Div: 0x5E, ssa.Sqrt: 0x51}[op]
		if t == ssa.Double {
			return doubles | opcode
		}
		return floats | opcode
	}
	bySize := [...][4]Opcode{
		ssa.Add: {integers | 0xFC, integers | 0xFD, integers | 0xFE, integers | 0xD4},
		ssa.Sub: {integers | 0xF8, integers | 0xF9, integers | 0xFA, integers | 0xFB},
		ssa.Mul: {1: integers | 0xD5, 2: moreIntegers | 0x40},
		ssa.Min: {2: moreIntegers | 0x39}, ssa.Max: {2: moreIntegers | 0x3D},
		ssa.Param: {moreIntegers | 0x78, moreIntegers | 0x79, moreIntegers | 0x58, moreIntegers | 0x59},
		ssa.Shl:   {2: integers | 0x72, 3: integers | 0x73},
	}
	if op >= ssa.And && op <= ssa.Xor {
		return integers | [...]Opcode{0xDB, 0xEB, 0xEF}[op-ssa.And]
	}
	return bySize[op][bits.TrailingZeros(uint(size))]
}

// vector writes a Vector. Each lane has the register of its number, and the counter is in AX. A poll ends the loop
// early, and is served by the loop that follows.
func (a *Assembly) vector(s *ssa.Step) {
	k, bound := s.Kernel, Reg(s.In[1].Reg)
	done := a.NewLabel()
	for i, lane := range k.Lanes {
		if lane.Op == ssa.Phi {
			a.Vex(XorVector, Long, X0+Reg(i), X0+Reg(i), R(X0+Reg(i)))
		}
	}
	a.Op(SignLong, Quad, AX, R(Reg(s.In[0].Reg)))
	a.Op(Cmp, Quad, AX, R(bound))
	a.JumpIf(GreaterOrEqual, done)
	for i, lane := range k.Lanes {
		if own := X0 + Reg(i); lane.Op == ssa.Param {
			a.Vex(ToVector, Quad, own, None, R(Reg(s.In[lane.Arg].Reg)))
			a.Vex(vectorOpcode(ssa.Param, ssa.Int, k.Size)|Wide, Long, own, None, R(own))
		}
	}
	a.Align(16)
	round := a.Here()
	for i, lane := range k.Lanes {
		a.lane(s, X0+Reg(i), lane)
	}
	a.WithConstant(Add, Quad, R(AX), int64(ssa.VectorSize/k.Size))
	a.Op(Cmp, Quad, SP, At(self, threadLimit))
	a.JumpIf(Below, done)
	a.Op(Cmp, Quad, AX, R(bound))
	a.JumpIf(Less, round)
	a.Bind(done)
	for i, lane := range k.Lanes {
		if lane.Op == ssa.Phi {
			a.addAcross(X0+Reg(i), k.Size)
		}
	}
	a.ZeroUpper()
	a.Op(Load, Long, Reg(s.Reg), R(AX))
}

func (a *Assembly) lane(s *ssa.Step, own Reg, lane ssa.Lane) {
	size, x, y := s.Kernel.Size, X0+Reg(lane.X), X0+Reg(lane.Y)
	switch lane.Op {
	case ssa.Param:
	case ssa.Load, ssa.Store:
		array := Reg(s.In[lane.Arg].Reg)
		place := Indexed(DX, AX, size, int(lane.Aux))
		if lane.Offset == 0 {
			a.Op(Lea, Quad, DX, field(array, 0))
		} else { // the sum is an index in bounds, so it is not negative
			a.Op(Lea, Long, DX, Indexed(AX, Reg(s.In[lane.Offset].Reg), 1, 0))
			a.Op(Lea, Quad, DX, Indexed(base, DX, size, 0))
			place = Indexed(DX, array, 8, int(lane.Aux))
		}
		if lane.Op == ssa.Load {
			a.Vex(LoadVector|Wide, Long, own, None, place)
		} else {
			a.Vex(StoreVector|Wide, Long, x, None, place)
		}
	case ssa.Phi:
		a.Vex(vectorOpcode(ssa.Add, lane.Type, size)|Wide, Long, own, own, R(x))
	case ssa.Sqrt:
		a.Vex(vectorOpcode(lane.Op, lane.Type, size)|Wide, Long, own, None, R(x))
	case ssa.Shl, ssa.Shr, ssa.Ushr:
		a.Vex(vectorOpcode(ssa.Shl, lane.Type, size)|Wide, Long, [...]Reg{6, 4, 2}[lane.Op-ssa.Shl], own, R(x))
		a.Immediate(Byte, lane.Aux)
	default:
		a.Vex(vectorOpcode(lane.Op, lane.Type, size)|Wide, Long, own, x, R(y))
	}
}

// addAcross adds up a vector's elements, and leaves the sum in the thread's Result for the VectorSum.
func (a *Assembly) addAcross(r Reg, size int) {
	const extractHigh, shuffle Opcode = 0x660339, 0x660170
	add := vectorOpcode(ssa.Add, ssa.Int, size)
	a.Vex(extractHigh|Wide, Long, r, None, R(scratch))
	a.Immediate(Byte, 1)
	a.Vex(add, Long, r, r, R(scratch))
	for _, order := range []int64{0b01_00_11_10, 0b10_11_00_01}[:3-size/4] {
		a.Vex(shuffle, Long, scratch, None, R(r))
		a.Immediate(Byte, order)
		a.Vex(add, Long, r, r, R(scratch))
	}
	a.store(At(self, threadResult), r)
}
