package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

const (
	maxUnswitchedCost = 120
	// A loop becomes at most four.
	maxUnswitchRounds = 2
)

// unswitchLoops makes two loops of one that has a branch on invariants, and tests those before it. Value numbering then
// decides the branch in each.
func unswitchLoops(f *function) {
	for range maxUnswitchRounds {
		d := f.newDuplication()
		for _, loop := range f.Loops {
			test := invariantBranch(loop)
			if cost, ok := costOfCopying(loop.Blocks...); test != nil && ok && cost <= maxUnswitchedCost {
				d.unswitch(loop, test)
			}
		}
		if len(d.copies) == 0 {
			return
		}
		d.finish()
		numberValues(f)
		hoistInvariants(f)
	}
}

// invariantBranch returns an If on invariants that most rounds of a hot inner loop reach, or nil.
func invariantBranch(loop *ssa.Loop) *ssa.Value {
	if !isInnermost(loop) || loop.Header.Frequency < 2 {
		return nil
	}
	for _, b := range loop.Blocks {
		test := b.Control()
		if test.Op == ssa.If && 2*b.Frequency >= loop.Header.Frequency &&
			!slices.ContainsFunc(test.Args, func(arg *ssa.Value) bool { return !isInvariant(loop, arg) }) {
			return test
		}
	}
	return nil
}

func (d *duplication) unswitch(loop *ssa.Loop, test *ssa.Value) {
	header := loop.Header
	share := min(0.9, max(0.1, test.Block.Taken(true).Frequency/test.Block.Frequency))
	fork := d.SplitEdge(header.Preds[0], header)
	yes := d.SplitEdge(fork, header)
	no := d.NewBlock((1 - share) * fork.Frequency)
	yes.Frequency = share * fork.Frequency
	fork.Values = nil
	fork.Add(d.Clone(test))
	fork.Link(no)
	no.Add(d.New(ssa.Goto, ssa.Void))

	twin := d.divert(yes, loop.Blocks, share)
	no.Succs = append(no.Succs, header)
	header.Preds = slices.Insert(header.Preds, 0, no)
	for i, phi := range header.Phis {
		phi.Args = slices.Insert(phi.Args, 0, twin.Phis[i].Args[0])
	}
}
