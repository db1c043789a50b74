package ssa

import "slices"

// Block is a basic block. An edge never goes from a block with several successors to one with several predecessors.
type Block struct {
	ID     int
	Phis   []*Value
	Values []*Value
	// An If goes to its first successor when its condition holds. A Switch's default comes first.
	Preds, Succs []*Block
	// Keys are a Switch's, in order, and Targets the indexes of their successors.
	Keys    []int32
	Targets []int
	// Frequency estimates how often the block runs in one call.
	Frequency float64
	// Loop is the innermost that has the block, or nil.
	Loop *Loop
	// Anchor is the block's value of that operation, or nil.
	Anchor *Value
	// IsRemainder is set in the header of a loop that does only what vectors have left.
	IsRemainder bool

	idom        *Block
	enter, exit int // in a walk of the dominator tree
}

// Control returns the value that ends the block.
func (b *Block) Control() *Value { return b.Values[len(b.Values)-1] }

// Body returns the block's values without its control.
func (b *Block) Body() []*Value { return b.Values[:len(b.Values)-1] }

// IsHeader reports whether the block is the first of a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// Add appends a value to the block.
func (b *Block) Add(v *Value) *Value {
	v.Block = b
	b.Values = append(b.Values, v)
	return v
}

// AddPhi gives the block a phi.
func (b *Block) AddPhi(v *Value) *Value {
	v.Block = b
	b.Phis = append(b.Phis, v)
	return v
}

// Insert puts values before the block's control.
func (b *Block) Insert(values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = slices.Insert(b.Values, len(b.Values)-1, values...)
}

// Prepend puts a value at the start of the block.
func (b *Block) Prepend(v *Value) {
	v.Block = b
	b.Values = slices.Insert(b.Values, 0, v)
}

// Link adds an edge.
func (b *Block) Link(to *Block) {
	b.Succs = append(b.Succs, to)
	to.Preds = append(to.Preds, b)
}

// Taken returns the successor to which the block's If goes for an outcome.
func (b *Block) Taken(outcome bool) *Block {
	if outcome {
		return b.Succs[0]
	}
	return b.Succs[1]
}

// JumpTo makes one of b's successors the only one.
func (b *Block) JumpTo(only *Block) {
	control := b.Control()
	control.Op, control.Args = Goto, nil
	b.Succs = []*Block{only}
}

// EndWith drops what follows a trap.
func (b *Block) EndWith(trap *Value) {
	for _, s := range b.Succs {
		s.DropPred(slices.Index(s.Preds, b))
	}
	b.Values = b.Values[:slices.Index(b.Values, trap)+1]
	b.Succs = nil
}

// DropPred removes b's index-th predecessor, and its phis' arguments.
func (b *Block) DropPred(index int) {
	b.Preds = slices.Delete(b.Preds, index, index+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, index, index+1)
	}
}

// SplitEdge puts a new block on the edge between two others, and returns it.
func (f *Func) SplitEdge(from, to *Block) *Block {
	edge := f.NewBlock(min(from.Frequency, to.Frequency))
	edge.Add(f.New(Goto, Void))
	edge.Preds, edge.Succs = append(edge.Preds, from), append(edge.Succs, to)
	from.Succs[slices.Index(from.Succs, to)] = edge
	to.Preds[slices.Index(to.Preds, from)] = edge
	return edge
}

// SplitAfter moves what follows a value to a new block, which it returns. The old one is left without a control.
func (f *Func) SplitAfter(v *Value) *Block {
	b := v.Block
	rest := f.NewBlock(b.Frequency)
	at := slices.Index(b.Values, v) + 1
	rest.takeOver(b, b.Values[at:])
	b.Values = b.Values[:at:at]
	return rest
}

// takeOver appends the last values of another block, and takes that one's successors.
func (b *Block) takeOver(other *Block, values []*Value) {
	for _, v := range values {
		b.Add(v)
	}
	b.Keys, b.Targets = other.Keys, other.Targets
	b.Succs, other.Succs = other.Succs, nil
	for _, s := range b.Succs {
		s.Preds[slices.Index(s.Preds, other)] = b
	}
}
