package ssa

import (
	"cmp"
	"math"
	"math/bits"

	"govm/runtime/jit/abi"
)

// Simplify returns a value that v always equals, which may be v itself in a better form. For a Guard or an If it
// only improves the condition; Decide gives its outcome.
func (f *Func) Simplify(v *Value) *Value {
	if v.Op.Has(Conditional) {
		return f.simplifyConditional(v)
	}
	if len(v.Args) == 0 {
		return v
	}
	switch x := v.Args[0]; {
	case v.Op == ClassOf && x.Exact:
		return f.Record(abi.ClassRecord, x.Class.Meta)
	case v.Op == Length && x.Base().Op == NewArray:
		return x.Base().Args[0]
	case v.Op == Unbox && x.Base().Op == Box && v.Access == x.Base().Access:
		return x.Base().Args[0]
	case v.Op == Load && x.Base().Op == Box && v.Access == x.Base().Access:
		return x.Base().Args[0]
	case v.Op == Convert && v.Type == Int && x.Op == Convert && x.Type == Long && x.Args[0].Type == Int:
		return x.Args[0]
	case v.Op == Narrow && Fits(x, v.Access.Kind):
		return x
	case v.Op.Has(Arithmetic) && (v.Type == Int || v.Type == Long) && !IsFloating(x.Type):
		return f.simplifyInteger(v)
	case v.Op == Convert && v.Type == Double && x.Op == Const && !IsFloating(x.Type):
		return f.Const(Double, int64(math.Float64bits(float64(x.Aux))))
	case v.Op == Reinterpret && x.Op == Const:
		return f.Const(v.Type, x.Aux)
	case (v.Op == Mul || v.Op == Div) && IsFloating(v.Type):
		f.simplifyScaling(v)
	}
	return v
}

// simplifyScaling turns a doubling into a sum, and a division by a power of two into a product. Both are exact.
func (f *Func) simplifyScaling(v *Value) {
	if v.Op == Mul && v.Args[0].Op == Const {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	if v.Args[1].Op != Const {
		return
	}
	factor := math.Float64frombits(uint64(v.Args[1].Aux))
	if v.Type == Float {
		factor = float64(math.Float32frombits(uint32(v.Args[1].Aux)))
	}
	const safeExponent = 100 // the inverse is then a normal float too
	fraction, exponent := math.Frexp(math.Abs(factor))
	switch {
	case v.Op == Mul && factor == 2:
		v.Op, v.Args[1] = Add, v.Args[0]
	case v.Op != Div || fraction != 0.5 || max(exponent, -exponent) > safeExponent:
	case v.Type == Float:
		v.Op, v.Args[1] = Mul, f.Const(Float, int64(math.Float32bits(float32(1/factor))))
	default:
		v.Op, v.Args[1] = Mul, f.Const(Double, int64(math.Float64bits(1/factor)))
	}
}

func (f *Func) simplifyInteger(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if x.Op == Const && y.Op == Const {
		if result, ok := evaluate(v, x.Aux, y.Aux); ok {
			return f.Const(v.Type, result)
		}
	}
	// One order, with a constant last, lets value numbering see that x+y is y+x.
	if v.Op.Has(Commutative) && (x.Op == Const || y.Op != Const && x.ID > y.ID) {
		x, y = y, x
		v.Args[0], v.Args[1] = x, y
	}
	if len(v.Args) == 1 {
		return v
	}
	if y.Op != Const {
		return f.cancel(v)
	}
	switch k := y.Aux; {
	case isIdentity(v, k):
		return x
	case givesZero(v, k):
		return f.Const(v.Type, 0)
	case v.Op == Sub:
		v.Op = Add
		v.Args[1] = f.Const(v.Type, -k)
		return f.simplifyInteger(v)
	case v.Op == Mul && k > 0 && k&(k-1) == 0:
		v.Op = Shl
		v.Args[1] = f.Const(Int, int64(bits.TrailingZeros64(uint64(k))))
	case v.Op == Add && x.Op == Add && x.Args[1].Op == Const:
		v.Args[0] = x.Args[0]
		v.Args[1] = f.Const(v.Type, k+x.Args[1].Aux)
		return f.simplifyInteger(v)
	}
	return v
}

// cancel simplifies the sums and differences in which a term occurs twice.
func (f *Func) cancel(v *Value) *Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case (v.Op == Sub || v.Op == Xor) && x.Base() == y.Base():
		return f.Const(v.Type, 0)
	case (v.Op == Min || v.Op == Max || v.Op == And || v.Op == Or) && x.Base() == y.Base():
		return x
	case v.Op == Sub && x.Op == Add && x.Args[0].Base() == y.Base():
		return x.Args[1]
	case v.Op == Sub && x.Op == Add && x.Args[1].Base() == y.Base():
		return x.Args[0]
	case v.Op == Add && x.Op == Sub && x.Args[1].Base() == y.Base():
		return x.Args[0]
	case v.Op == Add && y.Op == Sub && y.Args[1].Base() == x.Base():
		return y.Args[0]
	}
	return v
}

// isIdentity reports whether v, whose second argument is k, gives its first.
func isIdentity(v *Value, k int64) bool {
	switch x := v.Args[0]; v.Op {
	case Mul, Div:
		return k == 1
	case And:
		low, high := bounds(x)
		isMask := k&(k+1) == 0
		return k == -1 || isMask && low >= 0 && high <= k || k == 1 && v.Type == Int && Fits(x, 'Z')
	default:
		return k == 0 && v.Op.Has(ZeroIsIdentity)
	}
}

// givesZero reports whether v, whose second argument is k, is always 0.
func givesZero(v *Value, k int64) bool {
	switch v.Op {
	case Mul, And:
		return k == 0
	case Shr, Ushr:
		low, high := bounds(v.Args[0])
		return low >= 0 && high>>(k&int64(8*SizeOf(v.Type)-1)) == 0
	default:
		return false
	}
}

// evaluate computes an integer operation. Const cuts the result to its type.
func evaluate(v *Value, x, y int64) (int64, bool) {
	width, unsigned := int64(64), uint64(x)
	if v.Args[0].Type == Int {
		width, unsigned = 32, uint64(uint32(x))
	}
	switch count := y & (width - 1); v.Op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case Div, Rem:
		if y == 0 {
			return 0, false
		}
		if v.Op == Div {
			return x / y, true
		}
		return x % y, true
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << count, true
	case Shr:
		return x >> count, true
	case Ushr:
		return int64(unsigned >> count), true
	case Neg:
		return -x, true
	case Min:
		return min(x, y), true
	case Max:
		return max(x, y), true
	case LeadingZeros:
		return width - int64(bits.Len64(unsigned)), true
	case Convert:
		return x, true
	case Narrow:
		return narrow(x, v.Access.Kind), true
	case Compare:
		return int64(cmp.Compare(x, y)), true
	default:
		return 0, false
	}
}
