package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestPeelingFreesALoopThatStartsWithAnObjectFromElsewhere(t *testing.T) {
	g := ssatest.New()
	first, limit := g.Param(ssa.Ref), g.Param(ssa.Int)
	result := countInObjects(g, first, g.Allocate(), limit)
	object := result.Args[0]
	g.Keeping(object.Block.Control(), object)
	run(t, g, result, peelLoops, replaceScalars, dropCheckpoints, strip)
	g.Expect(t, ssa.New, 1, 0) // where the loop ends
	g.Expect(t, ssa.Poll, 0, 1)
}

func TestAJoinIsSplitForTheArmThatBringsANewObject(t *testing.T) {
	g := ssatest.New()
	other, x := g.Param(ssa.Ref), g.Param(ssa.Int)
	either := g.Choose(x, g.Int(5), g.AllocateLike(g.Allocate(), x), other)
	result := run(t, g, g.Get(ssa.Int, either, 12), splitJoins, replaceScalars, strip)
	g.Expect(t, ssa.New, 0, 0)
	g.Expect(t, ssa.Return, 2, 0)
	if result.Op != ssa.Load || result.Args[0] != other {
		t.Errorf("the other arm returns %s", result.Describe())
	}
}

func TestAnInvariantBranchLeavesItsLoop(t *testing.T) {
	g := ssatest.New()
	limit, mode := g.Param(ssa.Int), g.Param(ssa.Int)
	sum := g.Sum(limit, func(i *ssa.Value) *ssa.Value { return g.Choose(mode, g.Int(0), i, g.Int(3)) })
	result := run(t, g, sum, unswitchLoops, strip)
	g.Expect(t, ssa.If, 1, 2)
	if len(g.Loops) != 2 || result.Op != ssa.Phi || result.Block.Loop != nil {
		t.Errorf("there are %d loops, and the result is %s", len(g.Loops), result.Describe())
	}
}
