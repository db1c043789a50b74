package standin

import (
	"math"

	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/native/standin/elementary"
)

// mathFunctions uses Go's math only where the result is exact: its other functions miss Math's bound of one ulp.
func mathFunctions(m env.Methods) {
	m.StandIn("sqrt(D)D", nil)
	m.Shortcut("sqrt(D)D", code.Sqrt, 0)
	for name, f := range map[string]func(float64) float64{
		"floor": math.Floor, "ceil": math.Ceil, "rint": math.RoundToEven,
		"sin": elementary.Sin, "cos": elementary.Cos, "tan": elementary.Tan, "exp": elementary.Exp, "log": elementary.Log,
		"log10": elementary.Log10,
	} {
		m.StandIn(name+"(D)D", func(_ *env.Thread, a env.Args) env.Value { return env.Double(f(a.Double(0))) })
	}
	m.StandIn("pow(DD)D", func(_ *env.Thread, a env.Args) env.Value { return env.Double(elementary.Pow(a.Double(0), a.Double(1))) })
	m.StandIn("fma(DDD)D", func(_ *env.Thread, a env.Args) env.Value {
		return env.Double(math.FMA(a.Double(0), a.Double(1), a.Double(2)))
	})
	m.StandIn("fma(FFF)F", func(_ *env.Thread, a env.Args) env.Value {
		return env.Float(fma32(a.Value(0).Float(), a.Value(1).Float(), a.Value(2).Float()))
	})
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
