package code

import (
	"slices"

	cf "govm/runtime/classfile"
)

// The kinds of a frame's slots are found by data flow over blocks of bytecode. A method may have thousands of slots
// and of blocks, so no state is kept for each bytecode:
//
//   - Only the state at a block's start is stored, in pages that it shares with the block before where they are equal.
//     Any other is replayed from there, and blocks are cut short so that a replay is.
//   - A block lies wholly inside or outside each handler's range, so it is merged into a handler once.
//   - Blocks whose state has changed are swept in the order of their positions, which settles a loop in a few rounds.

const (
	pageSlots     = 256
	maxBlockBytes = 128
)

// state holds the kinds of the locals and then of the operand stack, as if nothing were folded, in pages.
type state []string

// Types is a data-flow analysis of a body: a slot has a kind where it has the same one on every path.
// It serves one goroutine at a time.
type Types struct {
	*Body
	// isStart says by bci where the blocks start.
	isStart []bool
	entries map[position]state
	// changed is sorted.
	changed []position
	// kinds is the state before the bytecode at the position at.
	kinds []Kind
	at    position
	// overlapping makes a store also end the locals whose words it shares in the class file's numbering. The frame
	// still holds those, and a folded operand may read them, so neither the collector nor the compiler may use it.
	overlapping bool
}

// Types finds the kinds of the slots before each instruction.
func (b *Body) Types() *Types { return (&Types{Body: b}).solve() }

func (t *Types) solve() *Types {
	t.entries = make(map[position]state)
	t.findBlocks()
	entry := make([]Kind, 0, t.Slots)
	if !t.method.Flags.Has(cf.Static) {
		entry = append(entry, Reference)
	}
	for parameter := range cf.Params(t.method.Descriptor) {
		entry = append(entry, KindOf(parameter))
	}
	t.merge(0, entry[:t.stackBase], nil)
	t.kinds = entry
	var thrown []Kind
	for len(t.changed) > 0 {
		next, _ := slices.BinarySearch(t.changed, t.at)
		next %= len(t.changed)
		start := t.changed[next]
		t.changed = slices.Delete(t.changed, next, next+1)
		thrown = t.flow(start, thrown[:0])
	}
	t.load(0)
	return t
}

func (t *Types) findBlocks() {
	bytes := t.Bytecode.Bytes
	t.isStart = make([]bool, len(bytes)+1)
	t.isStart[0] = true
	for _, h := range t.Bytecode.Handlers {
		for _, bci := range [...]int{int(h.Start), int(h.End), int(h.Target)} {
			t.isStart[bci] = true
		}
	}
	for bci, start := 0, 0; bci < len(bytes); {
		if t.isStart[bci] || bci-start >= maxBlockBytes {
			t.isStart[bci], start = true, bci
		}
		next := bci + cf.Length(bytes, bci)
		for target := range cf.Targets(bytes, bci) {
			t.isStart[target], t.isStart[next] = true, true
		}
		if !cf.OpAt(bytes, bci).FallsThrough() {
			t.isStart[next] = true
		}
		bci = next
	}
}

// Before returns the kinds of the slots before the index-th instruction, up to the top of the operand stack.
// They are good until the next call.
func (t *Types) Before(index int) []Kind {
	at := t.sites[index].at
	if at == t.at {
		return t.kinds
	}
	_, bci := t.split(at)
	start := at
	for ; !t.isStart[bci]; bci-- {
		start--
	}
	if t.at < start || t.at > at {
		if _, reached := t.entries[start]; !reached {
			return nil
		}
		t.load(start)
	}
	for t.at < at {
		t.step()
	}
	return t.kinds
}

// load goes to the start of a block.
func (t *Types) load(start position) {
	t.at, t.kinds = start, t.kinds[:0]
	for _, page := range t.entries[start] {
		t.kinds = append(t.kinds, []Kind(page)...)
	}
}

// flow passes a block's state on to its successors and handlers. It returns thrown, which is scratch space.
func (t *Types) flow(start position, thrown []Kind) []Kind {
	bytes, entry := t.Bytecode.Bytes, t.entries[start]
	_, first := t.split(start)
	origin := start - position(first)
	t.load(start)
	thrown = append(append(thrown, t.kinds[:t.stackBase]...), Reference)
	last := first
	for {
		stored := t.step()
		if t.isStart[t.at-origin] {
			break
		}
		last = int(t.at - origin)
		for _, slot := range stored {
			if slot != 0 && thrown[slot.Index()] != t.kinds[slot.Index()] {
				thrown[slot.Index()] = 0
			}
		}
	}
	for _, h := range t.Bytecode.Handlers {
		if first >= int(h.Start) && first < int(h.End) {
			t.merge(origin+position(h.Target), thrown, entry)
		}
	}
	switch op := cf.OpAt(bytes, last); op {
	case cf.Jsr, cf.JsrW, cf.Ret:
		t.merge(t.destination(origin+position(last)), t.kinds, entry)
	default:
		for target := range cf.Targets(bytes, last) {
			t.merge(origin+position(target), t.kinds, entry)
		}
		if op.FallsThrough() {
			t.merge(t.at, t.kinds, entry)
		}
	}
	return thrown
}

// merge takes kinds as a state at the start of a block. It may share pages with the state from which it was derived.
func (t *Types) merge(at position, kinds []Kind, source state) {
	known, reached := t.entries[at]
	if !reached {
		known = make(state, (len(kinds)+pageSlots-1)/pageSlots)
		t.entries[at] = known
	}
	changed := !reached
	for i, old := range known {
		page := kinds[i*pageSlots : min(len(kinds), (i+1)*pageSlots)]
		if old == string(page) {
			continue
		}
		if reached {
			var room [pageSlots]Kind
			page = meet(room[:len(old)], old, page)
		}
		switch {
		case old == string(page):
		case i < len(source) && source[i] == string(page):
			known[i], changed = source[i], true
		default:
			known[i], changed = string(page), true
		}
	}
	if place, listed := slices.BinarySearch(t.changed, at); changed && !listed {
		t.changed = slices.Insert(t.changed, place, at)
	}
}

// meet copies the kinds on which two pages agree to a page of zeroes.
func meet(met []Kind, known string, page []Kind) []Kind {
	for i, kind := range page {
		if Kind(known[i]) == kind {
			met[i] = kind
		}
	}
	return met
}

// step goes past the bytecode in hand, and returns the slots of the locals that it may have changed, or zeroes.
func (t *Types) step() (stored [3]Slot) {
	bytes := t.Bytecode.Bytes
	_, bci := t.split(t.at)
	t.at += position(cf.Length(bytes, bci))
	pops, pushes := cf.StackEffect(&t.file.Pool, bytes, bci)
	base := len(t.kinds) - pops
	popped := t.kinds[base:]
	t.kinds = t.kinds[:base]
	switch op, local := cf.Local(bytes, bci); {
	case op >= cf.Dup && op <= cf.Swap:
		var operands [4]Kind
		copy(operands[:], popped)
		_, order := op.Stack()
		for _, digit := range []byte(order) {
			t.kinds = append(t.kinds, operands[digit-'0'])
		}
	case op >= cf.Istore && op <= cf.Astore:
		stored[0] = t.locals[local]
		t.kinds[stored[0].Index()] = popped[0]
		if t.overlapping {
			stored[1], stored[2] = t.endOverlapped(local, popped[0])
		}
	case pushes > 0:
		t.kinds = append(t.kinds, t.pushed(bci), 0)[:base+pushes]
	}
	return stored
}

// endOverlapped ends the neighbours of a local that has taken a value of the given kind, and returns their slots.
func (t *Types) endOverlapped(local int, kind Kind) (below, above Slot) {
	below, above = t.slotOfLocal(local-1), t.slotOfLocal(local+1)
	if below != 0 && t.kinds[below.Index()].IsWide() {
		t.kinds[below.Index()] = 0
	}
	if above != 0 && kind.IsWide() {
		t.kinds[above.Index()] = 0
	}
	return below, above
}
