package code

import (
	"slices"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// A frame can change from a fused body to its plain twin at most instructions, and while it is in a call. These places
// are found by translating the method again, and watching the model of the operand stack. An instruction has one if
//
//   - it is the first since a label or since the bytecode before that emitted any. The frame then goes on at the first
//     of the loads and constants that were folded into it, so that it misses no breakpoint.
//   - only the copying of its own operands lies between it and such a place. At those a frame can be held up
//     for long.

// resumption is the state before a bytecode, or during its call.
type resumption struct {
	at position
	// operands says where the fused frame has each entry of the operand stack.
	operands []operand
	isLabel  bool
}

// resumptionFinder watches a translation.
type resumptionFinder struct {
	found map[int]resumption
	// latest is the state before the previous bytecode. Then there were count instructions, which ended with last.
	latest resumption
	count  int
	last   Instr
}

func (b *Body) findResumptions() map[int]resumption {
	t := b.retranslator()
	if b.Probes != nil {
		t.Probes = new(Probes)
	}
	t.finder = &resumptionFinder{found: make(map[int]resumption), count: -1}
	_ = t.translate() // it has succeeded before
	t.finder.afterBytecode(t)
	return t.finder.found
}

// beforeBytecode notes the state before the bytecode in hand.
func (f *resumptionFinder) beforeBytecode(t *translator) {
	hasEmitted := f.afterBytecode(t)
	hasPopped := len(t.stack) < len(f.latest.operands) // the collector does not keep such an entry up to date
	f.latest = resumption{t.at, slices.Clone(t.stack), t.label(t.at).placed}
	f.count = len(t.instrs)
	if f.count > 0 {
		f.last = t.instrs[f.count-1]
	}
	if hasEmitted || hasPopped || f.latest.isLabel {
		f.found[f.count] = f.latest
	}
}

// afterBytecode looks at what the previous bytecode has emitted, and reports whether there is any.
func (f *resumptionFinder) afterBytecode(t *translator) bool {
	if f.count < 0 {
		return true
	}
	// After a merge, part of the bytecode has run before the next instruction.
	hasMerged := f.count > 0 && t.instrs[f.count-1] != f.last
	// A loop's repeated test and the moves that end a block have the reference map of a label, with fewer locals.
	own := []position{f.latest.at, f.found[f.count].at}
	isForeign := len(t.sites) > f.count && !slices.Contains(own, t.sites[f.count].at)
	if hasMerged || isForeign {
		delete(f.found, f.count)
	}
	main := f.count
	for main < len(t.instrs) && slices.Contains([]Op{Move, Move2, Const, Probe}, t.instrs[main].Op) {
		main++
	}
	if main == len(t.instrs) || t.sites[main].at != f.latest.at || t.instrs[main].Op == Goto {
		return hasMerged || len(t.instrs) > f.count
	}
	if _, isFirst := f.found[main]; !isFirst {
		f.note(t, main, len(f.latest.operands))
	}
	if main+1 < len(t.sites) && t.sites[main+1].calling {
		_, bci := t.split(f.latest.at)
		arguments, _ := cf.StackEffect(t.pool, t.bytes, bci)
		f.note(t, int(t.instrs[main].Link().Next/InstrSize)-1, len(f.latest.operands)-arguments)
	}
	return true
}

// note gives an instruction of the previous bytecode the lowest depth entries of the operand stack.
func (f *resumptionFinder) note(t *translator, index, depth int) {
	operands := slices.Clone(f.latest.operands[:depth])
	for i := range operands {
		if !t.sites[index].isFolded(i) {
			operands[i] = operand{slot: t.ownSlot(i)}
		}
	}
	f.found[index] = resumption{at: f.latest.at, operands: operands}
}

// Adopt rearranges a frame that stands at pc in the fused body, and returns where it then stands in the plain one.
// It returns 0, and changes nothing, where that cannot be done. The frame is given by the addresses of its slots.
func (p *Plain) Adopt(pc heap.Meta, slot func(Slot) *uint64) heap.Meta {
	if pc == p.Fused.Start && p.method.Flags.Has(cf.Synchronized) && p.Fused.Probes == nil {
		return p.Start
	}
	r, ok := p.resumptions[p.Fused.Index(pc)]
	if !ok {
		return 0
	}
	for depth, o := range r.operands {
		value := o.value
		if !o.isConstant() {
			value = *slot(o.slot)
		}
		*slot(SlotOf(p.stackBase + depth)) = value
	}
	gate := p.PC(p.gates[r.at])
	if p.Fused.IsCalling(pc) {
		return InstrAt(gate+InstrSize).Link().Next - InstrSize
	}
	return gate
}

// IsCalling reports whether a frame that stands at pc is in a call.
func (b *Body) IsCalling(pc heap.Meta) bool { return b.site(pc).calling }
