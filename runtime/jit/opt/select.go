package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

const (
	// maxArmWork is how many values each arm of a diamond may compute, and how many the diamond may choose between.
	maxArmWork = 2
	// minArmShare is how often each arm must run. A branch that goes one way more often is predicted well.
	minArmShare = 0.2
)

// convertDiamonds turns a branch that goes both ways often, and only chooses between integers or references,
// into selects.
func convertDiamonds(f *function) {
	changed := false
	for _, b := range f.Blocks {
		if isCheapDiamond(b) && f.flatten(b) {
			changed = true
		}
	}
	if changed {
		f.Clean()
	}
}

func isCheapDiamond(b *ssa.Block) bool {
	if test := b.Control(); test.Op != ssa.If || !test.Cond.IsInteger() {
		return false
	}
	isCostly := func(v *ssa.Value) bool { // a load whose arguments are from above the arm needs nothing of the test
		isField := v.Op == ssa.Load && v.Access.Space == ssa.Field
		return !v.Op.Has(ssa.Cheap) && !isField || ssa.IsFloating(v.Type)
	}
	isCheap := func(arm *ssa.Block) bool {
		return len(arm.Succs) == 1 && arm.Control().Op == ssa.Goto && arm.Frequency >= minArmShare*b.Frequency &&
			len(arm.Body()) <= maxArmWork && !slices.ContainsFunc(arm.Body(), isCostly)
	}
	yes, no := b.Succs[0], b.Succs[1]
	return isCheap(yes) && isCheap(no) && yes.Succs[0] == no.Succs[0]
}

// flatten computes both arms in b and selects their results. It reports whether the phis allow that.
func (f *function) flatten(b *ssa.Block) bool {
	test := b.Control()
	yes, no := b.Succs[0], b.Succs[1]
	join := yes.Succs[0]
	fromYes, fromNo := slices.Index(join.Preds, yes), slices.Index(join.Preds, no)
	var differing []*ssa.Value
	for _, phi := range join.Phis {
		if phi.Args[fromYes] == phi.Args[fromNo] {
			continue
		}
		if len(differing) == maxArmWork || ssa.IsFloating(phi.Type) || ssa.IsVector(phi.Type) {
			return false
		}
		differing = append(differing, phi)
	}
	b.Insert(yes.Body()...)
	b.Insert(no.Body()...)
	for _, phi := range differing {
		choice := f.New(ssa.Select, phi.Type, test.Args[0], test.Args[1], phi.Args[fromYes], phi.Args[fromNo])
		choice.Cond = test.Cond
		phi.Args[fromYes] = choice
		b.Insert(choice)
	}
	yes.Values = yes.Values[len(yes.Values)-1:]
	yes.Frequency = b.Frequency
	b.JumpTo(yes)
	return true
}
