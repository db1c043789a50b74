package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// numberValues is global value numbering. In one walk it simplifies each value, and drops those that a dominating
// one has computed, the guards and branches that dominating ones have decided, and the loads whose result is known.
//
// A condition that is known to hold is a fact, and its proof is a value: the guard that tested it, or the Anchor of a
// block that a branch leads to. A guard that is dropped is replaced by its proof, so that the Pis which named the
// guard stay below that.
func numberValues(f *function) {
	n := numbering{function: f, known: newTable(), memories: make([]memory, f.BlockCount())}
	for _, b := range f.Blocks {
		n.visit(b)
	}
	n.known.release()
	f.Clean()
}

type numbering struct {
	*function
	known    *table
	memories []memory // at the end of each block
}

// learn records that the condition holds of test's operands wherever proof dominates.
func (n *numbering) learn(test *ssa.Value, c ssa.Cond, proof *ssa.Value) {
	fact := factOf(test, c)
	n.known.add(fact, proof)
	switch {
	case c == ssa.Instance:
		n.known.add(factOf(test, ssa.Castable), proof)
		fact.cond, fact.subject = ssa.Ne, nil // the second operand is null
		n.known.add(fact, proof)
	case c == ssa.Below && ssa.NonNegative(test.Args[1]):
		n.known.add(factOf(test, ssa.Lt), proof)
	case c.IsInteger():
		fact.args[0], fact.args[1] = fact.args[1], fact.args[0]
		fact.cond = c.Mirrored()
		n.known.add(fact, proof)
	}
}

// proof returns what shows that the condition holds of test's operands in b, or nil.
func (n *numbering) proof(test *ssa.Value, c ssa.Cond, b *ssa.Block) *ssa.Value {
	if proof := n.known.find(factOf(test, c), b); proof != nil || c != ssa.Below {
		return proof
	}
	// A range check also follows from 0 <= x and x < y.
	upper := n.known.find(factOf(test, ssa.Lt), b)
	if upper == nil || ssa.NonNegative(test.Args[0]) {
		return upper
	}
	lower := key{op: ssa.Guard, cond: ssa.Ge, args: [4]int32{idOf(test.Args[0]), idOf(n.Const(ssa.Int, 0))}}
	if n.known.find(lower, b) != nil {
		return n.anchorOf(b)
	}
	return nil
}

// anchorOf returns a value that cannot move from b. It is put in the block at the end of the visit.
func (n *numbering) anchorOf(b *ssa.Block) *ssa.Value {
	if b.Anchor == nil {
		b.Anchor = n.New(ssa.Anchor, ssa.Void)
		b.Anchor.Block = b
	}
	return b.Anchor
}

func (n *numbering) visit(b *ssa.Block) {
	hadAnchor := b.Anchor != nil
	if len(b.Preds) == 1 && b.Preds[0].Control().Op == ssa.If {
		test := b.Preds[0].Control()
		n.learn(test, test.Cond.Is(b.Preds[0].Taken(true) == b), n.anchorOf(b))
	}
	for _, phi := range b.Phis {
		if phi.Type == ssa.Ref && !(phi.Exact && phi.NonNull) {
			phi.Known = phi.Refine(knownOfSources(phi))
		}
	}
	m := n.memoryAt(b)
	for _, v := range b.Values {
		for i, arg := range v.Args {
			v.Args[i] = arg.Current()
		}
		if better := n.improve(v, &m); better != v {
			v.ReplaceWith(better)
		}
		if v.Op == ssa.Trap {
			b.EndWith(v)
			break
		}
	}
	n.memories[b.ID] = m
	if !hadAnchor && b.Anchor != nil {
		b.Values = slices.Insert(b.Values, 0, b.Anchor)
	}
}

// knownOfSources returns what is known of all that can flow into a phi. It sees through the phis of loops.
func knownOfSources(phi *ssa.Value) ssa.Known {
	const most = 16
	var phiBuffer, sourceBuffer [most]*ssa.Value
	phis, sources := append(phiBuffer[:0], phi), sourceBuffer[:0]
	for i := 0; i < len(phis); i++ {
		for _, arg := range phis[i].Args {
			switch arg := arg.Current(); {
			case slices.Contains(phis, arg.Base()):
			case arg.Op == ssa.Phi && len(phis) < most && phi.Block.IsHeader():
				phis = append(phis, arg)
			default:
				sources = append(sources, arg)
			}
		}
	}
	return ssa.Meet(sources)
}

// improve returns what replaces v, or v, which it may have changed.
func (n *numbering) improve(v *ssa.Value, m *memory) *ssa.Value {
	if simpler := n.Simplify(v); simpler != v {
		return simpler
	}
	switch {
	case v.Op == ssa.Guard:
		return n.improveGuard(v)
	case v.Op == ssa.If:
		n.improveBranch(v)
	case v.Op == ssa.Pi:
		if base := v.Base(); v.Type == ssa.Ref && base.IsAllocation() && isKnownAsWell(base, v) {
			return base
		}
		v.Known = v.Args[0].Known.Refine(v.Known)
	case v.Op.Has(ssa.Pure):
		k := keyOf(v)
		if same := n.known.find(k, v.Block); same != nil {
			return same
		}
		n.known.add(k, v)
	default:
		return n.forward(v, m.access(v))
	}
	return v
}

func (n *numbering) improveGuard(guard *ssa.Value) *ssa.Value {
	switch holds, known := ssa.Decide(guard); {
	case known && holds:
		// What is known of its operands may rest on the guards under them, so a Pi of those takes its place.
		guard.Op, guard.Type = ssa.Pi, ssa.Void
		guard.State, guard.Objects = nil, nil
	case known:
		guard.Op, guard.Args = ssa.Trap, nil
	default:
		if proof := n.proof(guard, guard.Cond, guard.Block); proof != nil {
			return proof
		}
		n.learn(guard, guard.Cond, guard)
	}
	return guard
}

func (n *numbering) improveBranch(test *ssa.Value) {
	b := test.Block
	outcome, known := ssa.Decide(test)
	if !known {
		outcome = n.proof(test, test.Cond, b) != nil
		known = outcome || n.proof(test, test.Cond.Not(), b) != nil
	}
	if known {
		b.JumpTo(b.Taken(outcome))
	}
}

// forward returns what replaces a load whose result is known. The load's class may rest on checks that the result
// does not depend on, such as a cast of the array, and the accesses through it must not move above those.
func (n *numbering) forward(load, result *ssa.Value) *ssa.Value {
	if isKnownAsWell(result, load) {
		return result
	}
	turnIntoPi(load, result, n.anchorOf(load.Block))
	load.Known = result.Refine(load.Known)
	return load
}

// isKnownAsWell reports whether a value is known to be of the class that another is.
func isKnownAsWell(v, other *ssa.Value) bool {
	return other.Class == nil || v.Op == ssa.Const || v.Class != nil && v.Class.Is(other.Class)
}

// turnIntoPi makes a load a Pi with the given arguments, which keeps what was known of the load.
func turnIntoPi(load *ssa.Value, args ...*ssa.Value) {
	load.Op, load.Args = ssa.Pi, args
	load.Aux, load.Access = 0, ssa.Access{}
}

// memoryAt returns what holds on every path to b.
func (n *numbering) memoryAt(b *ssa.Block) memory {
	if len(b.Preds) == 0 {
		return nil
	}
	m := n.memories[b.Preds[0].ID]
	if b.IsHeader() {
		for _, inner := range b.Loop.Blocks {
			for _, v := range inner.Values {
				if len(m) > 0 {
					m.forget(v)
				}
			}
		}
		return m
	}
	if len(b.Preds) == 1 || len(m) == 0 {
		return m
	}
	memories := make([]memory, len(b.Preds))
	for i, pred := range b.Preds {
		memories[i] = n.memories[pred.ID]
	}
	return n.atJoin(b, memories)
}
