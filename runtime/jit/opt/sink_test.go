package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestAValueSinksToTheArmThatUsesIt(t *testing.T) {
	g := ssatest.New()
	x := g.Param(ssa.Int)
	square := g.Op(ssa.Mul, ssa.Int, x, x)
	result := run(t, g, g.Choose(x, g.Int(5), square, x), sinkValues)
	if square.Block != result.Block.Preds[0] {
		t.Errorf("the square is in %s", square.Block)
	}
}

func TestAValueDoesNotSinkIntoALoop(t *testing.T) {
	g := ssatest.New()
	x := g.Param(ssa.Int)
	square := g.Op(ssa.Mul, ssa.Int, x, x)
	run(t, g, g.Sum(x, func(*ssa.Value) *ssa.Value { return square }), sinkValues)
	g.Expect(t, ssa.Mul, 1, 0)
}
