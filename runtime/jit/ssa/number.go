package ssa

import (
	"slices"

	"govm/runtime/class"
)

// numberValues is global value numbering. In one walk it simplifies each value, and drops those that a dominating
// one has computed, the guards and branches that dominating ones have decided, and the loads whose result is known.
func numberValues(f *Func) {
	f.known.reset()
	n := numbering{Func: f, memories: make([]memory, f.blocks)}
	for _, b := range f.Blocks {
		n.visit(b)
	}
	clean(f)
}

type numbering struct {
	*Func
	memories []memory // at the end of each block
}

// key is what makes values equal. A fact has the key of the Guard that would test it.
type key struct {
	op         Op
	t          Type
	cond       Cond
	kind       byte
	x, y, z, w int32
	aux        int64
	subject    *class.Class
}

func keyOf(v *Value) key {
	k := key{op: v.Op, t: v.Type, cond: v.Cond, kind: v.Access.Kind, aux: v.Aux, subject: v.Subject}
	for i, id := range [...]*int32{&k.x, &k.y, &k.z, &k.w} {
		if i < len(v.Args) {
			*id = int32(v.Args[i].Base().ID) + 1
		}
	}
	return k
}

func factOf(test *Value, c Cond) key {
	k := keyOf(test)
	k.op, k.t, k.z, k.w, k.cond = Guard, Void, 0, 0, c
	return k
}

func (n *numbering) find(k key, b *Block) *Value {
	for at := n.known.latest[k]; at != 0; at = n.known.entries[at-1].earlier {
		if v := n.known.entries[at-1].value; v.Block.dominates(b) {
			return v
		}
	}
	return nil
}

// knowledge lists the values under each key, the latest first. Its links are one more than an index.
type knowledge struct {
	latest  map[key]int32
	entries []entry
}

type entry struct {
	value   *Value
	earlier int32
}

func (known *knowledge) add(k key, v *Value) {
	known.entries = append(known.entries, entry{v, known.latest[k]})
	known.latest[k] = int32(len(known.entries))
}

func (known *knowledge) reset() {
	const worthKeeping = 1024 // clearing a map takes as long as it has ever been
	if known.latest == nil || len(known.latest) > worthKeeping {
		known.latest = make(map[key]int32)
	}
	clear(known.latest)
	clear(known.entries)
	known.entries = known.entries[:0]
}

// learn records that the condition holds wherever proof dominates.
func (n *numbering) learn(test *Value, c Cond, proof *Value) {
	add := func(k key) { n.known.add(k, proof) }
	k := factOf(test, c)
	add(k)
	switch {
	case c == Instance:
		add(factOf(test, Castable))
		k.cond, k.subject = Ne, nil
		add(k)
	case c == Below && NonNegative(test.Args[1]):
		add(factOf(test, Lt))
	case c <= Above:
		k.x, k.y, k.cond = k.y, k.x, c.mirrored()
		add(k)
	}
}

// proof returns what shows that the condition holds in b, or nil.
func (n *numbering) proof(test *Value, c Cond, b *Block) *Value {
	proof := n.find(factOf(test, c), b)
	if proof == nil && c == Below { // 0 <= x && x < y, both tested
		if upper := n.find(factOf(test, Lt), b); upper != nil {
			if NonNegative(test.Args[0]) {
				return upper
			}
			if n.find(key{op: Guard, cond: Ge, x: keyOf(test).x, y: int32(n.Const(Int, 0).ID) + 1}, b) != nil {
				return n.anchorOf(b)
			}
		}
	}
	return proof
}

// anchorOf returns a value that cannot move from b. The caller puts it in the block.
func (n *numbering) anchorOf(b *Block) *Value {
	if b.anchor == nil {
		b.anchor = n.New(Anchor, Void)
		b.anchor.Block = b
	}
	return b.anchor
}

func (n *numbering) visit(b *Block) {
	hadAnchor := b.anchor != nil
	if len(b.Preds) == 1 && b.Preds[0].Control().Op == If {
		test := b.Preds[0].Control()
		n.learn(test, pick(b.Preds[0].Succs[0] == b, test.Cond, test.Cond.Not()), n.anchorOf(b))
	}
	m := n.memoryAt(b)
	for _, v := range b.Values {
		for i, arg := range v.Args {
			v.Args[i] = arg.current()
		}
		if better := n.improve(v, &m); better != v {
			v.replacement = better
		}
		if v.Op == Trap {
			b.endWith(v)
			break
		}
	}
	n.memories[b.ID] = m
	if !hadAnchor && b.anchor != nil {
		b.Values = slices.Insert(b.Values, 0, b.anchor)
	}
}

func (n *numbering) improve(v *Value, m *memory) *Value {
	if simpler := n.Simplify(v); simpler != v {
		return simpler
	}
	switch b := v.Block; {
	case v.Op == Guard:
		if outcome, known := Decide(v); known && outcome {
			return n.reasonFor(v)
		} else if known {
			v.Op, v.Args = Trap, nil
			break
		}
		if proof := n.proof(v, v.Cond, b); proof != nil {
			return proof
		}
		n.learn(v, v.Cond, v)
	case v.Op == If:
		outcome, known := Decide(v)
		if !known {
			outcome = n.proof(v, v.Cond, b) != nil
			known = outcome || n.proof(v, v.Cond.Not(), b) != nil
		}
		if known {
			b.jumpTo(pick(outcome, b.Succs[0], b.Succs[1]))
		}
	case v.Op == Pi:
		v.Known = v.Args[0].Known.Refine(v.Known)
	case v.Op.isPure():
		k := keyOf(v)
		if same := n.find(k, b); same != nil {
			return same
		}
		n.known.add(k, v)
	default:
		return n.forward(v, m.access(v))
	}
	return v
}

// forward returns what replaces a load whose result is known. The load's class may rest on checks that the result
// does not depend on, such as a cast of the array, and the accesses through it must not move above those.
func (n *numbering) forward(load, result *Value) *Value {
	if load.Class == nil || result.Op == Const || result.Class != nil && result.Class.Is(load.Class) {
		return result
	}
	load.Op, load.Args, load.Aux, load.Access = Pi, []*Value{result, n.anchorOf(load.Block)}, 0, Access{}
	load.Known = result.Refine(load.Known)
	return load
}

// reasonFor returns what stands in for a guard that cannot fail. What is known of its operands may rest on the
// guards under them, and a Pi of it may not move above those.
func (n *numbering) reasonFor(guard *Value) *Value {
	guard.Op, guard.Type, guard.State, guard.Objects = Pi, Void, nil, nil
	return guard
}

// memory lists loads and stores whose places are sure to hold their values still.
type memory []*Value

const maxMemory = 48

func overlaps(a, b *Value) bool {
	return a.Access.Space == b.Access.Space && a.Access.Kind == b.Access.Kind && (a.Access.Space == Element || a.Aux == b.Aux)
}

func (m *memory) forget(v *Value) {
	switch {
	case v.clobbers():
		*m = nil
	case v.Op == Store:
		*m = slices.DeleteFunc(slices.Clone(*m), func(known *Value) bool { return overlaps(known, v) })
	}
}

// access applies v, and returns its result if that is known.
func (m *memory) access(v *Value) *Value {
	m.forget(v)
	if v.Op != Load && v.Op != Store || v.Access.Space >= Volatile {
		return v
	}
	for _, known := range *m {
		if v.Op != Load || !overlaps(known, v) || known.Aux != v.Aux || known.Args[0].Base() != v.Args[0].Base() || known.Args[1].Base() != v.Args[1].Base() {
			continue
		}
		if known.Op == Load {
			return known
		}
		if stored := known.Args[2]; stored.Type != Int || v.Access.Kind == 'I' || fits(stored, v.Access.Kind) {
			return stored
		}
	}
	*m = append(slices.Clip((*m)[max(0, len(*m)-maxMemory):]), v)
	return v
}

// memoryAt returns what holds on every path to b.
func (n *numbering) memoryAt(b *Block) (m memory) {
	if len(b.Preds) == 0 {
		return nil
	}
	m = n.memories[b.Preds[0].ID]
	if b.Loop != nil && b.Loop.Header == b {
		for _, inner := range b.Loop.Blocks {
			for _, v := range inner.Values {
				if len(m) > 0 {
					m.forget(v)
				}
			}
		}
		return m
	}
	for _, pred := range b.Preds[1:] {
		m = slices.DeleteFunc(slices.Clone(m), func(known *Value) bool { return !slices.Contains(n.memories[pred.ID], known) })
	}
	return m
}
