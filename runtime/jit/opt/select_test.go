package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestADiamondBecomesASelect(t *testing.T) {
	g := ssatest.New()
	x, y := g.Param(ssa.Int), g.Param(ssa.Int)
	result := run(t, g, g.Choose(x, y, y, g.Int(3)), convertDiamonds)
	if result.Op != ssa.Select || result.Cond != ssa.Lt || result.Args[2] != y || len(g.Blocks) != 1 {
		t.Errorf("the result is %s, in %d blocks", result.Describe(), len(g.Blocks))
	}
}

func TestADiamondStaysIfAnArmIsRareOrMayFail(t *testing.T) {
	for _, row := range []struct {
		op        ssa.Op
		frequency float64
		want      ssa.Op
	}{{ssa.Add, 0.5, ssa.Select}, {ssa.Add, 0.1, ssa.Phi}, {ssa.Div, 0.5, ssa.Phi}} {
		g := ssatest.New()
		x, y := g.Param(ssa.Int), g.Param(ssa.Int)
		yes, no := g.Fork(y, ssa.Ne, g.Int(0))
		yes.Frequency = row.frequency
		inArm := yes.Add(g.New(row.op, ssa.Int, x, y))
		g.Join(yes, no)
		if result := run(t, g, g.Phi(inArm, x), convertDiamonds); result.Op != row.want {
			t.Errorf("with %s at the frequency %v, the result is %s", row.op, row.frequency, result.Describe())
		}
	}
}
