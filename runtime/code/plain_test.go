package code

import (
	"slices"

	cf "govm/runtime/classfile"
)

// plainTypes is the textbook analysis, with a state for each bytecode, against which Types is checked.
type plainTypes struct {
	*Body
	// before holds the locals and then the operand stack, as if nothing were folded. Neighbours share what they can.
	before map[position][]Kind
	work   []position
}

func (b *Body) plainTypes() *plainTypes {
	t := &plainTypes{Body: b, before: make(map[position][]Kind, len(b.sites))}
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

// PlainKinds returns what Types.Before must, for each instruction.
func PlainKinds(b *Body) (kinds [][]Kind) {
	t := b.plainTypes()
	for _, site := range b.sites {
		kinds = append(kinds, t.before[site.at])
	}
	return kinds
}

// merge takes kinds, which nobody changes afterwards, as a state before the bytecode at the given position.
func (t *plainTypes) merge(at position, kinds []Kind) {
	if known, reached := t.before[at]; reached {
		met := slices.Clone(known)
		for i := range met {
			if met[i] != kinds[i] {
				met[i] = 0
			}
		}
		kinds = met
		if slices.Equal(met, known) {
			return
		}
	}
	t.before[at], t.work = kinds, append(t.work, at)
}

func (t *plainTypes) transfer(at position) {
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
func (t *plainTypes) apply(before []Kind, bci int) []Kind {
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
