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

// Dominates reports whether every path to other leads through b. It is true of b itself.
func (b *Block) Dominates(other *Block) bool { return b.enter <= other.enter && other.exit <= b.exit }

// Dominator returns the nearest other block that dominates b, which is not the entry.
func (b *Block) Dominator() *Block { return b.idom }

// Order drops the unreachable blocks, sorts the rest, and finds their dominators and loops.
func (f *Func) Order() {
	f.sortBlocks()
	for _, b := range f.Blocks {
		for i, pred := range slices.Backward(b.Preds) {
			if pred.enter < 0 {
				b.DropPred(i)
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
		if len(succs) == 2 && b.prefersFirst() {
			succs = []*Block{succs[1], succs[0]}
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

// prefersFirst reports whether the first of b's two successors should follow it: that which stays in the loop, or
// else the likelier.
func (b *Block) prefersFirst() bool {
	first, second := b.Succs[0], b.Succs[1]
	if b.Loop != nil && b.Loop.Contains(first) != b.Loop.Contains(second) {
		return b.Loop.Contains(first)
	}
	return first.Frequency > second.Frequency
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
		free[b.ID] = b.enter + 1
		b.exit += b.enter
	}
}

// findLoops lists the loops, inner ones first.
func (f *Func) findLoops() {
	f.Loops = nil
	for _, b := range f.Blocks {
		b.Loop = nil
	}
	for _, header := range slices.Backward(f.Blocks) {
		if !slices.ContainsFunc(header.Preds, header.Dominates) {
			continue
		}
		isEntry := func(pred *Block) bool { return !header.Dominates(pred) }
		work := slices.DeleteFunc(slices.Clone(header.Preds), isEntry)
		loop := &Loop{Header: header}
		header.Loop = loop
		f.Loops = append(f.Loops, loop)
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := b.Loop
			for inner != nil && inner.Outer != nil {
				inner = inner.Outer
			}
			if inner == nil {
				b.Loop = loop
				work = append(work, b.Preds...)
			} else if inner != loop {
				inner.Outer = loop
				work = append(work, inner.Header.Preds...)
			}
		}
	}
	for _, b := range f.Blocks {
		for loop := b.Loop; loop != nil; loop = loop.Outer {
			loop.Blocks = append(loop.Blocks, b)
		}
	}
}
