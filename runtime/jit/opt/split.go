package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

const (
	// maxSplitCost is the size of the largest join that is copied, and minSplitFrequency how often the copy must run.
	maxSplitCost      = 40
	minSplitFrequency = 0.05
	maxSplitRounds    = 6
)

// splitJoins gives a predecessor a copy of its join if it brings a value that decides a test there, or a new object
// that the join reads. The copy's successors become joins, so the paths move apart a block in each round.
func splitJoins(f *function) {
	budget := f.Size()/8 + 4*maxSplitCost
	for range maxSplitRounds {
		d := f.newDuplication()
		for _, join := range slices.Clone(f.Blocks) {
			pred := predWorthItsOwnCopy(join)
			if pred == nil {
				continue
			}
			if cost, ok := costOfCopying(join); ok && cost <= min(maxSplitCost, budget) {
				budget -= cost
				d.divert(pred, []*ssa.Block{join}, min(0.99, pred.Frequency/join.Frequency))
			}
		}
		if len(d.copies) == 0 {
			return
		}
		d.finish()
		numberValues(f)
	}
}

// predWorthItsOwnCopy returns the most frequent predecessor that gains by a copy of the block, or nil.
func predWorthItsOwnCopy(join *ssa.Block) (best *ssa.Block) {
	if len(join.Phis) == 0 || join.IsHeader() || slices.ContainsFunc(join.Values, stepsCounter) {
		return nil
	}
	for i, pred := range join.Preds {
		if pred.Frequency < minSplitFrequency || best != nil && pred.Frequency <= best.Frequency {
			continue
		}
		if slices.ContainsFunc(join.Values, func(v *ssa.Value) bool { return gainsFrom(v, i) }) {
			best = pred
		}
	}
	return best
}

// stepsCounter reports whether v may be a loop's step, which would not be recognised if there were two.
func stepsCounter(v *ssa.Value) bool {
	if v.Op != ssa.Add || v.Args[1].Op != ssa.Const {
		return false
	}
	phi := v.Args[0].Base()
	return phi.Op == ssa.Phi && phi.Block.IsHeader() && phi.Args[1].Base() == v
}

// gainsFrom reports whether v is likely to vanish on the path from its block's index-th predecessor.
func gainsFrom(v *ssa.Value, index int) bool {
	if len(v.Args) == 0 {
		return false
	}
	phi := v.Args[0].Base()
	if phi.Op != ssa.Phi || phi.Block != v.Block {
		return false
	}
	arg := phi.Args[index]
	switch {
	case v.Op == ssa.If:
		probe := *v
		probe.Args = []*ssa.Value{arg, v.Args[1]}
		_, known := ssa.Decide(&probe)
		return known
	case v.Op == ssa.Load && canTakeApart(arg.Base()): // escape analysis joins objects that are alike by itself
		return slices.ContainsFunc(phi.Args, func(other *ssa.Value) bool { return !areAlike(arg.Base(), other.Base()) })
	}
	return false
}
