package front

import (
	"math"

	"govm/runtime/intrinsic"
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
		return oneOp(ssa.MulAdd)
	case intrinsic.Pow:
		return (*intrinsicCall).square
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
		return oneOp(ssa.ReverseBytes)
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

// square builds pow(x, 2).
func (c *intrinsicCall) square() *ssa.Value {
	if !c.args[1].IsConst(int64(math.Float64bits(2))) {
		return nil
	}
	return c.op(ssa.Mul, ssa.Double, c.args[0], c.args[0])
}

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
