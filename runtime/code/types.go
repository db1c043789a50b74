package code

import (
	"slices"

	cf "govm/runtime/classfile"
)

// Kind is the type of a slot's value.
type Kind byte

// The kinds. Any other value stands for a slot that cannot be used.
const (
	Int       Kind = 'I'
	Long      Kind = 'J'
	Float     Kind = 'F'
	Double    Kind = 'D'
	Reference Kind = 'A'
)

// KindOf returns the kind of a value of the described type, and 0 for void.
func KindOf(descriptor string) Kind {
	switch kind := Kind(descriptor[0]); kind {
	case Long, Float, Double:
		return kind
	case 'L', '[':
		return Reference
	case 'V':
		return 0
	default:
		return Int
	}
}

// Types is a data-flow analysis of a body: a slot has a kind where it has the same one on every path.
type Types struct {
	*Body
	// before holds the locals and then the operand stack, as if nothing were folded. Neighbours share what they can.
	before map[position][]Kind
	work   []position
}

// Types finds the kinds of the slots before each instruction.
func (b *Body) Types() *Types {
	t := &Types{Body: b, before: make(map[position][]Kind, len(b.sites))}
	entry := make([]Kind, 0, b.stackBase)
	if !b.method.Flags.Has(cf.Static) {
		entry = append(entry, Reference)
	}
	for parameter := range cf.Params(b.method.Descriptor) {
		entry = append(entry, KindOf(parameter))
	}
	t.merge(0, entry[:b.stackBase])
	for len(t.work) > 0 {
		at := t.work[len(t.work)-1]
		t.work = t.work[:len(t.work)-1]
		t.transfer(at)
	}
	return t
}

// Before returns the kinds of the slots before the index-th instruction, up to the top of the operand stack.
func (t *Types) Before(index int) []Kind { return t.before[t.sites[index].at] }

// Result returns the kind of what the bytecode behind the index-th instruction pushes, or 0.
func (b *Body) Result(index int) Kind {
	_, bci := b.split(b.sites[index].at)
	return b.pushed(bci)
}

func (b *Body) pushed(bci int) Kind {
	pool, bytes := &b.file.Pool, b.Bytecode.Bytes
	switch op := cf.OpAt(bytes, bci); op {
	case cf.Jsr, cf.JsrW, cf.Multianewarray: // a jsr pushes null
		return Reference
	case cf.Ldc, cf.LdcW, cf.Ldc2W:
		switch tag := pool.Tag(cf.ConstantIndex(bytes, bci)); {
		case tag == cf.TagDynamic:
			return KindOf(descriptorAt(pool, bytes, bci))
		case tag > cf.TagDouble:
			return Reference
		default:
			return [...]Kind{Int, Float, Long, Double}[tag-cf.TagInteger]
		}
	case cf.Getfield, cf.Getstatic:
		return KindOf(descriptorAt(pool, bytes, bci))
	case cf.Invokevirtual, cf.Invokespecial, cf.Invokestatic, cf.Invokeinterface, cf.Invokedynamic:
		return KindOf(cf.Result(descriptorAt(pool, bytes, bci)))
	default:
		if _, pushes := op.Stack(); pushes != "" {
			return Kind(pushes[0])
		}
		return 0
	}
}

// merge takes kinds, which nobody changes afterwards, as a state before the bytecode at the given position.
func (t *Types) merge(at position, kinds []Kind) {
	if known, reached := t.before[at]; reached {
		met := slices.Clone(known)
		for i := range met {
			if met[i] != kinds[i] {
				met[i] = 0
			}
		}
		if kinds = met; slices.Equal(met, known) {
			return
		}
	}
	t.before[at], t.work = kinds, append(t.work, at)
}

func (t *Types) transfer(at position) {
	bytes := t.Bytecode.Bytes
	_, bci := t.split(at)
	origin := at - position(bci)
	for _, h := range t.Bytecode.Handlers {
		if bci >= int(h.Start) && bci < int(h.End) {
			t.merge(origin+position(h.Target), append(slices.Clip(t.before[at][:t.stackBase]), Reference))
		}
	}
	after, next := t.apply(t.before[at], bci), at+position(cf.Length(bytes, bci))
	switch op := cf.OpAt(bytes, bci); op {
	case cf.Jsr, cf.JsrW, cf.Ret:
		t.merge(t.destination(at), after)
	default:
		for target := range cf.Targets(bytes, bci) {
			t.merge(origin+position(target), after)
		}
		if op.FallsThrough() {
			t.merge(next, after)
		}
	}
}

// apply returns the kinds after the bytecode at bci.
func (t *Types) apply(before []Kind, bci int) []Kind {
	bytes := t.Bytecode.Bytes
	pops, pushes := cf.StackEffect(&t.file.Pool, bytes, bci)
	base := len(before) - pops
	after := slices.Clip(before[:base])
	switch op, local := cf.Local(bytes, bci); {
	case op >= cf.Dup && op <= cf.Swap:
		_, order := op.Stack()
		for _, digit := range []byte(order) {
			after = append(after, before[base+int(digit-'0')])
		}
	case op >= cf.Istore && op <= cf.Astore:
		if slot := t.locals[local].Index(); after[slot] != before[base] {
			after = slices.Clone(after)
			after[slot] = before[base]
		}
	case pushes > 0:
		after = append(after, t.pushed(bci), 0)[:base+pushes]
	}
	return after
}
