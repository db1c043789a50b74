package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestAnUnrolledLoopReadsEachElementOnce(t *testing.T) {
	g := ssatest.New()
	array := g.Param(ssa.Ref)
	sum := g.Sum(g.Param(ssa.Int), func(i *ssa.Value) *ssa.Value {
		return g.Op(ssa.Mul, ssa.Int, g.Element(array, i), g.Element(array, g.Op(ssa.Add, ssa.Int, i, g.Int(1))))
	})
	run(t, g, sum, numberValues, strip, unrollLoops)
	g.Expect(t, ssa.Poll, 0, 2)
	g.Expect(t, ssa.Mul, 0, unrolledRounds+1)
	g.Expect(t, ssa.Load, 0, (unrolledRounds+1)+2)
}

func TestALoopThatCanLeaveIsNotUnrolled(t *testing.T) {
	g := ssatest.New()
	array := g.Param(ssa.Ref)
	sum := g.Sum(g.Param(ssa.Int), func(i *ssa.Value) *ssa.Value { return g.CheckedElement(array, i) })
	run(t, g, sum, strip, unrollLoops)
	g.Expect(t, ssa.Load, 0, 1)
}
