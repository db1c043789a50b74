package front

import (
	"hash/crc32"
	"math"
	"unsafe"

	"govm/runtime/classfile"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/elementary"
	"govm/runtime/jit/ssa"
)

// numericBuilderOf is builderOf for the methods of Math, StrictMath and the boxes.
func numericBuilderOf(id intrinsic.ID) intrinsicBuilder {
	switch id {
	case intrinsic.Min:
		return oneOp(ssa.Min)
	case intrinsic.Max:
		return oneOp(ssa.Max)
	case intrinsic.Abs:
		return (*intrinsicCall).abs
	case intrinsic.MultiplyHigh:
		return oneOp(ssa.MulHigh)
	case intrinsic.FMAFloat, intrinsic.FMADouble:
		return (*intrinsicCall).mulAdd
	case intrinsic.Pow:
		return (*intrinsicCall).pow
	case intrinsic.Exp:
		return unaryFormula(elementary.Graph.Exp)
	case intrinsic.Log:
		return unaryFormula(elementary.Graph.Log)
	case intrinsic.Log10:
		return unaryFormula(elementary.Graph.Log10)
	case intrinsic.Sin:
		return unaryFormula(elementary.Graph.Sin)
	case intrinsic.Cos:
		return unaryFormula(elementary.Graph.Cos)
	case intrinsic.Tan:
		return unaryFormula(elementary.Graph.Tan)
	case intrinsic.Round:
		return (*intrinsicCall).round
	case intrinsic.MultiplyExact:
		return (*intrinsicCall).multiplyExact
	case intrinsic.CRC32Byte:
		return (*intrinsicCall).crc32Byte
	case intrinsic.Sqrt:
		return oneOp(ssa.Sqrt)
	case intrinsic.Rint:
		return rounding(ssa.ToNearest)
	case intrinsic.Floor:
		return rounding(ssa.Down)
	case intrinsic.Ceil:
		return rounding(ssa.Up)
	case intrinsic.BitCount:
		return oneOp(ssa.BitCount)
	case intrinsic.LeadingZeros:
		return oneOp(ssa.LeadingZeros)
	case intrinsic.TrailingZeros:
		return oneOp(ssa.TrailingZeros)
	case intrinsic.ReverseBytes:
		return (*intrinsicCall).reverseBytes
	case intrinsic.SameBits:
		return oneOp(ssa.Reinterpret)
	case intrinsic.RotateLeft, intrinsic.RotateRight:
		return (*intrinsicCall).rotateByConstant
	default:
		return nil
	}
}

func rounding(direction int64) intrinsicBuilder {
	return func(c *intrinsicCall) *ssa.Value { return c.withAux(ssa.Round, ssa.Double, direction, c.args...) }
}

func (c *intrinsicCall) abs() *ssa.Value {
	x, t := c.args[0], c.resultType()
	if !ssa.IsFloating(t) {
		return c.op(ssa.Max, t, x, c.op(ssa.Neg, t, x))
	}
	bits, mask := ssa.Long, int64(math.MaxInt64)
	if t == ssa.Float {
		bits, mask = ssa.Int, math.MaxInt32
	}
	unsigned := c.op(ssa.And, bits, c.op(ssa.Reinterpret, bits, x), c.Const(bits, mask))
	return c.op(ssa.Reinterpret, t, unsigned)
}

func (c *intrinsicCall) mulAdd() *ssa.Value {
	if !c.HasMulAdd {
		return nil
	}
	return c.op(ssa.MulAdd, c.resultType(), c.args...)
}

func (b *builder) double(x float64) *ssa.Value {
	return b.Const(ssa.Double, int64(math.Float64bits(x)))
}

func (c *intrinsicCall) pow() *ssa.Value {
	x, y := c.args[0], c.args[1]
	if y == c.double(2) {
		return c.op(ssa.Mul, ssa.Double, x, x)
	}
	return c.formula(func(g elementary.Graph) *ssa.Value { return g.Pow(x, y) })
}

func unaryFormula(f func(elementary.Graph, *ssa.Value) *ssa.Value) intrinsicBuilder {
	return func(c *intrinsicCall) *ssa.Value {
		return c.formula(func(g elementary.Graph) *ssa.Value { return f(g, c.args[0]) })
	}
}

// formula inlines the usual case of a Go body, where that is worth its size.
func (c *intrinsicCall) formula(build func(elementary.Graph) *ssa.Value) *ssa.Value {
	_, inGo := c.runtime.RunsInGo(c.callee)
	isFormula := inGo && c.row.With(intrinsic.Body) && c.HasMulAdd && !c.IsPortable // its tables move
	if !isFormula || c.block.Frequency < hotFrequency || c.Size() > c.limits().smallBudget {
		return nil
	}
	return c.usually(func(require func(*ssa.Value)) *ssa.Value {
		return build(elementary.Graph{Func: c.Func, Add: c.add, Require: require})
	}, c.callAnyway)
}

// round builds floor(x + 1/2) as ceil(floor(2x) / 2), in which nothing else is rounded.
func (c *intrinsicCall) round() *ssa.Value {
	x := c.widen(c.args[0])
	halves := c.withAux(ssa.Round, ssa.Double, ssa.Down, c.op(ssa.Add, ssa.Double, x, x))
	whole := c.withAux(ssa.Round, ssa.Double, ssa.Up, c.op(ssa.Mul, ssa.Double, halves, c.double(0.5)))
	return c.op(ssa.Convert, c.resultType(), whole)
}

// multiplyExact leaves an overflow to the interpreter.
func (c *intrinsicCall) multiplyExact() *ssa.Value {
	low, high := c.op(ssa.Mul, ssa.Long, c.args...), c.op(ssa.MulHigh, ssa.Long, c.args...)
	c.guard(c.test(ssa.Guard, high, ssa.Eq, c.op(ssa.Shr, ssa.Long, low, c.int(63))), abi.Expected)
	return low
}

func (c *intrinsicCall) reverseBytes() *ssa.Value {
	reversed := c.op(ssa.ReverseBytes, c.resultType(), c.args[0])
	switch classfile.Result(c.callee.Descriptor) {
	case "S":
		return c.op(ssa.Shr, ssa.Int, reversed, c.int(16))
	case "C":
		return c.op(ssa.Ushr, ssa.Int, reversed, c.int(16))
	}
	return reversed
}

// crc32Byte builds CRC32.update(int sum, int b).
func (c *intrinsicCall) crc32Byte() *ssa.Value {
	if c.IsPortable { // the table moves
		return nil
	}
	invert := func(x *ssa.Value) *ssa.Value { return c.op(ssa.Xor, ssa.Int, x, c.int(-1)) }
	register := invert(c.args[0])
	index := c.op(ssa.And, ssa.Int, c.op(ssa.Xor, ssa.Int, register, c.args[1]), c.int(0xFF))
	offset := c.as(c.op(ssa.Shl, ssa.Int, index, c.int(2)), ssa.Long)
	table := c.Const(ssa.Long, int64(uintptr(unsafe.Pointer(crc32.IEEETable))))
	entry := c.op(ssa.LoadTable, ssa.Int, c.op(ssa.Add, ssa.Long, offset, table))
	return invert(c.op(ssa.Xor, ssa.Int, entry, c.op(ssa.Ushr, ssa.Int, register, c.int(8))))
}

// remainder builds frem and drem for a finite divisor and a quotient below 2⁵³, as exec's modulo does.
func (b *builder) remainder(slow *ssa.Value) *ssa.Value {
	if !b.HasMulAdd {
		return b.add(slow)
	}
	bitsOf := func(x *ssa.Value) *ssa.Value { return b.op(ssa.Reinterpret, ssa.Long, x) }
	masked := func(x *ssa.Value, mask int64) *ssa.Value {
		return b.op(ssa.And, ssa.Long, bitsOf(x), b.Const(ssa.Long, mask))
	}
	size := func(x *ssa.Value) *ssa.Value { return b.op(ssa.Reinterpret, ssa.Double, masked(x, math.MaxInt64)) }
	return b.usually(func(require func(*ssa.Value)) *ssa.Value {
		x := b.widen(slow.Args[0])
		dividend, divisor := size(x), size(b.widen(slow.Args[1]))
		quotient := b.op(ssa.Div, ssa.Double, dividend, divisor)
		require(b.test(ssa.If, quotient, ssa.FloatLt, b.double(1<<53)))
		times := b.op(ssa.Sub, ssa.Double, b.double(0), b.withAux(ssa.Round, ssa.Double, ssa.Down, quotient))
		rest := b.op(ssa.MulAdd, ssa.Double, times, divisor, dividend)
		require(b.test(ssa.If, b.double(0), ssa.FloatLe, rest)) // the quotient was not rounded up
		signed := b.op(ssa.Or, ssa.Long, bitsOf(rest), masked(x, math.MinInt64))
		return b.converted(b.op(ssa.Reinterpret, ssa.Double, signed), slow.Type)
	}, func() *ssa.Value { return b.add(slow) })
}

// converted is a conversion as Java's, which leaves no constant's bits as they are.
func (b *builder) converted(x *ssa.Value, t ssa.Type) *ssa.Value {
	if x.Type == t {
		return x
	}
	return b.op(ssa.Convert, t, x)
}

func (b *builder) widen(x *ssa.Value) *ssa.Value { return b.converted(x, ssa.Double) }

func (c *intrinsicCall) rotateByConstant() *ssa.Value {
	if c.args[1].Op != ssa.Const {
		return nil
	}
	left := c.args[1].Aux
	if c.row.ID == intrinsic.RotateRight {
		left = -left
	}
	return c.op(ssa.Rotate, c.resultType(), c.args[0], c.int(left))
}
