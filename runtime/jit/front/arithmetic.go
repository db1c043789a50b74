package front

import (
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// form gives an arithmetic instruction's operation and the types of its result and operands. The right one may be
// a constant.
type form struct {
	op                  ssa.Op
	result, left, right ssa.Type
	withConstant        bool
}

const (
	i, l, f, d = ssa.Int, ssa.Long, ssa.Float, ssa.Double
	none       = ssa.Void
)

var forms = [code.Goto]form{
	code.IAdd: {ssa.Add, i, i, i, false}, code.IAddK: {ssa.Add, i, i, i, true}, code.LAdd: {ssa.Add, l, l, l, false}, code.LAddK: {ssa.Add, l, l, l, true},
	code.IMul: {ssa.Mul, i, i, i, false}, code.IMulK: {ssa.Mul, i, i, i, true}, code.LMul: {ssa.Mul, l, l, l, false}, code.LMulK: {ssa.Mul, l, l, l, true},
	code.IAnd: {ssa.And, i, i, i, false}, code.IAndK: {ssa.And, i, i, i, true}, code.LAnd: {ssa.And, l, l, l, false}, code.LAndK: {ssa.And, l, l, l, true},
	code.IOr: {ssa.Or, i, i, i, false}, code.IOrK: {ssa.Or, i, i, i, true}, code.LOr: {ssa.Or, l, l, l, false}, code.LOrK: {ssa.Or, l, l, l, true},
	code.IXor: {ssa.Xor, i, i, i, false}, code.IXorK: {ssa.Xor, i, i, i, true}, code.LXor: {ssa.Xor, l, l, l, false}, code.LXorK: {ssa.Xor, l, l, l, true},
	code.IShl: {ssa.Shl, i, i, i, false}, code.IShlK: {ssa.Shl, i, i, i, true}, code.LShl: {ssa.Shl, l, l, i, false}, code.LShlK: {ssa.Shl, l, l, i, true},
	code.IShr: {ssa.Shr, i, i, i, false}, code.IShrK: {ssa.Shr, i, i, i, true}, code.LShr: {ssa.Shr, l, l, i, false}, code.LShrK: {ssa.Shr, l, l, i, true},
	code.IUshr: {ssa.Ushr, i, i, i, false}, code.IUshrK: {ssa.Ushr, i, i, i, true}, code.LUshr: {ssa.Ushr, l, l, i, false}, code.LUshrK: {ssa.Ushr, l, l, i, true},
	code.IDiv: {ssa.Div, i, i, i, false}, code.IDivK: {ssa.Div, i, i, i, true}, code.LDiv: {ssa.Div, l, l, l, false},
	code.IRem: {ssa.Rem, i, i, i, false}, code.IRemK: {ssa.Rem, i, i, i, true}, code.LRem: {ssa.Rem, l, l, l, false},
	code.ISub: {ssa.Sub, i, i, i, false}, code.LSub: {ssa.Sub, l, l, l, false}, code.INeg: {ssa.Neg, i, i, none, false}, code.LNeg: {ssa.Neg, l, l, none, false},

	code.FAdd: {ssa.Add, f, f, f, false}, code.DAdd: {ssa.Add, d, d, d, false}, code.DAddK: {ssa.Add, d, d, d, true},
	code.FMul: {ssa.Mul, f, f, f, false}, code.FMulK: {ssa.Mul, f, f, f, true}, code.DMul: {ssa.Mul, d, d, d, false}, code.DMulK: {ssa.Mul, d, d, d, true},
	code.FSub: {ssa.Sub, f, f, f, false}, code.DSub: {ssa.Sub, d, d, d, false}, code.FDiv: {ssa.Div, f, f, f, false}, code.DDiv: {ssa.Div, d, d, d, false},
	code.FRem: {ssa.Remainder, f, f, f, false}, code.DRem: {ssa.Remainder, d, d, d, false},

	code.I2L: {ssa.Convert, l, i, none, false}, code.I2F: {ssa.Convert, f, i, none, false}, code.I2D: {ssa.Convert, d, i, none, false},
	code.L2F: {ssa.Convert, f, l, none, false}, code.L2D: {ssa.Convert, d, l, none, false},
	code.F2I: {ssa.Convert, i, f, none, false}, code.F2L: {ssa.Convert, l, f, none, false}, code.F2D: {ssa.Convert, d, f, none, false},
	code.D2I: {ssa.Convert, i, d, none, false}, code.D2L: {ssa.Convert, l, d, none, false}, code.D2F: {ssa.Convert, f, d, none, false},
	code.LCmp: {ssa.Compare, i, l, l, false}, code.FCmp: {ssa.Compare, i, f, f, false}, code.DCmp: {ssa.Compare, i, d, d, false},
}

func (b *builder) arithmetic(instr *code.Instr) *ssa.Value {
	switch instr.Op {
	case code.I2B:
		return b.narrow(b.get(instr.B, i), 'B')
	case code.I2S:
		return b.narrow(b.get(instr.B, i), 'S')
	case code.IXorK, code.LXorK:
		if t := b.Result(b.index); ssa.IsFloating(t) { // fneg and dneg flip a bit
			return b.op(ssa.Neg, t, b.get(instr.B, t))
		}
	default:
	}
	form := forms[instr.Op]
	v := b.New(form.op, form.result, b.get(instr.B, form.left))
	switch {
	case form.withConstant:
		v.Args = append(v.Args, b.Const(form.right, int64(instr.Wide())))
	case form.right != none:
		v.Args = append(v.Args, b.get(instr.C, form.right))
	}
	if divisor := v.Args[len(v.Args)-1]; (form.op == ssa.Div || form.op == ssa.Rem) && !ssa.IsFloating(form.result) {
		v.Args[1] = b.under(b.guard(b.test(ssa.Guard, divisor, ssa.Ne, b.Const(form.result, 0)), abi.Expected), divisor, ssa.Known{})
	}
	if form.op == ssa.Compare {
		v.Aux = int64(int32(instr.X))
	}
	return b.add(v)
}
