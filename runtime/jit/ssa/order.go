package ssa

import "slices"

// Loop is a natural loop. Its header's first predecessor is the only one outside it.
type Loop struct {
	Header *Block
	Outer  *Loop
	// Blocks are in the function's order, and include those of inner loops.
	Blocks []*Block
}

// Contains reports whether b is in the loop. A constant's block, nil, is in none.
func (l *Loop) Contains(b *Block) bool {
	if b == nil {
		return false
	}
	inner := b.Loop
	for inner != nil && inner != l {
		inner = inner.Outer
	}
	return inner == l
}

func (b *Block) dominates(other *Block) bool { return b.enter <= other.enter && other.exit <= b.exit }

// dropPred removes b's index-th predecessor, and its phis' arguments.
func (b *Block) dropPred(index int) {
	b.Preds = slices.Delete(b.Preds, index, index+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, index, index+1)
	}
}

// order drops the unreachable blocks, sorts the rest, and finds their dominators and loops.
func order(f *Func) {
	f.sortBlocks()
	for _, b := range f.Blocks {
		for i, pred := range slices.Backward(b.Preds) {
			if pred.enter < 0 {
				b.dropPred(i)
			}
		}
	}
	f.findDominators()
	f.findLoops()
}

// sortBlocks puts the blocks in reverse postorder, and numbers them so in enter; the unreachable ones get -1.
// The walk takes a block's likeliest successor last, so that it comes next.
func (f *Func) sortBlocks() {
	for _, b := range f.Blocks {
		b.enter = -1
	}
	sorted := make([]*Block, 0, len(f.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		b.enter = 0
		succs := b.Succs
		if len(succs) == 2 {
			leaves := func(s *Block) bool { return b.Loop != nil && !b.Loop.Contains(s) }
			if leaves(succs[1]) && !leaves(succs[0]) || leaves(succs[0]) == leaves(succs[1]) && succs[0].Frequency > succs[1].Frequency {
				succs = []*Block{succs[1], succs[0]}
			}
		}
		for _, s := range succs {
			if s.enter < 0 {
				visit(s)
			}
		}
		sorted = append(sorted, b)
	}
	visit(f.Blocks[0])
	slices.Reverse(sorted)
	for i, b := range sorted {
		b.enter = i
	}
	f.Blocks = sorted
}

// findDominators needs one pass, since the graph is reducible (Cooper, Harvey and Kennedy).
func (f *Func) findDominators() {
	for _, b := range f.Blocks[1:] {
		var idom *Block
		for _, pred := range b.Preds {
			if pred.enter >= b.enter {
				continue
			}
			for idom != nil && idom != pred {
				if idom.enter > pred.enter {
					idom = idom.idom
				} else {
					pred = pred.idom
				}
			}
			idom = pred
		}
		b.idom = idom
	}
	// Number the tree: exit holds a subtree's size at first.
	for _, b := range f.Blocks {
		b.exit = 1
	}
	for _, b := range slices.Backward(f.Blocks[1:]) {
		b.idom.exit += b.exit
	}
	free := make([]int, f.blocks)
	for i, b := range f.Blocks {
		if i > 0 {
			b.enter = free[b.idom.ID]
			free[b.idom.ID] += b.exit
		}
		free[b.ID], b.exit = b.enter+1, b.enter+b.exit
	}
}

// findLoops lists the loops, inner ones first.
func (f *Func) findLoops() {
	f.Loops = nil
	for _, b := range f.Blocks {
		b.Loop = nil
	}
	for _, header := range slices.Backward(f.Blocks) {
		if !slices.ContainsFunc(header.Preds, header.dominates) {
			continue
		}
		work := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *Block) bool { return !header.dominates(pred) })
		loop := &Loop{Header: header}
		header.Loop, f.Loops = loop, append(f.Loops, loop)
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := b.Loop
			for inner != nil && inner.Outer != nil {
				inner = inner.Outer
			}
			if inner == nil {
				b.Loop, work = loop, append(work, b.Preds...)
			} else if inner != loop {
				inner.Outer, work = loop, append(work, inner.Header.Preds...)
			}
		}
	}
	for _, b := range f.Blocks {
		for loop := b.Loop; loop != nil; loop = loop.Outer {
			loop.Blocks = append(loop.Blocks, b)
		}
	}
}

// coldShare is how much rarer than its loop's header, or the entry, a block must be to be moved out of the way.
const coldShare = 0.02

// layOut makes the loops contiguous and moves the cold blocks to the end.
func layOut(f *Func) {
	order(f)
	cold := make([]bool, f.blocks)
	var hot, rest []*Block
	for _, b := range f.Blocks {
		reference := f.Blocks[0]
		if b.Loop != nil {
			reference = b.Loop.Header
		}
		cold[b.ID] = b.Frequency < coldShare*reference.Frequency || b.Control().Op == Trap && len(b.Preds) > 0 ||
			len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, func(pred *Block) bool { return !cold[pred.ID] && !b.dominates(pred) })
		if cold[b.ID] {
			rest = append(rest, b)
		} else {
			hot = append(hot, b)
		}
	}
	f.Blocks = slices.Concat(hot, rest)
}
