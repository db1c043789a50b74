package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestARareArmGoesBehindItsLoop(t *testing.T) {
	g := ssatest.New()
	limit := g.Param(ssa.Int)
	var rare *ssa.Block
	sum := g.Sum(limit, func(i *ssa.Value) *ssa.Value {
		var usual *ssa.Block
		rare, usual = g.Fork(i, ssa.Eq, g.Int(7))
		rare.Frequency = 0.01
		g.Join(rare, usual)
		return g.Phi(limit, i)
	})
	run(t, g, sum, layOut)
	if last := g.Blocks[len(g.Blocks)-1]; last != rare {
		t.Errorf("the order is %v, and %s is rare", g.Blocks, rare)
	}
}
