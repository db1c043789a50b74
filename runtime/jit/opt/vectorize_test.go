package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

// adder is a vector unit that can only add.
func adder(size int) ssa.VectorUnit {
	has := func(op ssa.Op, _ ssa.Type, _ int) bool { return op == ssa.Add }
	return ssa.VectorUnit{Size: size, MaxLanes: 8, MaxArgs: 8, Has: has}
}

func vectorizeFor(unit ssa.VectorUnit) func(*function) {
	return func(f *function) {
		f.options.Vectors = unit
		vectorizeLoops(f)
	}
}

func TestALoopIsVectorisedOnlyIfItsRoundsAreIndependentAndTheMachineCan(t *testing.T) {
	fewLanes := adder(16)
	fewLanes.MaxLanes = 3
	for _, row := range []struct {
		name string
		// The loop does to[i + ahead] = from[i] op k.
		op      ssa.Op
		ahead   int64
		unit    ssa.VectorUnit
		vectors int
	}{
		{"in step", ssa.Add, 0, adder(16), 1},
		{"the arrays may be the same", ssa.Add, 1, adder(16), 0},
		{"no such instruction", ssa.Mul, 0, adder(16), 0},
		{"too few registers", ssa.Add, 0, fewLanes, 0},
		{"no vectors", ssa.Add, 0, ssa.VectorUnit{}, 0},
	} {
		t.Run(row.name, func(t *testing.T) {
			g := ssatest.New()
			to, from := g.Param(ssa.Ref), g.Param(ssa.Ref)
			limit, k := g.Param(ssa.Int), g.Param(ssa.Int)
			g.Sum(limit, func(i *ssa.Value) *ssa.Value {
				value := g.Op(row.op, ssa.Int, g.Element(from, i), k)
				g.SetElement(to, g.Op(ssa.Add, ssa.Int, i, g.Int(row.ahead)), value)
				return nil
			})
			run(t, g, k, vectorizeFor(row.unit))
			g.Expect(t, ssa.Vector, row.vectors, 0)
			g.Expect(t, ssa.Store, 0, 1)
		})
	}
}

func TestAVectorStopsAWholeVectorBeforeTheLimit(t *testing.T) {
	for _, size := range []int{16, 32} {
		g := ssatest.New()
		array := g.Param(ssa.Ref)
		sum := g.Sum(g.Param(ssa.Int), func(i *ssa.Value) *ssa.Value { return g.Element(array, i) })
		run(t, g, sum, vectorizeFor(adder(size)), unrollLoops)
		g.Expect(t, ssa.VectorSum, 1, 0)
		g.Expect(t, ssa.Load, 0, 1) // what is left is not worth unrolling
		if bound := g.All(ssa.Vector)[0].Args[1]; !bound.Args[1].IsConst(int64(-size / 4)) {
			t.Errorf("with vectors of %d bytes the bound is %s", size, bound.Describe())
		}
	}
}
