package opt

import (
	"testing"

	"govm/runtime/jit/ssa"
	"govm/runtime/jit/ssa/ssatest"
)

func TestATypeTestKeepsWhatItsPiKnew(t *testing.T) {
	g := ssatest.New()
	array, object := g.Param(ssa.Ref), g.Param(ssa.Ref)
	unchecked := g.Guard(array, ssa.Storable, object)
	nonNull := g.Op(ssa.Pi, ssa.Ref, object, g.Guard(object, ssa.Ne, g.Null()))
	nonNull.NonNull = true
	checked := g.Guard(array, ssa.Storable, nonNull)
	run(t, g, nonNull, strip)
	g.Expect(t, ssa.Pi, 0, 0)
	if unchecked.NonNull || !checked.NonNull || checked.Args[1] != object {
		t.Errorf("NonNull is %v before the check, and %v in %s", unchecked.NonNull, checked.NonNull, checked.Describe())
	}
}
