package ssa

import (
	"testing"

	"govm/runtime/jit/abi"
)

func TestEveryOperationHasAConsistentRow(t *testing.T) {
	implications := []struct{ has, needs Property }{
		{Constant | Arithmetic, Pure},
		{Cheap | Commutative | ZeroIsIdentity, Arithmetic},
		{Clobbers | Control, Effect},
	}
	names := make(map[string]bool)
	for op := range opCount {
		if op.String() == "" || names[op.String()] {
			t.Errorf("the operation %d has the name %q", op, op)
		}
		names[op.String()] = true
		for _, rule := range implications {
			if op.Has(rule.has) && !op.Has(rule.needs) {
				t.Errorf("%s lacks the property %#x", op, rule.needs)
			}
		}
		if op.Has(Pure) && op.Has(Effect|Safepoint) || op.Has(Safepoint) && op.Site() == abi.OpNone {
			t.Errorf("the row of %s contradicts itself", op)
		}
	}
}

func TestOppositesAndMirrorsMeanWhatTheySay(t *testing.T) {
	for c := range condCount {
		if c.Not().Not() != c || c.Not().Kind() != c.Kind() || c.Not().IsNegated() == c.IsNegated() {
			t.Errorf("%s and %s are no pair", c, c.Not())
		}
		for _, pair := range [][2]int64{{1, 2}, {2, 1}, {1, 1}, {-1, 1}, {1, -1}} {
			x, y := pair[0], pair[1]
			if c.IsInteger() && c.Mirrored().Holds(y, x) != c.Holds(x, y) {
				t.Errorf("%d %s %d is not %d %s %d", x, c, y, y, c.Mirrored(), x)
			}
		}
	}
}
