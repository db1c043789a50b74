package amd64

import (
	"govm/runtime/jit/masm"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// A mask is a vector here too. The mask register K1 only carries one from an instruction to the next.

// Lanewise may be given the register of any argument for the result.
func (a *assembler) Lanewise(v *ssa.Value, to masm.Reg, args []masm.Operand) {
	i, out := simd.InstrOf(v), Reg(to)
	var in [3]Reg
	for n, arg := range args {
		in[n] = registerOf(arg)
	}
	x, y := in[0], in[1]
	switch opcode := vectorOpcodes[i.Op].of(i.Element); i.Op {
	case simd.Abs, simd.Sqrt, simd.BitCount, simd.LeadingZeros:
		a.x.Packed(opcode, i.Size(), out, None, R(x))
	case simd.Round:
		a.x.Packed(opcode, i.Size(), out, None, R(x))
		a.x.Immediate(Byte, roundingModes[i.Arg])
	case simd.MulAdd:
		a.mulAddVectors(opcode, i.Size(), out, in)
	case simd.ShlAll, simd.ShrAll, simd.UshrAll, simd.RotateAll:
		a.shiftAll(i, out, x, v.Args[1], y)
	case simd.Compare, simd.CompareBits, simd.Blend, simd.MaskBits, simd.BitsMask, simd.Compress, simd.Expand:
		a.withMask(i, out, in)
	case simd.Extend, simd.ZeroExtend, simd.Narrow, simd.Convert:
		a.convertVector(i, out, x)
	case simd.Broadcast:
		a.broadcast(i.Shape, out, v.Args[0], x)
	case simd.Iota, simd.Extract, simd.UpperHalf, simd.Keep, simd.Permute:
		a.moveLanes(i, out, x, y)
	default:
		a.x.Packed(opcode, i.Size(), out, x, R(y))
	}
}

func (a *assembler) copyVector(size int, to, from Reg) {
	if to != from {
		a.x.Packed(MoveVector, size, to, None, R(from))
	}
}

// mulAddVectors chooses the form that overwrites the right operand.
func (a *assembler) mulAddVectors(intoAddend Opcode, size int, out Reg, in [3]Reg) {
	switch intoFactor := intoAddend - 0x10; out {
	case in[0]:
		a.x.Packed(intoFactor, size, out, in[1], R(in[2]))
	case in[1]:
		a.x.Packed(intoFactor, size, out, in[0], R(in[2]))
	default:
		a.copyVector(size, out, in[2])
		a.x.Packed(intoAddend, size, out, in[0], R(in[1]))
	}
}

func (a *assembler) shiftAll(i simd.Instr, out, x Reg, count *ssa.Value, countReg Reg) {
	if shift := &constantShifts[i.Op]; count.Op == ssa.Const {
		a.x.ShiftPacked(shift.of(i.Element), shift.digit, i.Size(), out, x, count.Aux)
		return
	}
	a.x.Vex(ToVector, Long, floatTemp, None, R(countReg))
	a.x.Packed(vectorOpcodes[i.Op].of(i.Element), i.Size(), out, x, R(floatTemp))
}

func (a *assembler) withMask(i simd.Instr, out Reg, in [3]Reg) {
	x, y := in[0], in[1]
	switch size := i.Size(); {
	case i.Op == simd.Blend:
		a.blend(size, out, in)
	case i.Op == simd.Compare && comparesWithoutMask(i):
		a.compareVectors(i, out, x, y)
	case i.Op == simd.Compare:
		a.compareToMask(i, x, y)
		a.fromMask(i.Shape, out)
	case i.Op == simd.CompareBits:
		a.compareToMask(i, x, y)
		a.x.Vex(maskToGeneral, Quad, out, None, R(K1))
	case i.Op == simd.MaskBits && size < 64 && i.Element != simd.Short:
		a.x.Packed(signsToGeneral.bySize(i.Element), size, out, None, R(x))
	case i.Op == simd.MaskBits:
		a.toMask(i.Shape, x)
		a.x.Vex(maskToGeneral, Quad, out, None, R(K1))
	case i.Op == simd.BitsMask:
		a.x.Vex(generalToMask, Quad, K1, None, R(x))
		a.fromMask(i.Shape, out)
	case i.Op == simd.Compress:
		a.toMask(i.Shape, y)
		a.x.Packed(vectorOpcodes[i.Op].of(i.Element)|Masked|Zeroing, size, x, None, R(out))
	default:
		a.toMask(i.Shape, y)
		a.x.Packed(vectorOpcodes[i.Op].of(i.Element)|Masked|Zeroing, size, out, None, R(x))
	}
}

func (a *assembler) toMask(s simd.Shape, from Reg) {
	a.x.Packed(signsToMask.bySize(s.Element)|Extended, s.Size(), K1, None, R(from))
}

func (a *assembler) fromMask(s simd.Shape, to Reg) {
	a.x.Packed(maskToLanes.bySize(s.Element)|Extended, s.Size(), to, None, R(K1))
}

func (a *assembler) compareVectors(i simd.Instr, out, x, y Reg) {
	opcodes := &equalities
	if i.Cond == ssa.Gt {
		opcodes = &greaterThans
	}
	a.x.Packed(opcodes.of(i.Element), i.Size(), out, x, R(y))
	if i.Element.IsFloating() {
		a.x.Immediate(Byte, predicates[i.Cond])
	}
}

func (a *assembler) compareToMask(i simd.Instr, x, y Reg) {
	opcode := comparisons.of(i.Element) | Extended
	if i.Cond.Kind() == ssa.Unsigned {
		opcode--
	}
	a.x.Packed(opcode, i.Size(), K1, x, R(y))
	a.x.Immediate(Byte, predicates[i.Cond])
}

func (a *assembler) blend(size int, out Reg, in [3]Reg) {
	mask := in[0]
	x, y := in[1], in[2]
	if !a.has(avx512) {
		a.x.Packed(blendBytes, size, out, y, R(x))
		a.x.Immediate(Byte, int64(mask-X0)<<4)
		return
	}
	// The immediate is the function's table, by the three operands in their order.
	const first, second, third = 0xF0, 0xCC, 0xAA
	logic := func(middle, last Reg, table int64) {
		a.x.Packed(ternaryLogic, size, out, middle, R(last))
		a.x.Immediate(Byte, table)
	}
	switch out {
	case x:
		logic(mask, y, second&first|third&^second)
	case y:
		logic(mask, x, second&third|first&^second)
	default:
		a.copyVector(size, out, mask)
		logic(x, y, first&second|third&^first)
	}
}

func (a *assembler) convertVector(i simd.Instr, out, x Reg) {
	size := max(i.Size(), i.With(i.From).Size())
	switch {
	case i.Op == simd.Extend:
		a.x.Packed(p38|0x20|sizeChange(i.From, i.Element), size, out, None, R(x))
	case i.Op == simd.ZeroExtend:
		a.x.Packed(p38|0x30|sizeChange(i.From, i.Element), size, out, None, R(x))
	case i.Op == simd.Convert:
		a.x.Packed(conversion(i), size, out, None, R(x))
	case a.has(avx512):
		a.x.Packed(withF338|Extended|0x30|sizeChange(i.Element, i.From), size, x, None, R(out))
	default: // gather the low halves within each 16 bytes, and then those
		lowHalves := [...]int64{0x0E0C0A0806040200, 0x0D0C090805040100, 0x0B0A090803020100}
		a.repeat(size, floatTemp, lowHalves[log2(i.Element.Size())])
		a.x.Packed(shuffleBytes, size, out, x, R(floatTemp))
		if size == 32 {
			a.x.Packed(permuteLongs, size, out, None, R(out))
			a.x.Immediate(Byte, 0b10_00)
		}
	}
}

// repeat fills a vector with the same 8 bytes.
func (a *assembler) repeat(size int, out Reg, pattern int64) {
	switch {
	case pattern == 0:
		a.x.Vex(XorVector, Long, out, out, R(out))
	case size <= 16:
		a.x.Packed(duplicateLow8, size, out, None, a.operand(Quad, masm.Const(pattern)))
	default:
		a.x.Packed(broadcasts.of(simd.Long), size, out, None, a.operand(Quad, masm.Const(pattern)))
	}
}

func (a *assembler) broadcast(s simd.Shape, out Reg, scalar *ssa.Value, from Reg) {
	size := Size(s.Element.Size())
	ones := int64(^uint64(0) / uint64(zeroExtend(size, -1))) // a 1 in each lane
	if scalar.Op == ssa.Const {
		a.repeat(s.Size(), out, zeroExtend(size, scalar.Aux)*ones)
		return
	}
	if !a.has(avx2) && size < Long { // make an int of them first
		a.x.Op(Load, Long, AX, R(from))
		a.x.WithConstant(And, Long, R(AX), zeroExtend(size, -1))
		a.x.MulConstant(Long, AX, R(AX), int64(int32(ones)))
		from = AX
	}
	if from < X0 {
		a.x.Vex(ToVector, Quad, out, None, R(from))
		from = out
	}
	switch {
	case a.has(avx2):
		a.x.Packed(broadcasts.bySize(s.Element), s.Size(), out, None, R(from))
	case size == Quad:
		a.x.Packed(duplicateLow8, s.Size(), out, None, R(from))
	default:
		a.x.Packed(shuffleInts, s.Size(), out, None, R(from))
		a.x.Immediate(Byte, 0)
	}
}

func (a *assembler) moveLanes(i simd.Instr, out, x, y Reg) {
	const bytesRight = 3 // the digit of that shift
	switch size := i.Size(); {
	case i.Op == simd.Iota:
		a.x.Packed(LoadVector, size, out, None, AtLabel(a.indexes()))
	case i.Op == simd.Extract && i.Element.IsFloating():
		a.x.ShiftPacked(shiftBytes, bytesRight, size, out, x, int64(i.Arg)*int64(i.Element.Size()))
	case i.Op == simd.Extract:
		a.x.Packed(extractions.of(i.Element), size, x, None, R(out))
		a.x.Immediate(Byte, int64(i.Arg))
	case i.Op == simd.UpperHalf && size < 16:
		a.x.ShiftPacked(shiftBytes, bytesRight, size, out, x, int64(size))
	case i.Op == simd.UpperHalf:
		a.x.Packed([...]Opcode{upper16, upper32}[size/32], 2*size, x, None, R(out))
		a.x.Immediate(Byte, 1)
	case i.Op == simd.Keep && i.Arg == 8:
		a.x.Vex(moveLow8, Long, out, None, R(x))
	case i.Op == simd.Keep: // every move clears the rest of its register
		a.x.Packed(MoveVector, int(i.Arg), out, None, R(x))
	case !a.permutesWithin16(i):
		a.x.Packed(vectorOpcodes[i.Op].of(i.Element), size, out, y, R(x))
	case i.Element == simd.Byte:
		a.x.Packed(shuffleBytes, size, out, x, R(y))
	default:
		a.x.Packed(permuteInts, size, out, x, R(y))
	}
}

// indexes returns the place of a vector of bytes that count up from 0.
func (a *assembler) indexes() Label {
	if a.iota == 0 {
		a.iota = a.outOfLine(func() {
			for index := range a.vectorSize() {
				a.x.Bytes(byte(index))
			}
		})
	}
	return a.iota
}

func (a *assembler) LoadVector(s simd.Shape, to masm.Reg, from masm.Operand, mask masm.Reg) {
	switch size := s.Size(); {
	case mask != masm.None:
		a.accessMasked(s, loadUnderSigns, maskedLoads.bySize(s.Element)|Zeroing, to, from, mask)
	case size < 4:
		a.Move(masm.Size(size), masm.R(masm.Reg(AX)), from)
		a.x.Vex(ToVector, Long, Reg(to), None, R(AX))
	default:
		a.Move(masm.Size(size), masm.R(to), from)
	}
}

func (a *assembler) StoreVector(s simd.Shape, to masm.Operand, from, mask masm.Reg) {
	switch size := s.Size(); {
	case mask != masm.None:
		a.accessMasked(s, storeUnderSigns, maskedLoads.bySize(s.Element)+StoreVector-LoadVector, from, to, mask)
	case size < 4:
		a.x.Vex(FromVector, Long, Reg(from), None, R(AX))
		a.Move(masm.Size(size), to, masm.R(masm.Reg(AX)))
	default:
		a.Move(masm.Size(size), to, masm.R(from))
	}
}

// accessMasked takes the opcodes of AVX2 and of AVX-512.
func (a *assembler) accessMasked(s simd.Shape, older, newer Opcode, r masm.Reg, place masm.Operand, mask masm.Reg) {
	opcode, middle := older, Reg(mask)
	if a.has(avx512) {
		a.toMask(s, middle)
		opcode, middle = newer|Extended|Masked, None
	} else if s.Element.Size() == 8 {
		opcode |= W1
	}
	a.lastAccess = a.Size()
	a.x.Packed(opcode, s.Size(), Reg(r), middle, a.operand(Quad, place))
}

// moveVector is Move for the sizes of vector registers.
func (a *assembler) moveVector(size int, to, from masm.Operand) {
	switch {
	case to.Kind != masm.Register:
		a.x.Packed(StoreVector, size, Reg(from.Reg), None, a.operand(Quad, to))
	case from.Kind != masm.Register:
		a.x.Packed(LoadVector, size, Reg(to.Reg), None, a.operand(Quad, from))
	default:
		a.copyVector(size, Reg(to.Reg), Reg(from.Reg))
	}
}

func (a *assembler) EndVectors() { a.x.ZeroUpper() }
