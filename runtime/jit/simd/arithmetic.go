package simd

import (
	"math"

	"govm/runtime/jit/ssa"
)

// bitsOf returns the bits of a number as an element.
func bitsOf(x float64, e Element) int64 {
	switch e {
	case Float:
		return int64(math.Float32bits(float32(x)))
	case Double:
		return int64(math.Float64bits(x))
	default:
		return int64(x)
	}
}

func signBit(e Element) int64 { return -1 << (e.Bits() - 1) }

func identity(op Op, e Element) int64 {
	switch {
	case op == Mul:
		return bitsOf(1, e)
	case op == And || op == MinUnsigned:
		return -1
	case op == Min && e.IsFloating():
		return bitsOf(math.Inf(1), e)
	case op == Max && e.IsFloating():
		return bitsOf(math.Inf(-1), e)
	case op == Min:
		return ^signBit(e)
	case op == Max:
		return signBit(e)
	}
	return 0
}

// Binary makes an operation on two vectors, from Add to Rotate.
func (b *Builder) Binary(op Op, x, y Vector) Vector {
	switch {
	case b.Has(op, x.Shape):
	case op == Mul && x.Element == Byte:
		return b.multiplyBytes(x, y)
	case op == Mul && x.Element == Long:
		return b.multiplyLongs(x, y)
	case (op == Min || op == Max) && x.Element.IsFloating():
		return b.floatingExtreme(op, x, y)
	case op == Min:
		return b.Blend(b.Compare(ssa.Gt, x, y), y, x)
	case op == Max:
		return b.Blend(b.Compare(ssa.Gt, x, y), x, y)
	case op == MinUnsigned:
		return b.Blend(b.Compare(ssa.Above, x, y), y, x)
	case op == MaxUnsigned:
		return b.Blend(b.Compare(ssa.Above, x, y), x, y)
	case op == Shr && b.Has(Ushr, x.Shape):
		return b.spreadSign(b.Native(Ushr, x, y), b.Native(Ushr, b.Repeat(x.Shape, signBit(x.Element)), y))
	case op == Rotate:
		rest := b.Binary(And, b.Neg(y), b.Repeat(x.Shape, x.Element.Bits()-1))
		return b.Binary(Or, b.Binary(Shl, x, y), b.Binary(Ushr, x, rest))
	case op == Shl || op == Shr || op == Ushr:
		return b.shiftBitByBit(op-Shl+ShlAll, x, y)
	}
	return b.Native(op, x, y)
}

// shorts reads bytes as shorts, of which there is at least one.
func shorts(x Vector) Vector { return x.Low(max(x.Lanes, 2)).As(Short) }

// multiplyBytes multiplies the even and the odd bytes apart.
func (b *Builder) multiplyBytes(x, y Vector) Vector {
	left, right := shorts(x), shorts(y)
	lowBytes := b.Repeat(left.Shape, 0xFF)
	even := b.Binary(And, b.Binary(Mul, left, right), lowBytes)
	odd := b.Binary(Mul, b.Shift(UshrAll, left, b.int(8)), b.Binary(AndNot, lowBytes, right))
	return Vector{b.Binary(Or, even, odd).Value, x.Shape}
}

func (b *Builder) multiplyLongs(x, y Vector) Vector {
	half := b.int(32)
	first := b.Native(MulHalves, b.Shift(UshrAll, x, half), y)
	second := b.Native(MulHalves, b.Shift(UshrAll, y, half), x)
	return b.Binary(Add, b.Native(MulHalves, x, y), b.Shift(ShlAll, b.Binary(Add, first, second), half))
}

// floatingExtreme passes NaN on, and combines the signs of two zeroes.
func (b *Builder) floatingExtreme(op Op, x, y Vector) Vector {
	isNaN, equal := b.Compare(ssa.NotFloatEq, x, x), b.Compare(ssa.FloatEq, x, y)
	if op == Min {
		least := b.Blend(b.Binary(Or, b.Compare(ssa.FloatLt, x, y), isNaN), x, y)
		return b.Binary(Or, least, b.Binary(And, x, equal))
	}
	greatest := b.Blend(b.Binary(Or, b.Compare(ssa.FloatLt, y, x), isNaN), x, y)
	return b.Binary(AndNot, b.Binary(AndNot, x, equal), greatest)
}

// spreadSign copies the bit that sign names in each lane to the zeroes above it.
func (b *Builder) spreadSign(x, sign Vector) Vector {
	return b.Binary(Sub, b.Binary(Xor, x, sign), sign)
}

// shiftBitByBit shifts by each power of two in the lanes whose count has it.
func (b *Builder) shiftBitByBit(op Op, x, counts Vector) Vector {
	for count := int64(1); count < x.Element.Bits(); count *= 2 {
		bit := b.Repeat(x.Shape, count)
		x = b.Blend(b.Compare(ssa.Eq, b.Binary(And, counts, bit), bit), b.Shift(op, x, b.int(count)), x)
	}
	return x
}

// Shift makes an operation from ShlAll to RotateAll. The count is below the number of bits in a lane.
func (b *Builder) Shift(op Op, x Vector, count *ssa.Value) Vector {
	switch {
	case count.IsConst(0):
		return x
	case op == RotateAll && (count.Op != ssa.Const || !b.Has(op, x.Shape)):
		rest := b.Scalar(ssa.And, ssa.Int, b.Scalar(ssa.Neg, ssa.Int, count), b.int(x.Element.Bits()-1))
		return b.Binary(Or, b.Shift(ShlAll, x, count), b.Shift(UshrAll, x, rest))
	case b.Has(op, x.Shape):
	case op == ShrAll:
		t := x.Element.Scalar()
		sign := b.Scalar(ssa.Ushr, t, b.Func.Const(t, 1<<(x.Element.Bits()-1)), count)
		return b.spreadSign(b.Shift(UshrAll, x, count), b.Broadcast(x.Shape, sign))
	case x.Element == Byte: // as shorts, less the bits that cross between the bytes
		scalarOp := ssa.Shl
		if op == UshrAll {
			scalarOp = ssa.Ushr
		}
		kept := b.Broadcast(x.Shape, b.Scalar(scalarOp, ssa.Int, b.int(0xFF), count))
		return b.Binary(And, kept, b.Shift(op, shorts(x), count))
	}
	return Vector{b.emit(Instr{Op: op, Shape: x.Shape}, x.Type(), x.Value, count), x.Shape}
}

// Not flips every bit.
func (b *Builder) Not(x Vector) Vector { return b.Binary(Xor, x, b.Repeat(x.Shape, -1)) }

// Neg changes every lane's sign.
func (b *Builder) Neg(x Vector) Vector {
	if x.Element.IsFloating() {
		return b.Binary(Xor, x, b.Repeat(x.Shape, signBit(x.Element)))
	}
	return b.Binary(Sub, b.Repeat(x.Shape, 0), x)
}

// Abs drops every lane's sign.
func (b *Builder) Abs(x Vector) Vector {
	switch {
	case b.Has(Abs, x.Shape):
		return b.Native(Abs, x)
	case x.Element.IsFloating():
		return b.Binary(And, x, b.Repeat(x.Shape, ^signBit(x.Element)))
	}
	return b.Binary(Max, x, b.Neg(x))
}

// Round rounds doubles in a direction of ssa.Round.
func (b *Builder) Round(x Vector, direction int64) Vector {
	return b.instr(Instr{Op: Round, Shape: x.Shape, Arg: uint8(direction)}, x)
}

// alternating has so many ones, as many zeroes, and so on, from the lowest bit.
func (b *Builder) alternating(s Shape, run int64) Vector {
	return b.Repeat(s, int64(math.MaxUint64/(uint64(1)<<run+1)))
}

// BitCount counts each lane's ones: if it must, in ever longer runs of bits.
func (b *Builder) BitCount(x Vector) Vector {
	if b.Has(BitCount, x.Shape) {
		return b.Native(BitCount, x)
	}
	shifted := func(run int64) Vector { return b.Shift(UshrAll, x, b.int(run)) }
	x = b.Binary(Sub, x, b.Binary(And, shifted(1), b.alternating(x.Shape, 1)))
	pairs := b.alternating(x.Shape, 2)
	x = b.Binary(Add, b.Binary(And, x, pairs), b.Binary(And, shifted(2), pairs))
	x = b.Binary(And, b.Binary(Add, x, shifted(4)), b.alternating(x.Shape, 4))
	for run := int64(8); run < x.Element.Bits(); run *= 2 {
		x = b.Binary(Add, x, shifted(run))
	}
	return b.Binary(And, x, b.Repeat(x.Shape, 0x7F))
}

// LeadingZeros counts the zeroes above each lane's highest one.
func (b *Builder) LeadingZeros(x Vector) Vector {
	if b.Has(LeadingZeros, x.Shape) {
		return b.Native(LeadingZeros, x)
	}
	for run := int64(1); run < x.Element.Bits(); run *= 2 {
		x = b.Binary(Or, x, b.Shift(UshrAll, x, b.int(run)))
	}
	return b.BitCount(b.Not(x))
}

// TrailingZeros counts the zeroes below each lane's lowest one.
func (b *Builder) TrailingZeros(x Vector) Vector {
	return b.BitCount(b.Binary(AndNot, x, b.Binary(Add, x, b.Repeat(x.Shape, -1))))
}

// Reverse reverses the order of each lane's runs of so many bits.
func (b *Builder) Reverse(x Vector, run int64) Vector {
	if bytes := x.As(Byte); run == 8 && b.Has(Permute, bytes.Shape) {
		order := b.Binary(Xor, b.Iota(bytes.Shape), b.Repeat(bytes.Shape, int64(x.Element.Size()-1)))
		return b.Native(Permute, bytes, order).As(x.Element)
	}
	for ; run < x.Element.Bits(); run *= 2 {
		low, count := b.alternating(x.Shape, run), b.int(run)
		x = b.Binary(Or, b.Shift(ShlAll, b.Binary(And, x, low), count), b.Binary(And, b.Shift(UshrAll, x, count), low))
	}
	return x
}
