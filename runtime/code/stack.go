package code

import "govm/runtime/classfile"

// operand is an operand-stack entry during translation: a constant, or the slot that holds its value, which may
// be a local's or that of a lower entry. A long or double has an entry above it that nothing reads.
type operand struct {
	slot  Slot // 0 for a constant
	value uint64
}

func (o operand) isConstant() bool { return o.slot == 0 }

// foldableDepth is how many entries site.folded can describe. Deeper ones are always in their own slots.
const foldableDepth = 16

func (t *translator) ownSlot(depth int) Slot { return SlotOf(t.stackBase + depth) }

func (t *translator) inOwnSlot(depth int) bool { return t.stack[depth].slot == t.ownSlot(depth) }

func (t *translator) pushOwn(width int) {
	for range width {
		t.stack = append(t.stack, operand{slot: t.ownSlot(len(t.stack))})
	}
	t.maxDepth = max(t.maxDepth, len(t.stack))
}

// push pushes a value without copying it, if it can.
func (t *translator) push(o operand, width int) {
	depth := len(t.stack)
	t.pushOwn(width)
	if depth < foldableDepth {
		t.stack[depth] = o
	} else {
		t.move(t.ownSlot(depth), o)
	}
}

func (t *translator) pop(width int) operand {
	o := t.stack[len(t.stack)-width]
	t.stack = t.stack[:len(t.stack)-width]
	return o
}

// popSlot pops a value and returns a slot that holds it.
func (t *translator) popSlot(width int) Slot {
	if depth := len(t.stack) - width; t.stack[depth].isConstant() {
		t.materialize(depth)
	}
	return t.pop(width).slot
}

func (t *translator) move(to Slot, from operand) {
	last := len(t.instrs) - 1
	switch {
	case from.slot == to:
	case from.isConstant():
		t.emit(Instr{Op: Const, A: to, X: uint32(from.value), Y: uint32(from.value >> 32)})
	case last >= t.blockStart && t.instrs[last].Op == Move:
		t.instrs[last].Op = Move2
		t.instrs[last].C = to
		t.instrs[last].X = uint32(from.slot)
	default:
		t.emit(Instr{Op: Move, A: to, B: from.slot})
	}
}

// materialize puts an entry in its own slot.
func (t *translator) materialize(depth int) {
	if !t.inOwnSlot(depth) {
		t.move(t.ownSlot(depth), t.stack[depth])
		t.stack[depth] = operand{slot: t.ownSlot(depth)}
		t.folded &^= 1 << depth
	}
}

// settle puts the lowest count entries in their own slots.
func (t *translator) settle(count int) {
	for depth := range min(count, foldableDepth) {
		t.materialize(depth)
	}
}

// overwrite returns the slot of a local that is about to change, after saving the entries that stand for it.
func (t *translator) overwrite(local int) Slot {
	slot := t.locals[local]
	for depth := range min(len(t.stack), foldableDepth) {
		if t.stack[depth].slot == slot {
			t.materialize(depth)
		}
	}
	return slot
}

// result returns the slot for the value that the bytecode in hand pushes, once its operands are popped. If the
// next bytecodes store that value, it takes them along and returns the local.
func (t *translator) result(width int) Slot {
	op, bci := t.peek()
	kept := width == 1 && op == classfile.Dup && len(t.stack) < foldableDepth && !t.isTarget[bci+1]
	if kept {
		bci++
	}
	if width > 0 && op != classfile.Nop {
		if a, ok := localAccess(t.bytes, bci); ok && a.isStore() {
			slot := t.overwrite(a.index)
			t.maxDepth = max(t.maxDepth, len(t.stack)+2) // as in a plain twin, which pushes a long, or an int twice
			t.next = t.origin + position(bci+a.length)
			if kept {
				t.push(operand{slot: slot}, 1)
			}
			return slot
		}
	}
	slot := t.ownSlot(len(t.stack))
	t.pushOwn(width)
	return slot
}

// duplicate copies the top count entries to below the next under entries.
func (t *translator) duplicate(count, under int) {
	top := len(t.stack)
	if under == 0 {
		for depth := top - count; depth < top; depth++ {
			t.push(t.stack[depth], 1)
		}
		return
	}
	bottom := top - count - under
	t.pushOwn(count)
	place := func(to, from int) {
		o := t.stack[from]
		if staysPut := o.isConstant() || o.slot > t.ownSlot(bottom); !staysPut || to >= foldableDepth {
			t.move(t.ownSlot(to), o)
			o = operand{slot: t.ownSlot(to)}
		}
		t.stack[to] = o
	}
	for depth := top - 1; depth >= bottom; depth-- {
		place(depth+count, depth)
	}
	for i := range count {
		place(bottom+i, top+i)
	}
}
