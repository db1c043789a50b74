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

var forms = [...]form{
	code.IAdd:   {ssa.Add, ssa.Int, ssa.Int, ssa.Int, false},
	code.IAddK:  {ssa.Add, ssa.Int, ssa.Int, ssa.Int, true},
	code.LAdd:   {ssa.Add, ssa.Long, ssa.Long, ssa.Long, false},
	code.LAddK:  {ssa.Add, ssa.Long, ssa.Long, ssa.Long, true},
	code.IMul:   {ssa.Mul, ssa.Int, ssa.Int, ssa.Int, false},
	code.IMulK:  {ssa.Mul, ssa.Int, ssa.Int, ssa.Int, true},
	code.LMul:   {ssa.Mul, ssa.Long, ssa.Long, ssa.Long, false},
	code.LMulK:  {ssa.Mul, ssa.Long, ssa.Long, ssa.Long, true},
	code.IAnd:   {ssa.And, ssa.Int, ssa.Int, ssa.Int, false},
	code.IAndK:  {ssa.And, ssa.Int, ssa.Int, ssa.Int, true},
	code.LAnd:   {ssa.And, ssa.Long, ssa.Long, ssa.Long, false},
	code.LAndK:  {ssa.And, ssa.Long, ssa.Long, ssa.Long, true},
	code.IOr:    {ssa.Or, ssa.Int, ssa.Int, ssa.Int, false},
	code.IOrK:   {ssa.Or, ssa.Int, ssa.Int, ssa.Int, true},
	code.LOr:    {ssa.Or, ssa.Long, ssa.Long, ssa.Long, false},
	code.LOrK:   {ssa.Or, ssa.Long, ssa.Long, ssa.Long, true},
	code.IXor:   {ssa.Xor, ssa.Int, ssa.Int, ssa.Int, false},
	code.IXorK:  {ssa.Xor, ssa.Int, ssa.Int, ssa.Int, true},
	code.LXor:   {ssa.Xor, ssa.Long, ssa.Long, ssa.Long, false},
	code.LXorK:  {ssa.Xor, ssa.Long, ssa.Long, ssa.Long, true},
	code.IShl:   {ssa.Shl, ssa.Int, ssa.Int, ssa.Int, false},
	code.IShlK:  {ssa.Shl, ssa.Int, ssa.Int, ssa.Int, true},
	code.LShl:   {ssa.Shl, ssa.Long, ssa.Long, ssa.Int, false},
	code.LShlK:  {ssa.Shl, ssa.Long, ssa.Long, ssa.Int, true},
	code.IShr:   {ssa.Shr, ssa.Int, ssa.Int, ssa.Int, false},
	code.IShrK:  {ssa.Shr, ssa.Int, ssa.Int, ssa.Int, true},
	code.LShr:   {ssa.Shr, ssa.Long, ssa.Long, ssa.Int, false},
	code.LShrK:  {ssa.Shr, ssa.Long, ssa.Long, ssa.Int, true},
	code.IUshr:  {ssa.Ushr, ssa.Int, ssa.Int, ssa.Int, false},
	code.IUshrK: {ssa.Ushr, ssa.Int, ssa.Int, ssa.Int, true},
	code.LUshr:  {ssa.Ushr, ssa.Long, ssa.Long, ssa.Int, false},
	code.LUshrK: {ssa.Ushr, ssa.Long, ssa.Long, ssa.Int, true},
	code.IDiv:   {ssa.Div, ssa.Int, ssa.Int, ssa.Int, false},
	code.IDivK:  {ssa.Div, ssa.Int, ssa.Int, ssa.Int, true},
	code.LDiv:   {ssa.Div, ssa.Long, ssa.Long, ssa.Long, false},
	code.IRem:   {ssa.Rem, ssa.Int, ssa.Int, ssa.Int, false},
	code.IRemK:  {ssa.Rem, ssa.Int, ssa.Int, ssa.Int, true},
	code.LRem:   {ssa.Rem, ssa.Long, ssa.Long, ssa.Long, false},
	code.ISub:   {ssa.Sub, ssa.Int, ssa.Int, ssa.Int, false},
	code.LSub:   {ssa.Sub, ssa.Long, ssa.Long, ssa.Long, false},
	code.INeg:   {ssa.Neg, ssa.Int, ssa.Int, ssa.Void, false},
	code.LNeg:   {ssa.Neg, ssa.Long, ssa.Long, ssa.Void, false},

	code.FAdd:  {ssa.Add, ssa.Float, ssa.Float, ssa.Float, false},
	code.DAdd:  {ssa.Add, ssa.Double, ssa.Double, ssa.Double, false},
	code.DAddK: {ssa.Add, ssa.Double, ssa.Double, ssa.Double, true},
	code.FMul:  {ssa.Mul, ssa.Float, ssa.Float, ssa.Float, false},
	code.FMulK: {ssa.Mul, ssa.Float, ssa.Float, ssa.Float, true},
	code.DMul:  {ssa.Mul, ssa.Double, ssa.Double, ssa.Double, false},
	code.DMulK: {ssa.Mul, ssa.Double, ssa.Double, ssa.Double, true},
	code.FSub:  {ssa.Sub, ssa.Float, ssa.Float, ssa.Float, false},
	code.DSub:  {ssa.Sub, ssa.Double, ssa.Double, ssa.Double, false},
	code.FDiv:  {ssa.Div, ssa.Float, ssa.Float, ssa.Float, false},
	code.DDiv:  {ssa.Div, ssa.Double, ssa.Double, ssa.Double, false},
	code.FRem:  {ssa.Remainder, ssa.Float, ssa.Float, ssa.Float, false},
	code.DRem:  {ssa.Remainder, ssa.Double, ssa.Double, ssa.Double, false},

	code.I2L:  {ssa.Convert, ssa.Long, ssa.Int, ssa.Void, false},
	code.I2F:  {ssa.Convert, ssa.Float, ssa.Int, ssa.Void, false},
	code.I2D:  {ssa.Convert, ssa.Double, ssa.Int, ssa.Void, false},
	code.L2F:  {ssa.Convert, ssa.Float, ssa.Long, ssa.Void, false},
	code.L2D:  {ssa.Convert, ssa.Double, ssa.Long, ssa.Void, false},
	code.F2I:  {ssa.Convert, ssa.Int, ssa.Float, ssa.Void, false},
	code.F2L:  {ssa.Convert, ssa.Long, ssa.Float, ssa.Void, false},
	code.F2D:  {ssa.Convert, ssa.Double, ssa.Float, ssa.Void, false},
	code.D2I:  {ssa.Convert, ssa.Int, ssa.Double, ssa.Void, false},
	code.D2L:  {ssa.Convert, ssa.Long, ssa.Double, ssa.Void, false},
	code.D2F:  {ssa.Convert, ssa.Float, ssa.Double, ssa.Void, false},
	code.LCmp: {ssa.Compare, ssa.Int, ssa.Long, ssa.Long, false},
	code.FCmp: {ssa.Compare, ssa.Int, ssa.Float, ssa.Float, false},
	code.DCmp: {ssa.Compare, ssa.Int, ssa.Double, ssa.Double, false},
}

func (b *builder) arithmetic(instr *code.Instr) *ssa.Value {
	switch instr.Op {
	case code.I2B:
		return b.narrow(b.get(instr.B, ssa.Int), 'B')
	case code.I2S:
		return b.narrow(b.get(instr.B, ssa.Int), 'S')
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
	case form.right != ssa.Void:
		v.Args = append(v.Args, b.get(instr.C, form.right))
	}
	if (form.op == ssa.Div || form.op == ssa.Rem) && !ssa.IsFloating(form.result) {
		divisor := v.Args[1]
		nonZero := b.check(b.test(ssa.Guard, divisor, ssa.Ne, b.Const(form.result, 0)), abi.DivideByZero)
		v.Args[1] = b.under(nonZero, divisor, ssa.Known{})
	}
	if form.op == ssa.Remainder && b.block != nil {
		return b.remainder(v)
	}
	if form.op == ssa.Compare {
		v.Aux = int64(int32(instr.X))
	}
	return b.add(v)
}
