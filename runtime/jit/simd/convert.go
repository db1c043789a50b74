package simd

import (
	"math"

	"govm/runtime/jit/ssa"
)

// Convert changes every lane to another element, as Java's cast does.
func (b *Builder) Convert(x Vector, to Element) Vector {
	switch from := x.Element; {
	case from == to:
		return x
	case !from.IsFloating() && !to.IsFloating() && from.Size() < to.Size():
		return b.changeSize(Extend, x, to)
	case !from.IsFloating() && !to.IsFloating():
		return b.changeSize(Narrow, x, to)
	case from.Size() < 4 || to.Size() < 4:
		return b.Convert(b.Convert(x, Int), to)
	}
	converted := b.instr(Instr{Op: Convert, Shape: x.With(to), From: x.Element}, x)
	if to.IsFloating() {
		return converted
	}
	limit := b.Repeat(x.Shape, bitsOf(math.Ldexp(1, int(to.Bits()-1)), x.Element))
	isTooGreat := b.Convert(b.Compare(ssa.FloatLe, limit, x), to)
	isNumber := b.Convert(b.Compare(ssa.FloatEq, x, x), to)
	return b.Binary(And, b.Blend(isTooGreat, b.Repeat(converted.Shape, ^signBit(to)), converted), isNumber)
}

// ConvertUnsigned is Convert between integers that have no signs.
func (b *Builder) ConvertUnsigned(x Vector, to Element) Vector {
	if x.Element.Size() < to.Size() {
		return b.changeSize(ZeroExtend, x, to)
	}
	return b.Convert(x, to)
}

// changeSize doubles or halves the size step by step, unless the unit can do more at once.
func (b *Builder) changeSize(op Op, x Vector, to Element) Vector {
	i := Instr{Op: op, Shape: x.With(to), From: x.Element}
	next := 2 * x.Element.Size()
	if op == Narrow {
		next = x.Element.Size() / 2
	}
	if next == to.Size() || b.has(i) {
		return b.instr(i, x)
	}
	return b.changeSize(op, b.changeSize(op, x, Integer(next)), to)
}
