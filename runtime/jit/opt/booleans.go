package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// convertBooleans turns a branch that only chooses between 1 and 0 into a SetIf, which a later test can see through.
func convertBooleans(f *function) {
	changed := false
	for _, b := range f.Blocks {
		phi := booleanOf(b)
		if phi == nil {
			continue
		}
		test, yes := b.Control(), b.Succs[0]
		fromYes := slices.Index(phi.Block.Preds, yes)
		setIf := f.New(ssa.SetIf, ssa.Int, test.Args...)
		setIf.Cond = test.Cond.Is(phi.Args[fromYes].IsConst(1))
		setIf.Subject = test.Subject
		phi.Args[fromYes] = setIf
		yes.Frequency, yes.Control().State = b.Frequency, nil
		b.Insert(setIf)
		b.JumpTo(yes)
		changed = true
	}
	if changed {
		f.Clean()
	}
}

// booleanOf returns the phi of 1 and 0 that is all that b's branch leads to, or nil.
func booleanOf(b *ssa.Block) *ssa.Value {
	doesWork := func(arm *ssa.Block) bool { return len(arm.Values) != 1 || len(arm.Succs) != 1 }
	test := b.Control()
	if test.Op != ssa.If || test.Cond.Positive() == ssa.FloatEq || slices.ContainsFunc(b.Succs, doesWork) {
		return nil
	}
	join := b.Succs[0].Succs[0]
	if join != b.Succs[1].Succs[0] || len(join.Preds) != 2 || len(join.Phis) != 1 {
		return nil
	}
	phi := join.Phis[0]
	x, y := phi.Args[0], phi.Args[1]
	if phi.Type == ssa.Int && (x.IsConst(0) && y.IsConst(1) || x.IsConst(1) && y.IsConst(0)) {
		return phi
	}
	return nil
}
