package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// threadJumps serves the inlined method that returns true or false to an if: a predecessor that brings a constant
// goes straight to the branch that the constant chooses, and any other gets a test of its own.
func threadJumps(f *function) {
	f.mergeJoins()
	uses := f.countUses()
	changed := false
	for _, b := range f.Blocks {
		if onlyTestsPhi(b) && uses[b.Phis[0].ID] == 0 && slices.ContainsFunc(b.Phis[0].Args, isDecisive) {
			f.bypass(b)
			changed = true
		}
	}
	if changed {
		f.Clean()
	}
}

// mergeJoins leads the predecessors of each join that does nothing straight to the join after it.
func (f *function) mergeJoins() {
	changed := false
	for _, b := range f.Blocks {
		if len(b.Preds) < 2 || len(b.Values) > 1 || len(b.Succs) != 1 || b.IsHeader() || b.Succs[0].IsHeader() {
			continue
		}
		next := b.Succs[0]
		from := slices.Index(next.Preds, b)
		for i, pred := range b.Preds {
			pred.Succs = nil
			pred.Link(next)
			for _, phi := range next.Phis {
				arg := phi.Args[from]
				if arg.Block == b {
					arg = arg.Args[i]
				}
				phi.Args = append(phi.Args, arg)
			}
		}
		next.DropPred(from)
		b.Preds, b.Succs = nil, nil
		changed = true
	}
	if changed {
		f.Clean()
	}
}

// onlyTestsPhi reports whether all that b does is to compare its one phi with a constant.
func onlyTestsPhi(b *ssa.Block) bool {
	test := b.Control()
	return len(b.Phis) == 1 && len(b.Values) == 1 && !b.IsHeader() &&
		test.Op == ssa.If && test.Cond.IsInteger() && test.Args[0] == b.Phis[0] && test.Args[1].Op == ssa.Const
}

func isDecisive(v *ssa.Value) bool { return v.Op == ssa.Const || v.Op == ssa.SetIf }

// bypass moves b's test into its predecessors.
func (f *function) bypass(b *ssa.Block) {
	test := b.Control()
	for _, s := range b.Succs {
		s.Preds = nil
	}
	for i, pred := range b.Preds {
		own := f.New(ssa.If, ssa.Void, b.Phis[0].Args[i], test.Args[1])
		own.Cond = test.Cond
		pred.Succs = nil
		if outcome, known := ssa.Decide(f.Simplify(own)); known {
			pred.Link(b.Taken(outcome))
			continue
		}
		pred.Values = pred.Body()
		pred.Add(own)
		for _, s := range b.Succs {
			f.NewEdge(pred, s, pred.Frequency*s.Frequency/b.Frequency)
		}
	}
	b.Preds, b.Succs = nil, nil
}

// countUses counts for each value the values and states that use it, but for the If that ends its own block.
func (f *function) countUses() []int32 {
	counts := make([]int32, f.Size())
	f.EachValue(func(v *ssa.Value) {
		count := func(used *ssa.Value) {
			if v.Op != ssa.If || used.Block != v.Block {
				counts[used.ID]++
			}
		}
		for _, arg := range v.Args {
			count(arg)
		}
		v.EachKept(count)
	})
	return counts
}
