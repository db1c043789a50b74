package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// sinkShare is how much rarer a block must be for a value to move there.
const sinkShare = 0.6

// sinkValues is the late half of global code motion (Click), of which hoistInvariants is the early one. It moves each
// pure value down to the rarest block that still dominates its uses, but into no loop.
func sinkValues(f *function) {
	latest := make([]*ssa.Block, f.Size()) // what dominates each value's uses
	use := func(v *ssa.Value, in *ssa.Block) {
		if v.Op.IsConstant() {
			return
		}
		for latest[v.ID] != nil && !in.Dominates(latest[v.ID]) {
			in = in.Dominator()
		}
		latest[v.ID] = in
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				use(arg, b.Preds[i])
			}
		}
	}
	for _, b := range slices.Backward(f.Blocks) {
		for _, v := range slices.Backward(b.Values) {
			if v.Op.Has(ssa.Pure) && latest[v.ID] != nil {
				if target := rarestBetween(b, latest[v.ID]); target != b {
					target.Prepend(v)
				}
			}
			for _, arg := range v.Args {
				use(arg, v.Block)
			}
			v.EachKept(func(kept *ssa.Value) { use(kept, v.Block) })
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Block != b })
	}
}

// rarestBetween chooses among the blocks on the dominator tree's path from late up to early.
func rarestBetween(early, late *ssa.Block) *ssa.Block {
	best, bound := early, sinkShare*early.Frequency
	for b := late; b != early; b = b.Dominator() {
		if b.Frequency < bound && (b.Loop == nil || b.Loop.Contains(early)) {
			best, bound = b, b.Frequency
		}
	}
	return best
}
