package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestAGuardSeesThroughABoolean(t *testing.T) {
	g := ssatest.New()
	x, y := g.Param(ssa.Int), g.Param(ssa.Int)
	isAtLeast := g.Choose(x, y, g.Int(0), g.Int(1))
	guard := g.Guard(isAtLeast, ssa.Ne, g.Int(0), isAtLeast)
	run(t, g, x, convertBooleans, numberValues)
	g.Expect(t, ssa.SetIf, 0, 0)
	if guard.Cond != ssa.Ge || guard.Args[0] != x || !guard.State.Values[0].IsConst(0) {
		t.Errorf("the guard is %s, and keeps %s", guard.Describe(), guard.State.Values[0])
	}
}

func TestOnlyAChoiceOfOneAndZeroIsABoolean(t *testing.T) {
	for ifSo, want := range map[int64]ssa.Op{1: ssa.SetIf, 2: ssa.Phi} {
		g := ssatest.New()
		x, y := g.Param(ssa.Int), g.Param(ssa.Int)
		if result := run(t, g, g.Choose(x, y, g.Int(ifSo), g.Int(0)), convertBooleans); result.Op != want {
			t.Errorf("a choice of %d and 0 became %s", ifSo, result.Describe())
		}
	}
}
