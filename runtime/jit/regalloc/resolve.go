package regalloc

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// resolveEdges weighs the evictions on all edges before it can tell which of them need a store.
func (a *allocator) resolveEdges() {
	for _, b := range a.Blocks {
		if len(b.Succs) == 1 {
			a.resolveEdge(b, b.Succs[0])
		}
	}
	isNeedless := func(m Move) bool {
		return m.To.Value == m.From.Value && m.To.Reg == None && !a.SpillsLate(m.To.Value)
	}
	for _, b := range a.Blocks {
		a.Plans[b.ID].Exit = slices.DeleteFunc(a.Plans[b.ID].Exit, isNeedless)
	}
}

// resolveEdge finds the moves that turn the assignment at b's end into that at its successor's start.
func (a *allocator) resolveEdge(b, succ *ssa.Block) {
	plan, start := &a.Plans[b.ID], &a.Plans[succ.ID].Start
	move := func(to, from *ssa.Value) {
		target, source := start.Place(to), plan.End.Place(from)
		if target.Reg == source.Reg && (to == from || target.Reg != None) {
			return
		}
		if to == from && target.Reg == None {
			a.spill(to)
			a.evictions[to.ID] += float32(b.Frequency)
		}
		plan.Exit = append(plan.Exit, Move{target, source})
	}
	a.liveIn[succ.ID].each(func(id int) { move(a.byID[id], a.byID[id]) })
	for _, phi := range succ.Phis {
		move(phi, argFrom(phi, b))
	}
}

// assignSlots shares slots between values that are never live in the same stretch of the code.
func (a *allocator) assignSlots() {
	spilled, lives := a.findSpilled()
	var freeFrom []int32 // by slot
	for _, v := range spilled {
		life := lives[v.ID]
		// A vector takes a run of slots.
		slot, end := 0, 0
		for ; end < slot+ssa.SlotsOf(v.Type); end++ {
			if end == len(freeFrom) {
				freeFrom = append(freeFrom, 0)
			}
			if freeFrom[end] > life.start {
				slot = end + 1
			}
		}
		a.slotOf[v.ID] = int32(slot + 1)
		for taken := slot; taken < end; taken++ {
			freeFrom[taken] = life.end
		}
	}
	a.Slots = len(freeFrom)
}

// findSpilled returns the values that need a slot, in the order in which they start to, and by ID the span of the
// blocks in which each does. A phi's slot is written at the ends of its predecessors.
func (a *allocator) findSpilled() (spilled []*ssa.Value, lives []span) {
	lives = make([]span, a.Size())
	touch := func(v *ssa.Value, b *ssa.Block) {
		if a.slotOf[v.ID] != needsSlot {
			return
		}
		if lives[v.ID].end == 0 {
			lives[v.ID].start = a.spans[b.ID].start
			spilled = append(spilled, v)
		}
		lives[v.ID].end = a.spans[b.ID].end
	}
	for _, b := range a.Blocks {
		a.liveIn[b.ID].each(func(id int) { touch(a.byID[id], b) })
		for _, phi := range b.Phis {
			touch(phi, b)
		}
		for _, v := range b.Values {
			touch(v, b)
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				touch(phi, b)
			}
		}
	}
	return spilled, lives
}
