package regalloc

import (
	"math/bits"
	"slices"

	"govm/runtime/jit/ssa"
)

// valueSet is a set of values, by their IDs. It never has a constant.
type valueSet []uint64

func (a *allocator) newSet() valueSet { return a.wordSlab.Take((a.Size() + 63) / 64) }

func (s valueSet) has(v *ssa.Value) bool { return s[uint(v.ID)/64]>>(uint(v.ID)%64)&1 != 0 }
func (s valueSet) remove(v *ssa.Value)   { s[uint(v.ID)/64] &^= 1 << (uint(v.ID) % 64) }

func (s valueSet) add(v *ssa.Value) {
	if !v.Op.IsConstant() {
		s[uint(v.ID)/64] |= 1 << (uint(v.ID) % 64)
	}
}

func (s valueSet) each(visit func(id int)) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			visit(64*i + bits.TrailingZeros64(word))
		}
	}
}

// argFrom returns what a phi is when control comes from pred.
func argFrom(phi *ssa.Value, pred *ssa.Block) *ssa.Value {
	return phi.Args[slices.Index(phi.Block.Preds, pred)]
}

// findLiveness finds the values that are live at the start of each block, its phis left out, and at its end, the
// arguments of its successor's phis included.
func (a *allocator) findLiveness() {
	a.liveIn = make([]valueSet, a.BlockCount())
	a.liveOut = make([]valueSet, a.BlockCount())
	defined := make([]valueSet, a.BlockCount())
	for _, b := range a.Blocks {
		defined[b.ID] = a.findLocalLiveness(b)
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(a.Blocks) {
			in, out := a.liveIn[b.ID], a.liveOut[b.ID]
			for _, s := range b.Succs {
				for i, word := range a.liveIn[s.ID] {
					if word&^out[i] != 0 {
						out[i] |= word
						in[i] |= word &^ defined[b.ID][i]
						changed = true
					}
				}
			}
		}
	}
}

// findLocalLiveness starts b's sets with what b itself needs, and returns the values that it defines.
func (a *allocator) findLocalLiveness(b *ssa.Block) (defined valueSet) {
	in, out := a.newSet(), a.newSet()
	defined = a.newSet()
	for _, phi := range b.Phis {
		defined.add(phi)
	}
	for _, v := range b.Values {
		defined.add(v)
		for _, arg := range v.Args {
			in.add(arg)
		}
		v.EachKept(in.add)
	}
	for _, s := range b.Succs {
		for _, phi := range s.Phis {
			out.add(argFrom(phi, b))
		}
	}
	for i := range in {
		in[i] = (in[i] | out[i]) &^ defined[i]
	}
	a.liveIn[b.ID], a.liveOut[b.ID] = in, out
	return defined
}

// lastUses returns for each of b's values those whose last use it is, and itself if it is never used.
func (a *allocator) lastUses(b *ssa.Block) [][]*ssa.Value {
	live := a.newSet()
	copy(live, a.liveOut[b.ID])
	a.dying = slices.Grow(a.dying[:0], len(b.Values))[:len(b.Values)]
	use := func(used *ssa.Value) {
		if !live.has(used) && !used.Op.IsConstant() {
			live.add(used)
			a.found = append(a.found, used)
		}
	}
	for i, v := range slices.Backward(b.Values) {
		a.found = a.found[:0]
		use(v)
		live.remove(v)
		for _, arg := range v.Args {
			use(arg)
		}
		v.EachKept(use)
		a.dying[i] = a.List(a.found)
	}
	return a.dying
}
