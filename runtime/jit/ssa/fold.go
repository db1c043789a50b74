package ssa

import (
	"math"
	"math/bits"

	"govm/runtime/class"
	"govm/runtime/classfile"
)

// Simplify returns a value that v always equals, which may be v itself in a better form. For a Guard or an If it
// only improves the condition; Decide gives its outcome.
func (f *Func) Simplify(v *Value) *Value {
	switch {
	case v.Op == Guard || v.Op == If || v.Op == SetIf || v.Op == Select:
		f.simplifyCondition(v)
		if holds, known := Decide(v); known && v.Op == SetIf {
			return f.Const(Int, pick[int64](holds, 1, 0))
		} else if known && v.Op == Select {
			return pick(holds, v.Args[2], v.Args[3])
		}
	case v.Op == ClassOf && v.Args[0].Exact:
		return f.Const(Int, int64(v.Args[0].Class.Meta))
	case v.Op == Length && v.Args[0].Base().Op == NewArray:
		return v.Args[0].Base().Args[0]
	case v.Op == Convert && v.Type == Int && v.Args[0].Op == Convert && v.Args[0].Type == Long && v.Args[0].Args[0].Type == Int:
		return v.Args[0].Args[0]
	case v.Op == Narrow && fits(v.Args[0], v.Access.Kind):
		return v.Args[0]
	case v.Op >= Add && v.Op <= Compare && (v.Type == Int || v.Type == Long) && !IsFloating(v.Args[0].Type):
		return f.simplifyInteger(v)
	case v.Op == Convert && v.Type == Double && v.Args[0].Op == Const && !IsFloating(v.Args[0].Type):
		return f.Const(Double, int64(math.Float64bits(float64(v.Args[0].Aux))))
	case v.Op == Reinterpret && v.Args[0].Op == Const:
		return f.Const(v.Type, v.Args[0].Aux)
	}
	return v
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// fits reports whether an Int is sure to be of the narrower kind already.
func fits(v *Value, kind byte) bool {
	switch v = v.Base(); v.Op {
	case Load, Narrow:
		return v.Access.Kind == kind
	case Phi:
		for _, arg := range v.Args {
			if arg.Base().Op == Phi || v.Block.Loop != nil && v.Block.Loop.Header == v.Block || !fits(arg, kind) {
				return false
			}
		}
		return len(v.Args) > 1
	default:
		low, high := bounds(v)
		return narrow(low, kind) == low && narrow(high, kind) == high
	}
}

func narrow(n int64, kind byte) int64 {
	switch kind {
	case 'Z':
		return n & 1
	case 'B':
		return int64(int8(n))
	case 'C':
		return int64(uint16(n))
	}
	return int64(int16(n))
}

func (f *Func) simplifyInteger(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if x.Op == Const && y.Op == Const {
		if result, ok := evaluate(v, x.Aux, y.Aux); ok {
			return f.Const(v.Type, result)
		}
	}
	if v.Op.commutes() && (x.Op == Const || y.Op != Const && x.ID > y.ID) {
		x, y = y, x
		v.Args[0], v.Args[1] = x, y
	}
	if y.Op != Const || len(v.Args) == 1 {
		return v
	}
	low, high := bounds(x)
	switch k := y.Aux; {
	case v.Op == And && k&(k+1) == 0 && low >= 0 && high <= k:
		return x
	case (v.Op == Shr || v.Op == Ushr) && low >= 0 && high>>(k&pick[int64](v.Type == Int, 31, 63)) == 0:
		return f.Const(v.Type, 0)
	case k == 0 && (v.Op == Add || v.Op == Sub || v.Op >= Or && v.Op <= Rotate), k == 1 && (v.Op == Mul || v.Op == Div), k == -1 && v.Op == And,
		k == 1 && v.Op == And && v.Type == Int && fits(x, 'Z'):
		return x
	case k == 0 && (v.Op == Mul || v.Op == And):
		return y
	case v.Op == Sub:
		v.Op, v.Args[1] = Add, f.Const(v.Type, -k)
		return f.simplifyInteger(v)
	case v.Op == Mul && k > 0 && k&(k-1) == 0:
		v.Op, v.Args[1] = Shl, f.Const(Int, int64(bits.TrailingZeros64(uint64(k))))
	case v.Op == Add && x.Op == Add && x.Args[1].Op == Const:
		v.Args[0], v.Args[1] = x.Args[0], f.Const(v.Type, k+x.Args[1].Aux)
		return f.simplifyInteger(v)
	}
	return v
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
		return pick(v.Op == Div, x/y, x%y), true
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
		return pick[int64](x > y, 1, 0) - pick[int64](x < y, 1, 0), true
	default:
		return 0, false
	}
}

func (f *Func) simplifyCondition(v *Value) {
	if v.Cond > Above {
		return
	}
	if v.Args[0].Op.IsConstant() && !v.Args[1].Op.IsConstant() {
		v.Args[0], v.Args[1], v.Cond = v.Args[1], v.Args[0], v.Cond.mirrored()
	}
	x, y := v.Args[0].Base(), v.Args[1]
	switch {
	case x.Op == SetIf && v.Cond <= Ne && (y.IsConst(0) || y.IsConst(1)) && (v.Op != Select || x.Cond <= Above):
		wantsTruth := (v.Cond == Ne) == y.IsConst(0)
		if v.Op == Guard && v.State != nil { // where it fails, the interpreter needs no computed value
			v.State = f.stateWith(v.State, func(kept *Value) *Value { return pick(kept == x, f.Const(Int, pick[int64](wantsTruth, 0, 1)), kept) })
		}
		v.Cond, v.Subject = pick(wantsTruth, x.Cond, x.Cond.Not()), x.Subject
		v.Args[0], v.Args[1] = x.Args[0], x.Args[1]
	case x.Op == Compare && y.Op == Const:
		f.fuseCompare(v, x, y.Aux)
	}
}

// fuseCompare turns a test of a three-way comparison into a test of its operands.
func (f *Func) fuseCompare(v, compare *Value, k int64) {
	less, _ := holds(v.Cond, -1, k)
	equal, _ := holds(v.Cond, 0, k)
	greater, _ := holds(v.Cond, 1, k)
	a, b := compare.Args[0], compare.Args[1]
	switch {
	case less == greater && (equal == less || IsFloating(a.Type)), v.Op == Select && IsFloating(a.Type):
		return
	case less == greater:
		v.Cond = pick(equal, Eq, Ne)
	case !IsFloating(a.Type):
		v.Cond = pick(less, pick(equal, Le, Lt), pick(equal, Ge, Gt))
	default:
		if compare.Aux < 0 { // mirror the comparison, so that NaN counts as greater
			a, b, less = b, a, greater
		}
		v.Cond = pick(less, pick(equal, FloatLe, FloatLt), pick(equal, NotFloatLt, NotFloatLe))
	}
	v.Args[0], v.Args[1] = a, b
}

func holds(c Cond, x, y int64) (result, known bool) {
	outcomes := [...]bool{x == y, x < y, x <= y, uint64(x) < uint64(y), uint64(x) <= uint64(y)}
	return outcomes[c/2] != (c&1 != 0), true
}

// Decide returns the outcome of v's condition, if it is always the same.
func Decide(v *Value) (result, known bool) {
	x, y, c := v.Args[0], v.Args[1], v.Cond&^1
	switch {
	case c >= Instance:
		result, known = decideType(c, x, y, v.Subject)
	case c >= FloatLt:
	case x.Base() == y.Base():
		result, known = holds(c, 0, 0)
	case x.Op == Const && y.Op == Const:
		result, known = holds(c, x.Aux, y.Aux)
	case x.Type == Ref:
		a, b := x.Base(), y.Base()
		isNew := func(v *Value) bool { return v.Op == New || v.Op == NewArray }
		known = x.NonNull && b.Op == Const || y.NonNull && a.Op == Const ||
			(isNew(a) || a.Op == Root) && (isNew(b) || b.Op == Root) || x.Exact && y.Exact && x.NonNull && x.Class != y.Class
	case y.Op == Const:
		low, high := bounds(x)
		atLow, _ := holds(c, low, y.Aux)
		atHigh, _ := holds(c, high, y.Aux)
		result, known = atLow, atLow == atHigh && (c != Eq || y.Aux < low || y.Aux > high) && (c < Below || low >= 0)
	}
	return result != (v.Cond&1 != 0), known
}

// bounds returns a range in which an integer lies.
func bounds(v *Value) (low, high int64) {
	switch v = v.Base(); {
	case v.Op == Const:
		return v.Aux, v.Aux
	case v.Op == SetIf || v.Op == Swap:
		return 0, 1
	case v.Op == Add && v.Type == Int && v.Args[1].Op == Const && v.Args[0].Op != Add:
		low, high = bounds(v.Args[0])
		if low, high = low+v.Args[1].Aux, high+v.Args[1].Aux; low < math.MinInt32 || high > math.MaxInt32 {
			return math.MinInt32, math.MaxInt32
		}
		return low, high
	case v.Op == Length:
		return 0, math.MaxInt32
	case v.Op == And && v.Args[1].Op == Const && v.Args[1].Aux >= 0:
		return 0, v.Args[1].Aux
	case v.Op == Ushr && v.Type == Int && v.Args[1].Op == Const && v.Args[1].Aux&31 != 0:
		return 0, math.MaxUint32 >> (v.Args[1].Aux & 31)
	case (v.Op == Load || v.Op == Narrow) && v.Access.Kind == 'C':
		return 0, math.MaxUint16
	case v.Op == Convert && v.Type == Long && v.Args[0].Type == Int:
		return bounds(v.Args[0])
	case v.Type == Int:
		return math.MinInt32, math.MaxInt32
	}
	return math.MinInt64, math.MaxInt64
}

// NonNegative reports whether an integer is sure not to be negative.
func NonNegative(v *Value) bool {
	low, _ := bounds(v)
	return low >= 0
}

func decideType(c Cond, x, y *Value, subject *class.Class) (result, known bool) {
	if c == Storable {
		if y.Base().Op == Const || y.Base().Op == Load && y.Base().Access.Space == Element && y.Base().Args[0].Base() == x.Base() {
			return true, true
		}
		if x.Class == nil || x.Class.Element == nil || !x.Exact {
			return false, false
		}
		c, x, subject = Castable, y, x.Class.Element
	}
	isObject := subject.Super == nil && subject.Primitive == 0
	switch {
	case x.Base().Op == Const:
		return c == Castable, true
	case isObject || x.Class != nil && x.Class.Is(subject):
		return true, c == Castable || x.NonNull
	case x.Exact:
		return false, c == Instance || x.NonNull
	}
	return false, false
}

// IsLeaf reports whether no class other than c can be a subtype of c.
func IsLeaf(c *class.Class) bool { return c.Leaf().Flags.Has(classfile.Final) }

// Declared returns what is known of a reference of the given declared class, which may be nil. The verifier lets
// any object pass for an interface, so those promise nothing.
func Declared(c *class.Class) Known {
	if c == nil || c.Leaf().IsInterface() {
		return Known{}
	}
	return Known{Class: c, Exact: IsLeaf(c)}
}

// Refine returns k together with what other adds to it.
func (k Known) Refine(other Known) Known {
	if other.Class != nil && !k.Exact && (k.Class == nil || other.Exact || !k.Class.Is(other.Class)) {
		k.Class, k.Exact = other.Class, other.Exact
	}
	k.NonNull = k.NonNull || other.NonNull
	return k
}

// Meet returns what is known of every one of the values.
func Meet(values []*Value) (k Known) {
	nonNull, first := true, true
	for _, v := range values {
		switch nonNull = nonNull && v.NonNull; {
		case v.Op == Const:
			continue
		case first:
			k = Known{Class: v.Class, Exact: v.Exact}
		default:
			k.Exact = k.Exact && v.Exact && k.Class == v.Class
			for k.Class != nil && (v.Class == nil || !v.Class.Is(k.Class)) {
				k.Class = k.Class.Super
			}
		}
		first = false
	}
	k.NonNull = nonNull
	return k
}
