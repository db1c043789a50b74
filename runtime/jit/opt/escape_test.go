package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestARemovedObjectIsDescribedAtItsGuards(t *testing.T) {
	g := ssatest.New()
	x, object := g.Param(ssa.Int), g.Allocate()
	g.Put(object, 12, x)
	guard := g.Guard(x, ssa.Ne, g.Int(0), object)
	g.Put(object, 12, g.Int(7))
	if result := run(t, g, g.Get(ssa.Int, object, 12), replaceScalars, strip); !result.IsConst(7) {
		t.Errorf("the result is %s", result)
	}
	g.Expect(t, ssa.New, 0, 0)
	if len(guard.Objects) != 1 || len(guard.Objects[0].Fields) != 1 || guard.Objects[0].Fields[0].Args[2] != x {
		t.Errorf("the guard has the objects %v", guard.Objects)
	}
}

func TestAFieldThatOneArmWritesGetsAPhi(t *testing.T) {
	g := ssatest.New()
	x, object := g.Param(ssa.Int), g.Allocate()
	yes, no := g.Fork(x, ssa.Lt, g.Int(5))
	g.At = yes
	g.Put(object, 12, x)
	g.Join(yes, no)
	result := run(t, g, g.Get(ssa.Int, object, 12), replaceScalars, strip)
	if result.Op != ssa.Phi || result.Args[0] != x || !result.Args[1].IsConst(0) {
		t.Errorf("the result is %s", result.Describe())
	}
}

func TestAnObjectThatOnlyARemovedOneHeldGoesToo(t *testing.T) {
	g := ssatest.New()
	outer, inner := g.Allocate(), g.Allocate()
	g.Put(outer, 12, inner)
	lock := g.Keeping(g.Op(ssa.Lock, ssa.Void, g.Get(ssa.Ref, outer, 12)))
	g.Op(ssa.Unlock, ssa.Void).Lock = lock
	run(t, g, g.Int(0), replaceScalars, strip)
	for _, op := range []ssa.Op{ssa.New, ssa.Lock, ssa.Unlock} {
		g.Expect(t, op, 0, 0)
	}
}

func TestAnObjectThatIsPassedOnOrStoredStays(t *testing.T) {
	g := ssatest.New()
	holder := g.Param(ssa.Ref)
	passed, stored := g.Allocate(), g.Allocate()
	g.Call(ssa.Void, passed)
	g.Put(holder, 12, stored)
	run(t, g, g.Get(ssa.Int, passed, 12), replaceScalars, strip)
	g.Expect(t, ssa.New, 2, 0)
}

func TestAnObjectIsAllocatedOnlyOnThePathWhereItEscapes(t *testing.T) {
	g := ssatest.New()
	x, object := g.Param(ssa.Int), g.Allocate()
	g.Put(object, 12, x)
	yes, no := g.Fork(x, ssa.Lt, g.Int(5))
	g.At = yes
	g.Checkpoint(object)
	call := g.Keeping(g.Call(ssa.Void, object), object)
	g.Join(yes, no)
	run(t, g, x, replaceScalars, dropCheckpoints, strip)
	g.Expect(t, ssa.New, 1, 0)
	made := g.All(ssa.New)[0]
	if made.Block != yes || call.Args[1] != made || call.State.Values[0] != made || len(call.Objects) != 0 {
		t.Errorf("the call is %s, with the state %v, and the allocation is in %s", call.Describe(), call.State,
			made.Block)
	}
	if len(made.Objects) != 1 || made.Objects[0].Fields[0].Args[2] != x {
		t.Errorf("the allocation's own state has the objects %v", made.Objects)
	}
}

// countInObjects builds a loop that replaces an object by one with a greater field, and returns the last field.
func countInObjects(g *ssatest.Graph, first, like, limit *ssa.Value) *ssa.Value {
	var object *ssa.Value
	g.Sum(limit, func(i *ssa.Value) *ssa.Value {
		object = i.Block.AddPhi(g.New(ssa.Phi, ssa.Ref, first))
		object.Args = append(object.Args, g.AllocateLike(like, g.Op(ssa.Add, ssa.Int, g.Get(ssa.Int, object, 12), i)))
		return nil
	})
	return g.Get(ssa.Int, object, 12)
}

func TestAnObjectThatALoopCarriesIsRemoved(t *testing.T) {
	g := ssatest.New()
	limit, first := g.Param(ssa.Int), g.Allocate()
	run(t, g, countInObjects(g, first, first, limit), replaceScalars, strip)
	g.Expect(t, ssa.New, 0, 0)
	g.Expect(t, ssa.Load, 0, 0)
}

func TestObjectsThatCouldBeToldFromTheirPhiStay(t *testing.T) {
	g := ssatest.New()
	x, first := g.Param(ssa.Int), g.Allocate()
	either := g.Choose(x, g.Int(5), first, g.AllocateLike(first, x))
	g.Put(either, 12, g.Int(7))
	run(t, g, g.Get(ssa.Int, first, 12), replaceScalars, strip)
	g.Expect(t, ssa.New, 2, 0)
}

func TestAnObjectThatOnlyItsLockNamesIsDescribed(t *testing.T) {
	g := ssatest.New()
	x := g.Param(ssa.Int)
	lock := g.Keeping(g.Op(ssa.Lock, ssa.Void, g.Allocate()))
	guard := g.Guard(x, ssa.Ne, g.Int(0))
	guard.State.Locks = []*ssa.Value{lock}
	g.Op(ssa.Unlock, ssa.Void).Lock = lock
	run(t, g, x, replaceScalars, strip)
	if len(guard.Objects) != 1 || guard.Objects[0].Allocation != lock.Args[0].Base() {
		t.Errorf("the guard has the objects %v", guard.Objects)
	}
}
