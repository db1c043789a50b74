package ssa

import "slices"

// Clean tidies up after a pass: unreachable blocks, phis of one value, replacements, dead values, and jumps to
// blocks that nothing else reaches. It leaves the blocks in Order.
func (f *Func) Clean() {
	f.Order()
	f.dropTrivialPhis()
	f.RewriteUses((*Value).Current)
	f.dropDead()
	if f.joinBlocks() {
		f.Order()
	}
}

func (f *Func) dropTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				phi.replacement = onlyArg(phi)
				changed = changed || phi.replacement != nil
				return phi.replacement != nil
			})
		}
	}
}

// onlyArg returns the one value, other than itself, that a phi can have, or nil.
func onlyArg(phi *Value) (only *Value) {
	for _, arg := range phi.Args {
		switch arg := arg.Current(); {
		case arg.Base() == phi || arg == only:
		case only == nil:
			only = arg
		case only.Base() == arg.Base() && only.Type == Ref:
			only = Shared(only, arg)
			if only == nil || phi.Known != (Known{}) && phi.Known != only.Known {
				return nil
			}
		default:
			return nil
		}
	}
	return only
}

// RewriteUses replaces every argument by what with returns for it. States and objects get the values behind
// the Pis.
func (f *Func) RewriteUses(with func(*Value) *Value) {
	rewrite := func(values []*Value) {
		for i, v := range values {
			values[i] = with(v)
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			rewrite(phi.Args)
		}
		for _, v := range b.Values {
			rewrite(v.Args)
			for _, object := range v.Objects {
				for _, field := range object.Fields {
					field.Args[2] = field.Args[2].Base()
				}
			}
		}
	}
	for _, s := range f.states {
		for i, v := range s.Values {
			s.Values[i] = v.Base()
		}
	}
}

// dropDead keeps the values that have an effect, and what those need.
func (f *Func) dropDead() {
	live := make([]bool, f.values)
	work := make([]*Value, 0, 64)
	mark := func(v *Value) {
		if !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.HasEffect() && v.replacement == nil {
				mark(v)
			}
			for len(work) > 0 {
				needed := work[len(work)-1]
				work = work[:len(work)-1]
				for _, arg := range needed.Args {
					mark(arg)
				}
				needed.EachKept(mark)
			}
		}
	}
	dead := func(v *Value) bool { return !live[v.ID] }
	for _, b := range f.Blocks {
		b.Phis = slices.DeleteFunc(b.Phis, dead)
		b.Values = slices.DeleteFunc(b.Values, dead)
		if b.Anchor != nil && dead(b.Anchor) {
			b.Anchor = nil
		}
	}
}

func (f *Func) joinBlocks() (joined bool) {
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && b.Succs[0] != b {
			b.absorb(b.Succs[0])
			joined = true
		}
	}
	return joined
}

// absorb moves b's only successor into b, which leaves that unreachable.
func (b *Block) absorb(next *Block) {
	b.Values = b.Body()
	b.takeOver(next, next.Values)
}
