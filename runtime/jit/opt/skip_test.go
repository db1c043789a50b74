package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestALoopThatOnlyCountsStartsNearItsEnd(t *testing.T) {
	g := ssatest.New()
	sum := g.Sum(g.Int(1000), func(*ssa.Value) *ssa.Value { return g.Int(3) })
	run(t, g, sum, skipRounds)
	if counter := sum.Block.Phis[0]; !counter.Args[0].IsConst(998) || !sum.Args[0].IsConst(3*998) {
		t.Errorf("the loop starts with %s and %s", counter.Args[0], sum.Args[0])
	}
}
