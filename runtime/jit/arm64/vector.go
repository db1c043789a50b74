package arm64

import (
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// Every instruction works on its whole registers. A smaller vector ignores the rest, and no lane can fault.

func laneOf(e simd.Element) Size { return Size(e.Size()) }

// Lanewise may be given the register of any argument for the result.
func (a *assembler) Lanewise(v *ssa.Value, to masm.Reg, args []masm.Operand) {
	i, out := simd.InstrOf(v), reg(to)
	in := [3]Reg{V0, V0, V0} // an instruction that takes one vector has zeroes in the field for the second
	for n, arg := range args {
		in[n] = reg(arg.Reg)
	}
	x, y := in[0], in[1]
	switch lane := laneOf(i.Element); i.Op {
	case simd.And, simd.Or, simd.Xor:
		a.x.Vector(bitwiseOpcodes[i.Op], Byte, out, x, y)
	case simd.AndNot:
		a.x.Vector(VBic, Byte, out, y, x)
	case simd.Mul:
		a.multiplyLanes(i.Element, out, x, y)
	case simd.Shl, simd.Shr, simd.Ushr:
		a.shiftLanes(i.Op, lane, out, x, y)
	case simd.ShlAll, simd.ShrAll, simd.UshrAll:
		a.shiftAll(i.Op-simd.ShlAll+simd.Shl, lane, out, x, v.Args[1], y)
	case simd.BitCount:
		a.countBits(lane, out, x)
	case simd.Round:
		a.x.FloatUnary(vectorRoundings[i.Arg], lane, out, x)
	case simd.MulAdd:
		a.mulAddLanes(lane, out, in)
	case simd.Compare, simd.Blend, simd.MaskBits, simd.BitsMask:
		a.withMask(i, out, in)
	case simd.Extend:
		a.x.VectorShift(VSshll, laneOf(i.From), out, x, 0)
	case simd.ZeroExtend:
		a.x.VectorShift(VUshll, laneOf(i.From), out, x, 0)
	case simd.Narrow:
		a.x.VectorUnary(VXtn, lane, out, x)
	case simd.Convert:
		a.convertLanes(i.Element, out, i.From, x)
	case simd.Broadcast:
		a.broadcast(lane, out, v.Args[0], x)
	case simd.Iota, simd.Extract, simd.UpperHalf, simd.Keep, simd.Permute:
		a.moveLanes(i, out, x, y)
	default:
		a.fromRow(vectorOpcodes[i.Op], i.Element, out, x, y)
	}
}

func (a *assembler) fromRow(r row, e simd.Element, out, x, y Reg) {
	switch {
	case !r.has(e):
		panic("no instruction for an operation on vectors")
	case e.IsFloating():
		a.x.Float(r.floats, laneOf(e), out, x, y)
	default:
		a.x.Vector(r.integers, laneOf(e), out, x, y)
	}
}

func (a *assembler) copyVector(to, from Reg) {
	if to != from {
		a.x.Vector(VOrr, Byte, to, from, from)
	}
}

// multiplyLanes takes longs through the general registers, since NEON has no product of those.
func (a *assembler) multiplyLanes(e simd.Element, out, x, y Reg) {
	if e != simd.Long {
		a.fromRow(vectorOpcodes[simd.Mul], e, out, x, y)
		return
	}
	for index := range vectorSize / e.Size() {
		a.x.Extract(Double, scratch, x, index)
		a.x.Extract(Double, scratch2, y, index)
		a.x.Op(Mul, Double, scratch, scratch, scratch2)
		a.x.Insert(Double, out, index, scratch)
	}
}

// shiftLanes is for Shl, Shr and Ushr.
func (a *assembler) shiftLanes(op simd.Op, lane Size, out, x, counts Reg) {
	opcode := VUshl
	if op == simd.Shr {
		opcode = VSshl
	}
	if op != simd.Shl {
		a.x.VectorUnary(VNeg, lane, floatScratch, counts)
		counts = floatScratch
	}
	a.x.Vector(opcode, lane, out, x, counts)
}

// shiftAll is shiftLanes with one count.
func (a *assembler) shiftAll(op simd.Op, lane Size, out, x Reg, count *ssa.Value, countReg Reg) {
	switch {
	case count.IsConst(0):
		a.copyVector(out, x)
	case count.Op == ssa.Const && uint64(count.Aux) < uint64(lane.Bits()):
		a.x.VectorShift(constantShifts[op], lane, out, x, int(count.Aux))
	default:
		a.broadcast(lane, floatScratch, count, countReg)
		a.shiftLanes(op, lane, out, x, floatScratch)
	}
}

// countBits counts in each byte, and adds neighbours until they fill a lane.
func (a *assembler) countBits(lane Size, out, x Reg) {
	a.x.VectorUnary(VCnt, Byte, out, x)
	for size := Byte; size < lane; size *= 2 {
		a.x.VectorUnary(VUaddlp, size, out, out)
	}
}

func (a *assembler) mulAddLanes(lane Size, out Reg, in [3]Reg) {
	total := out
	if out == in[0] || out == in[1] {
		total = floatScratch
	}
	a.copyVector(total, in[2])
	a.x.Float(VFmla, lane, total, in[0], in[1])
	a.copyVector(out, total)
}

// convertLanes first makes the lanes as large as the larger element.
func (a *assembler) convertLanes(to simd.Element, out Reg, from simd.Element, x Reg) {
	lane := max(laneOf(to), laneOf(from))
	switch {
	case laneOf(from) == lane:
	case from.IsFloating():
		a.x.FloatUnary(VFcvtl, Double, out, x)
		x = out
	default:
		a.x.VectorShift(VSshll, Word, out, x, 0)
		x = out
	}
	switch {
	case !from.IsFloating():
		a.x.FloatUnary(VScvtf, lane, out, x)
	case to == simd.Float:
		a.x.FloatUnary(VFcvtn, Double, out, x)
	case !to.IsFloating():
		a.x.FloatUnary(VFcvtzs, lane, out, x)
		if laneOf(to) < lane {
			a.x.VectorUnary(VSqxtn, Word, out, out)
		}
	}
}

func (a *assembler) LoadVector(s simd.Shape, to masm.Reg, from masm.Operand, _ masm.Reg) {
	a.Move(masm.Size(s.Size()), masm.R(to), from)
}

func (a *assembler) StoreVector(s simd.Shape, to masm.Operand, from, _ masm.Reg) {
	a.Move(masm.Size(s.Size()), to, masm.R(from))
}

// EndVectors has nothing to do: vectors slow no other code here.
func (a *assembler) EndVectors() {}
