package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

const maxPeeledCost = 200

// peelLoops puts a copy of the first round before each loop that starts with an object from elsewhere, and makes a new
// one in its place in every round. The rest of the loop then knows only new ones, which escape analysis can remove.
func peelLoops(f *function) {
	d := f.newDuplication()
	for _, loop := range f.Loops {
		if !isInnermost(loop) || loop.Header.Frequency < 1 || !slices.ContainsFunc(loop.Header.Phis, replacesObject) {
			continue
		}
		if cost, ok := costOfCopying(loop.Blocks...); ok && cost <= maxPeeledCost {
			d.peel(loop)
		}
	}
	if len(d.copies) > 0 {
		d.finish()
		numberValues(f)
	}
}

func replacesObject(phi *ssa.Value) bool {
	next := phi.Args[1].Base()
	differs := func(arg *ssa.Value) bool { return !areAlike(next, arg.Base()) }
	return canTakeApart(next) && differs(phi.Args[0]) && !slices.ContainsFunc(phi.Args[2:], differs)
}

func (d *duplication) peel(loop *ssa.Loop) {
	header := loop.Header
	before := header.Preds[0]
	first := d.divert(before, loop.Blocks, min(0.5, before.Frequency/header.Frequency))

	// The copy's latches lead to the loop, through one block.
	entry := d.NewBlock(before.Frequency)
	entry.Add(d.New(ssa.Goto, ssa.Void))
	for _, latch := range first.Preds[1:] {
		latch.Succs = nil
		latch.Link(entry)
	}
	first.Preds = first.Preds[:1]
	entry.Succs = append(entry.Succs, header)
	header.Preds = slices.Insert(header.Preds, 0, entry)
	for i, phi := range header.Phis {
		afterFirst := entry.AddPhi(d.New(ssa.Phi, phi.Type, first.Phis[i].Args[1:]...))
		afterFirst.Known = phi.Known
		first.Phis[i].Args = first.Phis[i].Args[:1]
		phi.Args = slices.Insert(phi.Args, 0, afterFirst)
	}
	first.Values = slices.DeleteFunc(first.Values, func(v *ssa.Value) bool { return v.Op == ssa.Poll })
}
