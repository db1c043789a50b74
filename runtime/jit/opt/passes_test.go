package opt

import (
	"testing"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

// run returns the result from the graph and runs the passes, checking the graph after each. It gives what is returned
// in the end.
func run(t *testing.T, g *ssatest.Graph, result *ssa.Value, passes ...func(*function)) *ssa.Value {
	t.Helper()
	exit := g.Return(result)
	f := &function{Func: g.Func, options: Options{EscapeAnalysis: true, Thorough: true}}
	for i, pass := range passes {
		pass(f)
		if err := g.Check(); err != nil {
			t.Fatalf("after pass %d: %v", i, err)
		}
	}
	return exit.Args[0].Base()
}

func TestTheWholePipelineVectorisesACheckedSum(t *testing.T) {
	g := ssatest.New()
	array, limit := g.Param(ssa.Ref), g.Param(ssa.Int)
	g.Return(g.Sum(limit, func(i *ssa.Value) *ssa.Value { return g.CheckedElement(array, i) }))
	traced := 0
	unit := simd.Unit{Size: 32, LoopSize: 32, Has: func(simd.Instr) bool { return true }}
	options := Options{Vectors: unit, Check: true, Trace: func(string, *ssa.Func) { traced++ }}
	if err := Run(g.Func, options); err != nil || traced != len(passes()) {
		t.Fatalf("%d passes ran: %v", traced, err)
	}
	g.Expect(t, ssa.Address, 0, 1)
	g.Expect(t, ssa.Load, 0, 2) // the vectors, and what they leave
	g.Expect(t, ssa.Pi, 0, 0)
}
