package arm64

import (
	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// row has an operation's instructions for integers and for floats, or 0.
type row struct {
	integers VectorOpcode
	floats   FloatOpcode
	// noLongs says that the first takes no lanes of 8 bytes.
	noLongs bool
}

func (r row) has(e simd.Element) bool {
	if e.IsFloating() {
		return r.floats != 0
	}
	return r.integers != 0 && !(r.noLongs && e == simd.Long)
}

// vectorOpcodes has the operations that are one instruction, with the arguments in their order.
var vectorOpcodes = [simd.OpCount]row{
	simd.Add: {integers: VAdd, floats: VFadd},
	simd.Sub: {integers: VSub, floats: VFsub},
	simd.Mul: {integers: VMul, floats: VFmul, noLongs: true},
	simd.Div: {floats: VFdiv},
	simd.Min: {integers: VSmin, floats: VFmin, noLongs: true},
	simd.Max: {integers: VSmax, floats: VFmax, noLongs: true},

	simd.MinUnsigned:           {integers: VUmin, noLongs: true},
	simd.MaxUnsigned:           {integers: VUmax, noLongs: true},
	simd.AddSaturating:         {integers: VSqadd},
	simd.SubSaturating:         {integers: VSqsub},
	simd.AddSaturatingUnsigned: {integers: VUqadd},
	simd.SubSaturatingUnsigned: {integers: VUqsub},

	simd.Abs:          {integers: VAbs, floats: VFabs},
	simd.Sqrt:         {floats: VFsqrt},
	simd.LeadingZeros: {integers: VClz, noLongs: true},
}

// comparisons has the conditions that are one instruction, which may want the arguments swapped.
var comparisons = [...]struct {
	row
	swaps bool
}{
	ssa.Eq:         {row{integers: VCmeq}, false},
	ssa.Gt:         {row{integers: VCmgt}, false},
	ssa.Lt:         {row{integers: VCmgt}, true},
	ssa.Ge:         {row{integers: VCmge}, false},
	ssa.Le:         {row{integers: VCmge}, true},
	ssa.Above:      {row{integers: VCmhi}, false},
	ssa.Below:      {row{integers: VCmhi}, true},
	ssa.NotBelow:   {row{integers: VCmhs}, false},
	ssa.BelowEq:    {row{integers: VCmhs}, true},
	ssa.FloatLt:    {row{floats: VFcmgt}, true},
	ssa.FloatLe:    {row{floats: VFcmge}, true},
	ssa.FloatEq:    {row{floats: VFcmeq}, false},
	ssa.NotFloatEq: {},
}

var (
	bitwiseOpcodes  = [...]VectorOpcode{simd.And: VAnd, simd.Or: VOrr, simd.Xor: VEor}
	constantShifts  = [...]ShiftOpcode{simd.Shl: VShl, simd.Shr: VSshr, simd.Ushr: VUshr}
	vectorRoundings = [...]FloatOpcode{ssa.ToNearest: VFrintn, ssa.Down: VFrintm, ssa.Up: VFrintp}
)

// hasVectorInstr is the Has of the machine's simd.Unit.
func hasVectorInstr(i simd.Instr) bool {
	switch i.Op {
	case simd.And, simd.Or, simd.Xor, simd.AndNot, simd.Mul, simd.Blend, simd.MaskBits,
		simd.Broadcast, simd.Iota, simd.Extract, simd.UpperHalf, simd.Keep, simd.Permute:
		return true
	case simd.Shl, simd.Shr, simd.Ushr, simd.ShlAll, simd.ShrAll, simd.UshrAll, simd.BitCount:
		return !i.Element.IsFloating()
	case simd.Round, simd.MulAdd:
		return i.Element.IsFloating()
	case simd.Compare:
		return comparisons[i.Cond].has(i.Element)
	case simd.BitsMask: // only where package simd has no way of its own
		return i.Element == simd.Byte && i.Lanes == vectorSize
	case simd.Extend, simd.ZeroExtend:
		return i.Element.Size() == 2*i.From.Size()
	case simd.Narrow:
		return i.From.Size() == 2*i.Element.Size()
	case simd.Convert: // from a long to a float would round twice
		return i.From != simd.Long || i.Element != simd.Float
	default:
		return vectorOpcodes[i.Op].has(i.Element)
	}
}
