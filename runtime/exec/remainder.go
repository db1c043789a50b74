package exec

import (
	"math"

	"govm/runtime/code"
	"govm/runtime/env"
)

// remainder is frem or drem.
func remainder(kind code.Kind, x, y env.Value) env.Value {
	if kind == code.Float {
		return env.Float(float32(modulo(float64(x.Float()), float64(y.Float()))))
	}
	return env.Double(modulo(x.Double(), y.Double()))
}

// modulo is math.Mod, which takes a round for each bit of the quotient.
func modulo(x, y float64) float64 {
	dividend, divisor := math.Abs(x), math.Abs(y)
	quotient := dividend / divisor
	if !(quotient < 1<<53 && divisor <= math.MaxFloat64) {
		return math.Mod(x, y)
	}
	rest := math.FMA(-float64(int64(quotient)), divisor, dividend)
	if rest < 0 { // the quotient was rounded up to a whole number
		rest += divisor
	}
	return math.Copysign(rest, x)
}
