package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestEqualValuesAndGuardsAreMadeOnce(t *testing.T) {
	g := ssatest.New()
	array, index := g.Param(ssa.Ref), g.Param(ssa.Int)
	run(t, g, g.Op(ssa.Mul, ssa.Int, g.CheckedElement(array, index), g.CheckedElement(array, index)), numberValues)
	for _, op := range []ssa.Op{ssa.Length, ssa.Guard, ssa.Load} {
		g.Expect(t, op, 1, 0)
	}
}

func TestABranchProvesAGuardInOneArmOnly(t *testing.T) {
	g := ssatest.New()
	x, y := g.Param(ssa.Int), g.Param(ssa.Int)
	yes, no := g.Fork(x, ssa.Lt, y)
	g.At = yes
	g.Guard(y, ssa.Gt, x)
	g.Join(yes, no)
	afterJoin := g.Guard(y, ssa.Gt, x)
	run(t, g, x, numberValues)
	if guards := g.All(ssa.Guard); len(guards) != 1 || guards[0] != afterJoin {
		t.Errorf("the guards %v are left", guards)
	}
}

func TestAGuardThatMustFailEndsItsBlock(t *testing.T) {
	g := ssatest.New()
	g.Guard(g.Int(1), ssa.Eq, g.Int(2))
	run(t, g, g.Call(ssa.Int), numberValues)
	g.Expect(t, ssa.Trap, 1, 0)
	g.Expect(t, ssa.Call, 0, 0)
}

func TestAStoreIsForwardedUntilItMayBeOverwritten(t *testing.T) {
	for name, row := range map[string]struct {
		between func(g *ssatest.Graph, other *ssa.Value)
		loads   int
	}{
		"another field":    {func(g *ssatest.Graph, other *ssa.Value) { g.Put(other, 16, g.Int(2)) }, 0},
		"a possible alias": {func(g *ssatest.Graph, other *ssa.Value) { g.Put(other, 12, g.Int(2)) }, 1},
		"a call":           {func(g *ssatest.Graph, _ *ssa.Value) { g.Call(ssa.Void) }, 1},
		"a fence":          {func(g *ssatest.Graph, _ *ssa.Value) { g.Op(ssa.Fence, ssa.Void) }, 1},
		"a lock":           {func(g *ssatest.Graph, v *ssa.Value) { g.Keeping(g.Op(ssa.Lock, ssa.Void, v)) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := ssatest.New()
			object, other := g.Param(ssa.Ref), g.Param(ssa.Ref)
			g.Put(object, 12, g.Int(1))
			row.between(g, other)
			run(t, g, g.Get(ssa.Int, object, 12), numberValues)
			g.Expect(t, ssa.Load, row.loads, 0)
		})
	}
}
