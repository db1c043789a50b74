package vectorize

import (
	"slices"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// reduction is a phi that each round combines with other values by one operation, in which order does not matter. So
// every lane can have a total of its own. Its chain is the values that depend on it, and nothing else may look at
// those.
type reduction struct {
	phi, next *ssa.Value
	op        ssa.Op
}

// operations has those on two vectors that stand for ordinary ones.
var operations = [...]simd.Op{
	ssa.Add: simd.Add, ssa.Sub: simd.Sub, ssa.Mul: simd.Mul, ssa.Div: simd.Div,
	ssa.And: simd.And, ssa.Or: simd.Or, ssa.Xor: simd.Xor, ssa.Min: simd.Min, ssa.Max: simd.Max,
	ssa.Shl: simd.Shl, ssa.Shr: simd.Shr, ssa.Ushr: simd.Ushr,
}

// findReductions reports whether every phi of the header that has no step is one.
func (l *loop) findReductions() bool {
	l.findExtremes()
	for _, phi := range l.Header.Phis {
		if l.steps[phi] != 0 {
			continue
		}
		c := chain{loop: l, members: map[*ssa.Value]bool{phi: true}}
		if !c.follow() || c.op == ssa.Const || !c.members[phi.Args[1]] {
			return false
		}
		feedsAnother := func(other *ssa.Value) bool { return other != phi && c.has(other.Args[1]) }
		if slices.ContainsFunc(l.Header.Phis, feedsAnother) { // as in a sum of sums, which needs each round's total
			return false
		}
		l.reductions = append(l.reductions, reduction{phi, phi.Args[1], c.op})
	}
	return true
}

type chain struct {
	*loop
	members map[*ssa.Value]bool
	// op is Const until it is known.
	op ssa.Op
}

func (c *chain) has(v *ssa.Value) bool { return c.members[v] }

// follow finds the members, and reports whether all are links.
func (c *chain) follow() bool {
	for _, b := range c.Loop.Blocks {
		values := b.Values
		if b != c.Header {
			values = slices.Concat(b.Phis, values)
		}
		for _, v := range values {
			if !slices.ContainsFunc(v.Args, c.has) || v.Op == ssa.If && c.extremes[v] != nil {
				continue
			}
			if !c.isLink(c.plain(v)) {
				return false
			}
			c.members[v] = true
		}
	}
	return true
}

func (c *chain) isLink(v *ssa.Value) bool {
	switch op := v.Op; op {
	case ssa.Phi:
		return !slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return !c.has(arg) })
	case ssa.Select:
		return !c.has(v.Args[0]) && !c.has(v.Args[1]) && c.has(v.Args[2]) && c.has(v.Args[3])
	case ssa.Sub:
		return isInteger(v.Type) && !c.has(v.Args[1]) && c.uses(ssa.Add)
	case ssa.Add, ssa.Mul, ssa.And, ssa.Or, ssa.Xor, ssa.Min, ssa.Max:
		isExact := isInteger(v.Type) || op == ssa.Min || op == ssa.Max
		return isExact && c.has(v.Args[0]) != c.has(v.Args[1]) && c.uses(op)
	default:
		return false
	}
}

// uses reports whether op is the chain's only operation.
func (c *chain) uses(op ssa.Op) bool {
	if c.op == ssa.Const {
		c.op = op
	}
	return c.op == op
}

// plain returns the Min or the Max that v is, or v.
func (l *loop) plain(v *ssa.Value) *ssa.Value {
	if extreme := l.extremes[v]; extreme != nil {
		return extreme
	}
	return v
}

// findExtremes recognises "if (x > most) most = x" and its kin. The If is listed too, as it then has no other effect.
func (l *loop) findExtremes() {
	l.extremes = make(map[*ssa.Value]*ssa.Value)
	for _, b := range l.Loop.Blocks {
		for _, v := range b.Values {
			if v.Op == ssa.Select {
				l.extremes[v] = l.extreme(testOf(v, true), v.Args[2], v.Args[3])
			}
		}
		if b == l.Header || len(b.Phis) != 1 || len(b.Preds) != 2 {
			continue
		}
		fork, phi := b.Dominator(), b.Phis[0]
		isEmptyArm := func(arm *ssa.Block) bool { return len(arm.Values) == 1 && arm.Preds[0] == fork }
		if isEmptyArm(b.Preds[0]) && isEmptyArm(b.Preds[1]) && l.runsEveryRound(b) {
			test := testOf(fork.Control(), fork.Taken(true) == b.Preds[0])
			l.extremes[phi] = l.extreme(test, phi.Args[0], phi.Args[1])
			l.extremes[fork.Control()] = l.extremes[phi]
		}
	}
}

// extreme returns a Min or a Max, in no block, that equals a choice; or nil.
func (l *loop) extreme(t test, ifSo, ifNot *ssa.Value) *ssa.Value {
	if t.cond.Kind() != ssa.Signed {
		return nil
	}
	if t.x != ifSo {
		t = test{x: t.y, y: t.x, cond: t.cond.Mirrored()}
	}
	switch {
	case t.x != ifSo || t.y != ifNot:
		return nil
	case t.cond == ssa.Lt || t.cond == ssa.Le:
		return l.New(ssa.Min, ifSo.Type, ifSo, ifNot)
	}
	return l.New(ssa.Max, ifSo.Type, ifSo, ifNot)
}
