package vectorize

import (
	"math/bits"
	"slices"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// Java computes with ints, but the smaller the lanes, the more rounds a vector has. So each value is made in the size
// that its user asks for, as its low bytes. Most operations pass that wish on; one that looks at higher bits asks for
// the size that its arguments' spans need.

// whole returns a value's lanes in the size of its type.
func (r *round) whole(v *ssa.Value) simd.Vector { return r.lanes(v, ssa.SizeOf(v.Type)) }

// lanes returns an integer's low bytes, or the integer extended, or a floating value.
func (r *round) lanes(v *ssa.Value, size int) simd.Vector {
	key := sized[*ssa.Value]{v, size}
	if known, ok := r.vectors[key]; ok {
		return known
	}
	shape := r.integers(size)
	if ssa.IsFloating(v.Type) {
		shape = r.shapeOf(v.Type)
	}
	var result simd.Vector
	switch {
	case size > ssa.SizeOf(v.Type):
		result = r.whole(v)
	case r.isInvariant(v):
		result = r.Broadcast(shape, v)
	default:
		result = r.compute(r.plain(v), shape)
	}
	r.vectors[key] = r.Convert(result, shape.Element)
	return r.vectors[key]
}

// compute may give integers of another size than the shape's, which are then cut, or extended with their signs.
func (r *round) compute(v *ssa.Value, shape simd.Shape) simd.Vector {
	size := shape.Element.Size()
	arg := func(i int) simd.Vector { return r.lanes(v.Args[i], size) }
	switch v.Op {
	case ssa.Phi:
		return r.phi(v, shape)
	case ssa.Load:
		return r.load(v, shape)
	case ssa.Narrow:
		if v.Access.Kind == 'Z' {
			return r.Binary(simd.And, arg(0), r.Repeat(shape, 1))
		}
		return r.extend(v.Access.Kind, r.lanes(v.Args[0], min(size, simd.ElementOf(v.Access.Kind).Size())), shape)
	case ssa.And:
		if v.Args[0].Op == ssa.Load && v.Args[0].Access.Kind == 'B' && v.Args[1].IsConst(0xFF) {
			return r.ConvertUnsigned(r.lanes(v.Args[0], 1), shape.Element)
		}
		return r.Binary(simd.And, arg(0), arg(1))
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Or, ssa.Xor:
		return r.Binary(operations[v.Op], arg(0), arg(1))
	case ssa.Neg:
		return r.Neg(arg(0))
	case ssa.Min, ssa.Max:
		if isInteger(v.Type) {
			size = spanOf(v.Args[0]).union(spanOf(v.Args[1])).signedSize()
		}
		return r.Binary(operations[v.Op], arg(0), arg(1))
	case ssa.Shl, ssa.Shr, ssa.Ushr:
		return r.shift(v, shape)
	case ssa.Convert:
		return r.cast(v, size)
	case ssa.SetIf:
		return r.Neg(r.compare(testOf(v, true)))
	case ssa.Select:
		return r.Blend(r.Convert(r.compare(testOf(v, true)), simd.Integer(size)), arg(2), arg(3))
	default:
		return r.computeWhole(v, shape)
	}
}

// computeWhole is compute for the operations that need all of their arguments.
func (r *round) computeWhole(v *ssa.Value, shape simd.Shape) simd.Vector {
	arg := func(i int) simd.Vector { return r.whole(v.Args[i]) }
	switch op := v.Op; {
	case op == ssa.Div && ssa.IsFloating(v.Type):
		return r.Binary(simd.Div, arg(0), arg(1))
	case (op == ssa.Div || op == ssa.Rem) && v.Args[1].Op == ssa.Const && isPowerOfTwo(v.Args[1].Aux):
		return r.divide(op, arg(0), v.Args[1].Aux)
	case op == ssa.Sqrt:
		return r.Native(simd.Sqrt, arg(0))
	case op == ssa.MulAdd:
		return r.Native(simd.MulAdd, arg(0), arg(1), arg(2))
	case op == ssa.Round:
		return r.Round(arg(0), v.Aux)
	case op == ssa.Reinterpret:
		return arg(0).As(r.shapeOf(v.Type).Element)
	case op == ssa.Rotate:
		return r.Shift(simd.RotateAll, arg(0), r.count(v.Args[1].Aux&(arg(0).Element.Bits()-1)))
	case op == ssa.BitCount:
		return r.BitCount(arg(0))
	case op == ssa.LeadingZeros:
		return r.LeadingZeros(arg(0))
	case op == ssa.TrailingZeros:
		return r.TrailingZeros(arg(0))
	case op == ssa.ReverseBytes:
		return r.Reverse(arg(0), 8)
	}
	r.Failed = true
	return r.Repeat(shape, 0)
}

func (r *round) count(k int64) *ssa.Value { return r.Const(ssa.Int, k) }

func isPowerOfTwo(k int64) bool { return k > 1 && k&(k-1) == 0 }

// load drops the gaps, if the lanes have any.
func (r *round) load(v *ssa.Value, shape simd.Shape) simd.Vector {
	x, element := r.loaded[v], simd.ElementOf(v.Access.Kind)
	gap := r.count(x.Element.Bits() - element.Bits())
	switch {
	case gap.IsConst(0):
		return r.extend(v.Access.Kind, x, shape)
	case shape.Element.Size() <= element.Size():
		return r.Convert(x, simd.Integer(element.Size())).As(element)
	case v.Access.Kind == 'C':
		return r.Binary(simd.And, x, r.Repeat(x.Shape, 0xFFFF))
	}
	return r.Shift(simd.ShrAll, r.Shift(simd.ShlAll, x, gap), gap)
}

// extend is for a vector of the elements that an access's kind names.
func (r *round) extend(kind byte, x simd.Vector, shape simd.Shape) simd.Vector {
	if kind == 'C' {
		return r.ConvertUnsigned(x, shape.Element)
	}
	return x
}

func (r *round) cast(v *ssa.Value, size int) simd.Vector {
	from := v.Args[0]
	if isInteger(from.Type) && isInteger(v.Type) {
		return r.lanes(from, size)
	}
	return r.Convert(r.whole(from), r.shapeOf(v.Type).Element)
}

func (r *round) phi(v *ssa.Value, shape simd.Shape) simd.Vector {
	size := shape.Element.Size()
	if v.Block == r.Header {
		step := r.steps[v] * r.direction
		start := r.Binary(simd.Mul, r.Iota(shape), r.Repeat(shape, step))
		start = r.Binary(simd.Add, start, r.Broadcast(shape, r.first[v]))
		moved := r.Binary(simd.Add, start, r.Broadcast(shape, r.Scalar(ssa.Mul, ssa.Long, r.position, r.long(step))))
		if r.lowest == 0 {
			return moved
		}
		return r.Binary(simd.Add, moved, r.Repeat(shape, r.lowest*step))
	}
	last := len(v.Args) - 1
	chosen := r.lanes(v.Args[last], size)
	for i, arg := range slices.Backward(v.Args[:last]) {
		chosen = r.Blend(r.mask(v.Block.Preds[i], size), r.lanes(arg, size), chosen)
	}
	return chosen
}

func (r *round) shift(v *ssa.Value, shape simd.Shape) simd.Vector {
	x, count := v.Args[0], v.Args[1]
	op, size := operations[v.Op], ssa.SizeOf(v.Type)
	all, highest := op-simd.Shl+simd.ShlAll, int64(8*size-1)
	switch {
	case !r.isInvariant(count):
		return r.Binary(op, r.whole(x), r.Binary(simd.And, r.lanes(count, size), r.Repeat(r.integers(size), highest)))
	case count.Op != ssa.Const:
		return r.Shift(all, r.whole(x), r.Scalar(ssa.And, ssa.Int, count, r.count(highest)))
	}
	by, s := count.Aux&highest, spanOf(x)
	switch wanted := shape.Element.Size(); {
	case op == simd.Shl:
		size = wanted
	case s.low >= 0:
		all, size = simd.UshrAll, max(wanted, s.unsignedSize())
	case op == simd.Shr:
		size = max(wanted, s.signedSize())
		by = min(by, int64(8*size-1))
	}
	if by >= int64(8*size) {
		return r.Repeat(shape, 0)
	}
	return r.Shift(all, r.lanes(x, size), r.count(by))
}

// divide rounds toward zero, by adding one less than the divisor to negative lanes first.
func (r *round) divide(op ssa.Op, x simd.Vector, divisor int64) simd.Vector {
	log, width := int64(bits.TrailingZeros64(uint64(divisor))), x.Element.Bits()
	bias := r.Shift(simd.UshrAll, r.Shift(simd.ShrAll, x, r.count(width-1)), r.count(width-log))
	biased := r.Binary(simd.Add, x, bias)
	if op == ssa.Div {
		return r.Shift(simd.ShrAll, biased, r.count(log))
	}
	return r.Binary(simd.Sub, x, r.Binary(simd.And, biased, r.Repeat(x.Shape, -divisor)))
}
