package arm64

import (
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// These are the operations on vectors that fill lanes, choose them or move them.

// The bytes of simd.Iota, in two halves.
const lowIndexes, highIndexes = 0x0706050403020100, 0x0F0E0D0C0B0A0908

// repeat fills each lane with the low bytes of k.
func (a *assembler) repeat(lane Size, out Reg, k int64) {
	if k == 0 {
		a.loadBits(Double, out, 0)
		return
	}
	a.x.Constant(lane, scratch, zeroExtend(lane, k))
	a.x.Duplicate(lane, out, scratch)
}

func (a *assembler) broadcast(lane Size, out Reg, scalar *ssa.Value, from Reg) {
	if scalar.Op == ssa.Const {
		a.repeat(lane, out, scalar.Aux)
	} else {
		a.x.Duplicate(lane, out, from)
	}
}

func (a *assembler) moveLanes(i simd.Instr, out, x, y Reg) {
	switch lane := laneOf(i.Element); {
	case i.Op == simd.Iota:
		a.loadBits(Double, out, lowIndexes)
		a.loadBits(Double, floatScratch, highIndexes)
		a.x.Insert(Double, out, 1, floatScratch)
	case i.Op == simd.Extract:
		a.x.Extract(lane, out, x, int(i.Arg))
	case i.Op == simd.UpperHalf:
		a.x.RotateBytes(out, x, i.Size())
	case i.Op == simd.Keep && Size(i.Arg) == Double: // a scalar instruction clears the rest of its register
		a.x.FloatUnary(Fmov, Double, out, x)
	case i.Op == simd.Keep:
		a.copyVector(out, x)
	default:
		a.x.Vector(VTbl, Byte, out, x, a.byteIndexes(lane, y))
	}
}

// byteIndexes returns a register that has the indexes of the bytes, for one that has those of their lanes.
func (a *assembler) byteIndexes(lane Size, indexes Reg) Reg {
	const eachByte = 0x01010101
	const bytes, constant = floatScratch, floatScratch2
	if lane == Byte {
		return indexes
	}
	if lane == Double { // which cannot be multiplied, so each half gets the index
		a.x.Vector(VTrn1, Word, bytes, indexes, indexes)
		indexes = bytes
	}
	part := min(lane, Word)
	a.repeat(part, constant, eachByte*int64(lane))
	a.x.Vector(VMul, part, bytes, indexes, constant)
	a.repeat(lane, constant, lowIndexes)
	a.x.Vector(VAdd, Byte, bytes, bytes, constant)
	return bytes
}

func (a *assembler) withMask(i simd.Instr, out Reg, in [3]Reg) {
	switch x, y := in[0], in[1]; i.Op {
	case simd.Compare:
		if comparisons[i.Cond].swaps {
			x, y = y, x
		}
		a.fromRow(comparisons[i.Cond].row, i.Element, out, x, y)
	case simd.Blend:
		a.blend(out, in)
	case simd.MaskBits:
		a.gatherSigns(laneOf(i.Element), out, x)
	default:
		a.spreadBits(out, x)
	}
}

// blend chooses the form that overwrites the right operand.
func (a *assembler) blend(out Reg, in [3]Reg) {
	mask := in[0]
	x, y := in[1], in[2]
	switch out {
	case x:
		a.x.Vector(VBif, Byte, out, y, mask)
	case y:
		a.x.Vector(VBit, Byte, out, x, mask)
	default:
		a.copyVector(out, mask)
		a.x.Vector(VBsl, Byte, out, x, y)
	}
}

// gatherSigns shifts the bits of each lane next to those of its lower neighbour, in ever wider lanes. In the end the
// lowest byte of each half of the vector has that half's bits.
func (a *assembler) gatherSigns(lane Size, out, x Reg) {
	const signs = floatScratch
	a.x.VectorShift(VUshr, lane, signs, x, lane.Bits()-1)
	gathered := 1
	for size := lane; size < Double; size *= 2 {
		a.x.VectorShift(VUsra, 2*size, signs, signs, size.Bits()-gathered)
		gathered *= 2
	}
	a.x.Extract(Byte, out, signs, 0)
	a.x.Extract(Byte, scratch, signs, int(Double))
	a.x.Shifted(Orr, Word, out, out, scratch, LSL, gathered)
}

// spreadBits makes a mask of 16 bytes. Each half of the vector is filled with its bits, of which each byte tests one.
func (a *assembler) spreadBits(out, bits Reg) {
	const ownBits = -0x7FBF_DFEF_F7FB_FDFF // 0x80, 0x40 and so on down to 1
	a.x.Duplicate(Byte, out, bits)
	a.x.Shift(LSR, Word, scratch, bits, Byte.Bits())
	a.x.Duplicate(Byte, floatScratch, scratch)
	a.x.Insert(Double, out, 1, floatScratch)
	a.repeat(Double, floatScratch, ownBits)
	a.x.Vector(VCmtst, Byte, out, out, floatScratch)
}
