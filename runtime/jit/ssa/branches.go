package ssa

import "slices"

// convertTruths turns a branch that only chooses between 1 and 0 into a SetIf, which a later test can see through.
func convertTruths(f *Func) {
	changed := false
	for _, b := range f.Blocks {
		test := b.Control()
		if test.Op != If || slices.ContainsFunc(b.Succs, func(arm *Block) bool { return len(arm.Values) != 1 || len(arm.Succs) != 1 }) {
			continue
		}
		yes, no := b.Succs[0], b.Succs[1]
		join := yes.Succs[0]
		if join != no.Succs[0] || len(join.Phis) != 1 || join.Phis[0].Type != Int || len(join.Preds) != 2 {
			continue
		}
		args, y := join.Phis[0].Args, slices.Index(join.Preds, yes)
		if !args[0].IsConst(0) && !args[1].IsConst(0) || !args[0].IsConst(1) && !args[1].IsConst(1) {
			continue
		}
		truth := f.New(SetIf, Int, slices.Clone(test.Args)...)
		truth.Cond, truth.Subject = pick(args[y].IsConst(1), test.Cond, test.Cond.Not()), test.Subject
		args[y], yes.Frequency, changed = truth, b.Frequency, true
		b.insert(truth)
		b.jumpTo(yes)
	}
	if changed {
		clean(f)
	}
}

// threadJumps serves the inlined method that returns true or false to an if: a predecessor that brings a constant
// goes straight to the branch that the constant chooses, and any other gets a test of its own.
func threadJumps(f *Func) {
	uses, changed := f.uses(), false
	for _, b := range f.Blocks {
		test := b.Control()
		if len(b.Phis) != 1 || len(b.Values) != 1 || test.Op != If || test.Args[0] != b.Phis[0] || test.Args[1].Op != Const ||
			test.Cond > Above || uses[b.Phis[0].ID] != 1 || b.Loop != nil && b.Loop.Header == b ||
			!slices.ContainsFunc(b.Phis[0].Args, func(v *Value) bool { return v.Op == Const || v.Op == SetIf }) {
			continue
		}
		succs := b.Succs
		for _, s := range succs {
			s.Preds = nil
		}
		for i, pred := range b.Preds {
			own := f.New(If, Void, b.Phis[0].Args[i], test.Args[1])
			own.Cond, pred.Succs = test.Cond, nil
			if outcome, known := Decide(f.Simplify(own)); known {
				pred.Link(pick(outcome, succs[0], succs[1]))
				continue
			}
			pred.Values = pred.Values[:len(pred.Values)-1]
			pred.Add(own)
			for _, s := range succs {
				edge := f.NewBlock(pred.Frequency * s.Frequency / b.Frequency)
				edge.Add(f.New(Goto, Void))
				pred.Link(edge)
				edge.Link(s)
			}
		}
		b.Preds, b.Succs, changed = nil, nil, true
	}
	if changed {
		clean(f)
	}
}

// convertDiamonds turns a branch that goes both ways often, and only chooses between integers, into selects.
func convertDiamonds(f *Func) {
	const maxWork, minShare = 2, 0.2
	changed := false
	for _, b := range f.Blocks {
		test := b.Control()
		if test.Op != If || test.Cond > Above {
			continue
		}
		yes, no := b.Succs[0], b.Succs[1]
		isCheap := func(arm *Block) bool {
			return len(arm.Succs) == 1 && len(arm.Values) <= maxWork+1 && arm.Frequency >= minShare*b.Frequency &&
				!slices.ContainsFunc(arm.Values, func(v *Value) bool {
					return v.Op != Goto && (v.Op > Neg || v.Op == Div || v.Op == Rem || IsFloating(v.Type))
				})
		}
		if !isCheap(yes) || !isCheap(no) || yes.Succs[0] != no.Succs[0] {
			continue
		}
		join := yes.Succs[0]
		y, n := slices.Index(join.Preds, yes), slices.Index(join.Preds, no)
		differing := slices.DeleteFunc(slices.Clone(join.Phis), func(phi *Value) bool { return phi.Args[y] == phi.Args[n] })
		if len(differing) > maxWork || slices.ContainsFunc(differing, func(phi *Value) bool { return phi.Type != Int && phi.Type != Long }) {
			continue
		}
		b.insert(yes.Values[:len(yes.Values)-1]...)
		b.insert(no.Values[:len(no.Values)-1]...)
		for _, phi := range differing {
			choice := f.New(Select, phi.Type, test.Args[0], test.Args[1], phi.Args[y], phi.Args[n])
			choice.Cond, phi.Args[y] = test.Cond, choice
			b.insert(choice)
		}
		yes.Values, yes.Frequency = yes.Values[len(yes.Values)-1:], b.Frequency
		b.jumpTo(yes)
		changed = true
	}
	if changed {
		clean(f)
	}
}

// jumpTo makes one of b's successors the only one.
func (b *Block) jumpTo(only *Block) {
	control := b.Control()
	control.Op, control.Args, b.Succs = Goto, nil, []*Block{only}
}

// endWith drops what follows a trap.
func (b *Block) endWith(trap *Value) {
	for _, s := range b.Succs {
		s.dropPred(slices.Index(s.Preds, b))
	}
	b.Values, b.Succs = b.Values[:slices.Index(b.Values, trap)+1], nil
}
