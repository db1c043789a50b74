// Package strictmath holds the natives of java.lang.StrictMath.
package strictmath

import (
	"math"

	"govm/runtime/native/strictmath/fdlibm"
	"govm/runtime/vm"
)

// Register adds the package's natives to the table.
func Register(table vm.Natives) { table["java/lang/StrictMath"] = strictMath }

func strictMath(m vm.Methods) {
	for name, f := range map[string]func(float64) float64{
		"sin": fdlibm.Sin, "cos": fdlibm.Cos, "tan": fdlibm.Tan, "asin": fdlibm.Asin, "acos": fdlibm.Acos, "atan": fdlibm.Atan,
		"sinh": fdlibm.Sinh, "cosh": fdlibm.Cosh, "tanh": fdlibm.Tanh, "expm1": fdlibm.Expm1,
		"log": fdlibm.Log, "log10": fdlibm.Log10, "log1p": fdlibm.Log1p, "sqrt": math.Sqrt,
	} {
		m.Add(name+"(D)D", func(_ *vm.Thread, a vm.Args) vm.Value { return vm.Double(f(a.Double(0))) })
	}
	for name, f := range map[string]func(float64, float64) float64{"atan2": fdlibm.Atan2, "IEEEremainder": math.Remainder} {
		m.Add(name+"(DD)D", func(_ *vm.Thread, a vm.Args) vm.Value { return vm.Double(f(a.Double(0), a.Double(1))) })
	}
}
