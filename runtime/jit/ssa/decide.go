package ssa

import "govm/runtime/class"

// simplifyConditional is Simplify for the operations that have a condition.
func (f *Func) simplifyConditional(v *Value) *Value {
	f.simplifyCondition(v)
	if v.Op != SetIf && v.Op != Select {
		return v
	}
	switch holds, known := Decide(v); {
	case !known:
		return v
	case v.Op == SetIf:
		return f.Bool(holds)
	case holds:
		return v.Args[2]
	default:
		return v.Args[3]
	}
}

func (f *Func) simplifyCondition(v *Value) {
	if !v.Cond.IsInteger() {
		return
	}
	if v.Args[0].Op.IsConstant() && !v.Args[1].Op.IsConstant() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		v.Cond = v.Cond.Mirrored()
	}
	x, y := v.Args[0].Base(), v.Args[1]
	testsTruth := x.Op == SetIf && v.Cond.Kind() == Equality && (y.IsConst(0) || y.IsConst(1))
	switch {
	case testsTruth && (v.Op != Select || x.Cond.IsInteger()):
		f.fuseSetIf(v, x, (v.Cond == Ne) == y.IsConst(0))
	case x.Op == Compare && y.Op == Const:
		fuseCompare(v, x, y.Aux)
	}
}

// fuseSetIf turns a test that a SetIf has the wanted outcome into a test of its operands.
func (f *Func) fuseSetIf(v, setIf *Value, wanted bool) {
	if v.Op == Guard && v.State != nil { // where it fails, the interpreter needs no computed value
		v.State = f.StateWith(v.State, func(kept *Value) *Value {
			if kept == setIf {
				return f.Bool(!wanted)
			}
			return kept
		})
	}
	v.Cond, v.Subject = setIf.Cond.Is(wanted), setIf.Subject
	v.Args[0], v.Args[1] = setIf.Args[0], setIf.Args[1]
}

// fuseCompare turns a test of a three-way comparison against k into a test of its operands.
func fuseCompare(v, compare *Value, k int64) {
	ifLess := v.Cond.Holds(-1, k)
	ifEqual := v.Cond.Holds(0, k)
	ifGreater := v.Cond.Holds(1, k)
	a, b := compare.Args[0], compare.Args[1]
	equal := Eq
	less, lessOrEqual := Lt, Le
	if IsFloating(a.Type) {
		if v.Op == Select || v.Op == SetIf && ifLess == ifGreater {
			return
		}
		equal = FloatEq
		less, lessOrEqual = FloatLt, FloatLe
		if compare.Aux < 0 { // mirror the comparison, so that NaN counts as greater
			a, b = b, a
			ifLess, ifGreater = ifGreater, ifLess
		}
	}
	switch {
	case ifLess == ifGreater && ifEqual == ifLess:
		return
	case ifLess == ifGreater:
		v.Cond = equal.Is(ifEqual)
	case ifEqual == ifLess:
		v.Cond = lessOrEqual.Is(ifLess)
	default:
		v.Cond = less.Is(ifLess)
	}
	v.Args[0], v.Args[1] = a, b
}

// Decide returns the outcome of v's condition, if it is always the same.
func Decide(v *Value) (result, known bool) {
	x, y := v.Args[0], v.Args[1]
	switch c := v.Cond.Positive(); {
	case c.Kind() == TypeTest:
		result, known = decideType(c, x, y, v.Subject)
	case c.Kind() == Floating:
	case x.Base() == y.Base():
		result, known = c.Holds(0, 0), true
	case x.Op == Const && y.Op == Const:
		result, known = c.Holds(x.Aux, y.Aux), true
	case x.Type == Ref:
		known = AreDistinct(x, y)
	case y.Op == Const:
		result, known = decideByBounds(c, x, y.Aux)
	}
	return result != v.Cond.IsNegated(), known
}

// AreDistinct reports whether two values that are not the same one are sure to be different references.
func AreDistinct(x, y *Value) bool {
	a, b := x.Base(), y.Base()
	isUnique := func(v *Value) bool { return v.IsAllocation() || v.Op == Root }
	return x.NonNull && b.Op == Const || y.NonNull && a.Op == Const ||
		isUnique(a) && isUnique(b) || a.IsAllocation() && b.Op == Param || b.IsAllocation() && a.Op == Param ||
		x.Exact && y.Exact && x.NonNull && x.Class != y.Class
}

func decideByBounds(c Cond, x *Value, k int64) (result, known bool) {
	low, high := bounds(x)
	// What holds at both ends holds between them, but for equality, and for unsigned order across zero.
	if c == Eq && low <= k && k <= high || c.Kind() == Unsigned && low < 0 {
		return false, false
	}
	result = c.Holds(low, k)
	return result, result == c.Holds(high, k)
}

func decideType(c Cond, x, y *Value, subject *class.Class) (result, known bool) {
	if c == Storable {
		stored := y.Base()
		isOwnElement := stored.Op == Load && stored.Access.Space == Element && stored.Args[0].Base() == x.Base()
		if stored.Op == Const || isOwnElement {
			return true, true
		}
		if x.Class == nil || x.Class.Element == nil || !x.Exact {
			return false, false
		}
		return decideType(Castable, y, nil, x.Class.Element)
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
