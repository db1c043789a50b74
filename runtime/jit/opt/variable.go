package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// variable is something that several blocks give a value. It finds the one that reaches a block, and makes the phis
// for that (Braun and others, "Simple and Efficient Construction of Static Single Assignment Form"). The blocks must
// be in Order, and every path to a block that is asked about must pass a definition. Clean drops the needless phis.
type variable struct {
	*function
	// like has the type of the values, and what is known of them all.
	like           *ssa.Value
	definers       []*ssa.Block
	atStart, atEnd map[*ssa.Block]*ssa.Value
}

func (f *function) newVariable(like *ssa.Value) *variable {
	return &variable{
		function: f, like: like, atStart: make(map[*ssa.Block]*ssa.Value), atEnd: make(map[*ssa.Block]*ssa.Value),
	}
}

// define sets the value at the end of b.
func (v *variable) define(b *ssa.Block, value *ssa.Value) {
	v.atEnd[b] = value
	v.definers = append(v.definers, b)
}

func (v *variable) after(b *ssa.Block) *ssa.Value {
	if value := v.atEnd[b]; value != nil {
		return value
	}
	return v.before(b)
}

func (v *variable) before(b *ssa.Block) *ssa.Value {
	if value := v.atStart[b]; value != nil {
		return value
	}
	above := b.Dominator()
	mayLieBetween := func(definer *ssa.Block) bool { return definer != above && above.Dominates(definer) }
	if len(b.Preds) == 1 || !slices.ContainsFunc(v.definers, mayLieBetween) {
		v.atStart[b] = v.after(above)
		return v.atStart[b]
	}
	phi := b.AddPhi(v.New(ssa.Phi, v.like.Type))
	phi.Known = v.like.Known
	v.atStart[b] = phi
	for _, pred := range b.Preds {
		phi.Args = append(phi.Args, v.after(pred))
	}
	return phi
}
