// Package strictmath holds the natives of java.lang.StrictMath.
package strictmath

import (
	"math"

	"govm/runtime/env"
	"govm/runtime/fdlibm"
)

// Register adds the package's natives to the table.
func Register(table env.Natives) { table["java/lang/StrictMath"] = strictMath }

func strictMath(m env.Methods) {
	for name, f := range map[string]func(float64) float64{
		"sin": fdlibm.Sin, "cos": fdlibm.Cos, "tan": fdlibm.Tan,
		"asin": fdlibm.Asin, "acos": fdlibm.Acos, "atan": fdlibm.Atan,
		"sinh": fdlibm.Sinh, "cosh": fdlibm.Cosh, "tanh": fdlibm.Tanh, "expm1": fdlibm.Expm1,
		"log": fdlibm.Log, "log10": fdlibm.Log10, "log1p": fdlibm.Log1p, "sqrt": math.Sqrt,
	} {
		m.Add(name+"(D)D", func(_ *env.Thread, a env.Args) env.Value { return env.Double(f(a.Double(0))) })
	}
	for name, f := range map[string]func(float64, float64) float64{
		"atan2": fdlibm.Atan2, "IEEEremainder": math.Remainder,
	} {
		m.Add(name+"(DD)D", func(_ *env.Thread, a env.Args) env.Value {
			return env.Double(f(a.Double(0), a.Double(1)))
		})
	}
}
