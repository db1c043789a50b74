package intrinsics

import (
	"math"

	"govm/runtime/env"
	"govm/runtime/jit/elementary"
)

// unary returns the body of a function of one double. Go's own math serves only where the result is exact: its other
// functions miss Math's bound of one ulp.
func unary(f func(float64) float64) env.Intrinsic {
	return func(_ *env.Thread, a env.Args) (env.Value, bool) { return env.Double(f(a.Double(0))), true }
}

func pow(_ *env.Thread, a env.Args) (env.Value, bool) {
	return env.Double(elementary.Pow(a.Double(0), a.Double(1))), true
}

func fmaDouble(_ *env.Thread, a env.Args) (env.Value, bool) {
	return env.Double(math.FMA(a.Double(0), a.Double(1), a.Double(2))), true
}

func fmaFloat(_ *env.Thread, a env.Args) (env.Value, bool) {
	return env.Float(fma32(a.Value(0).Float(), a.Value(1).Float(), a.Value(2).Float())), true
}

// fma32 rounds the double sum to odd, so that rounding it again to a float gives what one rounding would.
func fma32(x, y, z float32) float32 {
	product, addend := float64(x)*float64(y), float64(z) // the product is exact
	sum := product + addend
	part := sum - product
	lost := product - (sum - part) + (addend - part)
	if (lost > 0 || lost < 0) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return float32(sum)
}
