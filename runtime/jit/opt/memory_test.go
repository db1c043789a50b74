package opt

import (
	"testing"

	"govm/runtime/class"
	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestAStoreToAnotherClassesFieldKeepsALoad(t *testing.T) {
	g := ssatest.New()
	a, b := g.Param(ssa.Ref), g.Param(ssa.Ref)
	owner := new(class.Class)
	first := g.Get(ssa.Int, a, 12)
	g.Put(b, 12, g.Int(1)).Access.Owner = new(class.Class)
	second := g.Get(ssa.Int, a, 12)
	first.Access.Owner, second.Access.Owner = owner, owner
	if result := run(t, g, g.Op(ssa.Sub, ssa.Int, first, second), numberValues); !result.IsConst(0) {
		t.Errorf("the result is %s", result.Describe())
	}
}

func TestAStoreToTheNextElementKeepsALoad(t *testing.T) {
	g := ssatest.New()
	array, i := g.Param(ssa.Ref), g.Param(ssa.Int)
	first := g.Element(array, i)
	g.SetElement(array, g.Op(ssa.Add, ssa.Int, i, g.Int(1)), i)
	second := g.Element(array, i)
	if result := run(t, g, g.Op(ssa.Sub, ssa.Int, first, second), numberValues); !result.IsConst(0) {
		t.Errorf("the result is %s", result.Describe())
	}
}

func TestAFieldThatBothArmsKnowNeedsNoLoad(t *testing.T) {
	g := ssatest.New()
	object, x := g.Param(ssa.Ref), g.Param(ssa.Int)
	g.Put(object, 12, x)
	yes, no := g.Fork(x, ssa.Lt, g.Int(5))
	g.At = yes
	g.Put(object, 12, g.Int(9))
	g.Join(yes, no)
	run(t, g, g.Get(ssa.Int, object, 12), numberValues)
	g.Expect(t, ssa.Load, 0, 0)
}

func TestALoopCarriesTheFieldThatItUpdates(t *testing.T) {
	g := ssatest.New()
	object, limit := g.Param(ssa.Ref), g.Param(ssa.Int)
	sum := g.Sum(limit, func(i *ssa.Value) *ssa.Value {
		g.Put(object, 12, g.Op(ssa.Xor, ssa.Int, g.Get(ssa.Int, object, 12), i))
		return nil
	})
	run(t, g, sum, carryFields)
	g.Expect(t, ssa.Load, 1, 0)
	g.Expect(t, ssa.Store, 0, 1)
}

func TestOnlyStoresBeforeASafepointInitialize(t *testing.T) {
	g := ssatest.New()
	value, object := g.Param(ssa.Ref), g.Allocate()
	g.Put(object, 20, g.Null())
	early := g.Put(object, 12, value)
	g.Call(ssa.Void)
	late := g.Put(object, 16, value)
	run(t, g, object, markInitializers)
	g.Expect(t, ssa.Store, 2, 0)
	if !early.Initializes || late.Initializes || !object.Initializes {
		t.Errorf("the stores initialise: %t and %t", early.Initializes, late.Initializes)
	}
}

func TestNeighbouringLocksOfOneObjectMerge(t *testing.T) {
	g := ssatest.New()
	object := g.Param(ssa.Ref)
	for i := range 3 {
		lock := g.Keeping(g.Op(ssa.Lock, ssa.Void, object))
		g.Op(ssa.Unlock, ssa.Void).Lock = lock
		if i == 1 {
			g.Call(ssa.Void)
		}
	}
	run(t, g, object, coarsenLocks)
	g.Expect(t, ssa.Lock, 2, 0)
	g.Expect(t, ssa.Unlock, 2, 0)
}
