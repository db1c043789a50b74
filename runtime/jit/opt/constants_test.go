package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestAPhiThatOnlyAnUnreachablePathChangesIsConstant(t *testing.T) {
	g := ssatest.New()
	sum := g.Sum(g.Param(ssa.Int), func(i *ssa.Value) *ssa.Value {
		total := i.Block.Phis[1]
		return g.Choose(total, g.Int(1), g.Int(0), i)
	})
	if result := run(t, g, sum, propagateConstants); !result.IsConst(0) {
		t.Errorf("the result is %s", result.Describe())
	}
}
