package opt

import "govm/runtime/jit/ssa"

// What the passes know of which accesses may be to the same place. Accesses that are ordered are not asked about.

// mayAlias is for accesses that see the same values of their arguments: in one round of any loop that they are in.
func mayAlias(a, b *ssa.Value) bool {
	if !overlaps(a, b) {
		return false
	}
	x, y := a.Args[0], b.Args[0]
	if a.Access.Space == ssa.Raw || b.Access.Space == ssa.Raw {
		return true
	}
	if x.Base() != y.Base() && ssa.AreDistinct(x, y) {
		return false
	}
	variableA, constantA := splitConstant(a.Args[1])
	variableB, constantB := splitConstant(b.Args[1])
	return variableA != variableB || constantA == constantB
}

// overlaps reports whether two accesses may be to the same place, whatever their arguments.
func overlaps(a, b *ssa.Value) bool {
	x, y := a.Access, b.Access
	switch {
	case x.Space == ssa.Raw:
		return rawOverlaps(x, y)
	case y.Space == ssa.Raw:
		return rawOverlaps(y, x)
	case x.Space != y.Space || x.Kind != y.Kind:
		return false
	case x.Space == ssa.Element:
		return true
	}
	return a.Aux == b.Aux && (x.Owner == y.Owner || x.Owner == nil || y.Owner == nil)
}

func rawOverlaps(raw, other ssa.Access) bool {
	switch {
	case (raw.Kind == 'L') != (other.Kind == 'L'):
		return false
	case raw.ArrayKind == 0 || other.Space == ssa.Raw:
		return true
	}
	return other.Space == ssa.Element && other.Kind == raw.ArrayKind
}

// splitConstant reads an index as a value, which may be nil, plus a constant.
func splitConstant(index *ssa.Value) (variable *ssa.Value, constant int64) {
	switch index := index.Base(); {
	case index.Op == ssa.Const:
		return nil, index.Aux
	case index.Op == ssa.Add && index.Args[1].Op == ssa.Const:
		return index.Args[0].Base(), index.Args[1].Aux
	default:
		return index, 0
	}
}

// isSamePlace reports whether two accesses are sure to be to the same place.
func isSamePlace(a, b *ssa.Value) bool {
	return a.Aux == b.Aux && a.Access.Space == b.Access.Space && overlaps(a, b) &&
		a.Args[0].Base() == b.Args[0].Base() && isSameIndex(a.Args[1], b.Args[1])
}

func isSameIndex(a, b *ssa.Value) bool {
	variableA, constantA := splitConstant(a)
	variableB, constantB := splitConstant(b)
	return variableA == variableB && constantA == constantB
}
