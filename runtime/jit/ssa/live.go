package ssa

import (
	"math/bits"
	"slices"
)

// Set is a set of values, by their ids.
type Set []uint64

func (f *Func) newSet() Set { return f.wordSlab.take((f.values + 63) / 64) }

func (s Set) has(v *Value) bool { return s[v.ID/64]>>(v.ID%64)&1 != 0 }
func (s Set) remove(v *Value)   { s[v.ID/64] &^= 1 << (v.ID % 64) }

func (s Set) add(v *Value) {
	if !v.Op.IsConstant() {
		s[v.ID/64] |= 1 << (v.ID % 64)
	}
}

func (s Set) each(visit func(id int)) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			visit(64*i + bits.TrailingZeros64(word))
		}
	}
}

// liveness holds the values that are live at the start of each block, its phis left out, and at its end, the
// arguments of its successor's phis included.
type liveness struct{ in, out []Set }

func (f *Func) findLiveness() liveness {
	l := liveness{make([]Set, f.blocks), make([]Set, f.blocks)}
	defined := make([]Set, f.blocks)
	for _, b := range f.Blocks {
		in, out, own := f.newSet(), f.newSet(), f.newSet()
		for _, phi := range b.Phis {
			own.add(phi)
		}
		for _, v := range b.Values {
			own.add(v)
			for _, arg := range v.Args {
				in.add(arg)
			}
			v.EachKept(in.add)
		}
		for _, s := range b.Succs {
			for _, phi := range s.Phis {
				out.add(phi.Args[slices.Index(s.Preds, b)])
			}
		}
		for i := range in {
			in[i] = (in[i] | out[i]) &^ own[i]
		}
		l.in[b.ID], l.out[b.ID], defined[b.ID] = in, out, own
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.Blocks) {
			in, out, own := l.in[b.ID], l.out[b.ID], defined[b.ID]
			for _, s := range b.Succs {
				for i, word := range l.in[s.ID] {
					if word&^out[i] != 0 {
						out[i] |= word
						in[i] |= word &^ own[i]
						changed = true
					}
				}
			}
		}
	}
	return l
}
