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
		s.dropPred(slices.Index(s.Preds, b))
	}
	b.Values = b.Values[:slices.Index(b.Values, trap)+1]
	b.Succs = nil
}

// dropPred removes b's index-th predecessor, and its phis' arguments.
func (b *Block) dropPred(index int) {
	b.Preds = slices.Delete(b.Preds, index, index+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, index, index+1)
	}
}
