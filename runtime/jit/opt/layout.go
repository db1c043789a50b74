package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// coldShare is how much rarer than its loop's header, or the entry, a block must be to be moved out of the way.
const coldShare = 0.02

// layOut makes the loops contiguous and moves the cold blocks to the end.
func layOut(f *function) {
	f.Order()
	isCold := make([]bool, f.BlockCount())
	var hot, cold []*ssa.Block
	for _, b := range f.Blocks {
		reference := f.Blocks[0]
		if b.Loop != nil {
			reference = b.Loop.Header
		}
		isHotEntry := func(pred *ssa.Block) bool { return !isCold[pred.ID] && !b.Dominates(pred) }
		isCold[b.ID] = b.Frequency < coldShare*reference.Frequency ||
			len(b.Preds) > 0 && (b.Control().Op == ssa.Trap || !slices.ContainsFunc(b.Preds, isHotEntry))
		if isCold[b.ID] {
			cold = append(cold, b)
		} else {
			hot = append(hot, b)
		}
	}
	f.Blocks = slices.Concat(hot, cold)
}
