package simd

import "govm/runtime/jit/ssa"

// Compare returns the mask of the lanes in which a condition holds. A unit needs only Eq, Gt and the floating
// conditions that are not negated.
func (b *Builder) Compare(c ssa.Cond, x, y Vector) Vector {
	i := Instr{Op: Compare, Shape: x.Shape, Cond: c}
	switch {
	case b.has(i):
	case c.Kind() == ssa.Unsigned:
		sign := b.Repeat(x.Shape, signBit(x.Element))
		return b.Compare(c-ssa.Below+ssa.Lt, b.Binary(Xor, x, sign), b.Binary(Xor, y, sign))
	case c == ssa.Lt:
		return b.Compare(ssa.Gt, y, x)
	case c == ssa.Le || c != ssa.Gt && c.IsNegated():
		return b.Not(b.Compare(c.Not(), x, y))
	}
	return Vector{b.instr(i, x, y).Value, x.Integral()}
}

// Blend takes the lanes of x where the mask is set, and else those of y.
func (b *Builder) Blend(mask, x, y Vector) Vector {
	if b.Has(Blend, x.Shape) {
		return b.instr(Instr{Op: Blend, Shape: x.Shape}, mask, x, y)
	}
	return b.Binary(Or, b.Binary(And, x, mask), b.Binary(AndNot, mask, y))
}

// Bits returns a Long that has a bit for each lane of a mask, the first lane's lowest.
func (b *Builder) Bits(mask Vector) *ssa.Value {
	i, args := Instr{Op: MaskBits, Shape: mask.Integral()}, []*ssa.Value{mask.Value}
	if mask.Value.Op == ssa.Lanewise {
		fused := InstrOf(mask.Value)
		isComparison := fused.Op == Compare && fused.Integral() == i.Shape
		fused.Op = CompareBits
		if isComparison && b.has(fused) {
			i, args = fused, mask.Value.Args
		}
	}
	if !b.has(i) && mask.Element != Byte {
		return b.Bits(b.Convert(Vector{mask.Value, i.Shape}, Byte))
	}
	bits := b.emit(i, ssa.Long, args...)
	if mask.Size() >= 16 { // it fills its register
		return bits
	}
	return b.Scalar(ssa.And, ssa.Long, bits, b.Func.Const(ssa.Long, 1<<mask.Lanes-1))
}

// Mask is the reverse of Bits.
func (b *Builder) Mask(s Shape, bits *ssa.Value) Vector {
	s = s.Integral()
	if b.Has(BitsMask, s) || int64(s.Lanes) > s.Element.Bits() {
		return Vector{b.emit(Instr{Op: BitsMask, Shape: s}, s.Type(), bits), s}
	}
	own := b.Binary(Shl, b.Repeat(s, 1), b.Iota(s))
	return b.Compare(ssa.Eq, b.Binary(And, b.Broadcast(s, bits), own), own)
}

// Booleans returns a byte for each lane of a mask: 1 or 0.
func (b *Builder) Booleans(mask Vector) Vector { return b.Neg(b.Convert(mask, Byte)) }

// FromBooleans is the reverse of Booleans, for a mask of a shape.
func (b *Builder) FromBooleans(s Shape, booleans Vector) Vector {
	return b.Convert(b.Neg(booleans), s.Integral().Element)
}
