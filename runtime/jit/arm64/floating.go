package arm64

import (
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
)

// The processor's rules for NaN, for the signs of zeroes and for a conversion that overflows are Java's.

var (
	floatOpcodes = [...]FloatOpcode{
		ssa.Add: Fadd, ssa.Sub: Fsub, ssa.Mul: Fmul, ssa.Div: Fdiv, ssa.Min: Fmin, ssa.Max: Fmax,
		ssa.Neg: Fneg, ssa.Sqrt: Fsqrt,
	}
	roundings = [...]FloatOpcode{ssa.ToNearest: Frintn, ssa.Down: Frintm, ssa.Up: Frintp}
)

// floating is Compute for a value whose result or argument is a float or a double.
func (a *assembler) floating(v *ssa.Value, out Reg, args []masm.Operand) {
	size, x := sizeOf(v.Args[0].Type), reg(args[0].Reg)
	y := None
	if len(args) > 1 {
		y = a.inRegister(size, args[1], floatScratch)
	}
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div, ssa.Min, ssa.Max:
		a.x.Float(floatOpcodes[v.Op], size, out, x, y)
	case ssa.Neg, ssa.Sqrt:
		a.x.FloatUnary(floatOpcodes[v.Op], size, out, x)
	case ssa.Round:
		a.x.FloatUnary(roundings[v.Aux], size, out, x)
	case ssa.MulAdd:
		a.x.FloatMulAdd(size, out, x, y, a.inRegister(size, args[2], floatScratch2))
	case ssa.Reinterpret:
		a.copyRegister(size, out, x)
	case ssa.Compare:
		a.x.FloatCompare(size, x, y)
		if v.Aux < 0 { // the result for NaN
			a.threeWay(out, Less)
		} else {
			a.threeWay(out, Minus)
		}
	case ssa.Convert:
		a.convert(v.Type, out, v.Args[0].Type, x)
	default:
		panic("no instruction for the floating " + v.Op.String())
	}
}

func (a *assembler) convert(to ssa.Type, out Reg, from ssa.Type, x Reg) {
	switch {
	case !ssa.IsFloating(from):
		a.x.Transfer(Scvtf, sizeOf(from), sizeOf(to), out, x)
	case !ssa.IsFloating(to):
		a.x.Transfer(Fcvtzs, sizeOf(to), sizeOf(from), out, x)
	case to == ssa.Double:
		a.x.FloatUnary(FcvtToDouble, Word, out, x)
	default:
		a.x.FloatUnary(FcvtToFloat, Double, out, x)
	}
}
