package ssa

import (
	"fmt"
	"slices"
)

type pass struct {
	name string
	run  func(f *Func)
}

// passes returns the pipeline. Each pass leaves the blocks in order and no replacement pending.
func passes() []pass {
	return []pass{
		{"clean", clean},
		{"truths", convertTruths},
		{"thread", threadJumps},
		{"number", numberValues},
		{"escape", replaceScalars},
		{"hoist", hoistInvariants},
		{"select", convertDiamonds},
		{"lower", lower},
		{"loops", speedUpLoops},
		{"layout", layOut},
	}
}

// Optimize runs the passes.
func (f *Func) Optimize() error {
	for _, p := range passes() {
		p.run(f)
		if f.Trace != nil {
			f.Trace(p.name, f)
		}
		if f.Check {
			if err := f.validate(); err != nil {
				return fmt.Errorf("after the pass %s: %w", p.name, err)
			}
		}
	}
	return nil
}

// clean tidies up after a pass: unreachable blocks, phis of one value, replacements, dead values, and jumps to
// blocks that nothing else reaches.
func clean(f *Func) {
	order(f)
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
	f.rewriteUses((*Value).current)
	f.dropDead()
	if f.joinBlocks() {
		order(f)
	}
}

// onlyArg returns the one value, other than itself, that a phi can have, or nil.
func onlyArg(phi *Value) (only *Value) {
	for _, arg := range phi.Args {
		switch arg = arg.current(); {
		case arg.Base() == phi || arg == only:
		case only == nil:
			only = arg
		case only.Base() == arg.Base() && only.Type == Ref:
			if only = Shared(only, arg); only == nil || phi.Known != (Known{}) && phi.Known != only.Known {
				return nil
			}
		default:
			return nil
		}
	}
	return only
}

// Shared returns the innermost value that the references all are, or are Pis of. It returns nil if there is none, or
// if they have a class in common that it lacks: an access checks no class, so it must stay behind the casts.
func Shared(refs ...*Value) *Value {
	isUnder := func(v, inner *Value) bool {
		for v = v.current(); v != inner && v.Op == Pi; {
			v = v.Args[0].current()
		}
		return v == inner
	}
	shared := refs[0].current()
	for _, v := range refs[1:] {
		for ; !isUnder(v, shared); shared = shared.Args[0].current() {
			if shared.Op != Pi {
				return nil
			}
		}
	}
	if class := Meet(refs).Class; class != nil && (shared.Class == nil || !shared.Class.Is(class)) {
		return nil
	}
	return shared
}

func (f *Func) rewriteUses(with func(*Value) *Value) {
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
					rewrite(field.Args[2:])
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

func (f *Func) dropDead() {
	live := make([]bool, f.values)
	work := make([]*Value, 0, 64)
	mark := func(v *Value) {
		if !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.hasEffect() && v.replacement == nil {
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
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, dead), slices.DeleteFunc(b.Values, dead)
		if b.anchor != nil && !live[b.anchor.ID] {
			b.anchor = nil
		}
	}
}

func (f *Func) joinBlocks() (joined bool) {
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 && b.Succs[0] != b {
			next := b.Succs[0]
			b.Values = b.Values[:len(b.Values)-1]
			for _, v := range next.Values {
				b.Add(v)
			}
			b.Succs, b.Keys, b.Targets, next.Succs, joined = next.Succs, next.Keys, next.Targets, nil, true
			for _, s := range b.Succs {
				s.Preds[slices.Index(s.Preds, next)] = b
			}
		}
	}
	return joined
}

// insert puts values before the block's control.
func (b *Block) insert(values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = slices.Insert(b.Values, len(b.Values)-1, values...)
}

// lower drops what only the optimiser needed.
func lower(f *Func) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == Guard || v.Op == If || v.Op == SetIf { // the Pis' knowledge saves a test for null
				v.NonNull = v.Args[pick(v.Cond >= Storable, 1, 0)].NonNull
			}
		}
	}
	f.rewriteUses((*Value).Base)
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return v.Op == Pi || v.Op == Anchor || v.Elided })
	}
	clean(f)
}

// uses counts for each value the values and states that use it.
func (f *Func) uses() []int32 {
	counts := make([]int32, f.values)
	count := func(v *Value) { counts[v.ID]++ }
	f.eachValue(func(v *Value) {
		for _, arg := range v.Args {
			count(arg)
		}
		v.EachKept(count)
	})
	return counts
}

func (f *Func) eachValue(visit func(v *Value)) {
	for _, b := range f.Blocks {
		for _, v := range b.Phis {
			visit(v)
		}
		for _, v := range b.Values {
			visit(v)
		}
	}
}
