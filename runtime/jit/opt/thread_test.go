package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestABooleanThatIsOnlyTestedIsNeverMade(t *testing.T) {
	g := ssatest.New()
	x, y := g.Param(ssa.Int), g.Param(ssa.Int)
	boolean := g.Choose(x, y, g.Int(0), g.Int(1))
	run(t, g, g.Choose(boolean, g.Int(1), x, y), threadJumps)
	g.Expect(t, ssa.If, 1, 0)
	g.Expect(t, ssa.Phi, 1, 0)
}

func TestABooleanThatIsNeededLaterStays(t *testing.T) {
	g := ssatest.New()
	x, y := g.Param(ssa.Int), g.Param(ssa.Int)
	boolean := g.Choose(x, y, g.Int(0), g.Int(1))
	run(t, g, g.Choose(boolean, g.Int(1), x, boolean), threadJumps)
	g.Expect(t, ssa.If, 2, 0)
}
