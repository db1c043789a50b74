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
