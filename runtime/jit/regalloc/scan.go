package regalloc

import (
	"math/bits"
	"slices"

	"govm/runtime/jit/ssa"
)

func (a *allocator) scanBlock(b *ssa.Block) {
	plan := &a.Plans[b.ID]
	a.step = nil
	a.startBlock(b)
	plan.Start = a.regs
	plan.Steps = a.stepSlab.Take(len(b.Values))
	for i, dying := range a.lastUses(b) {
		a.now++
		step := &plan.Steps[i]
		step.Placed = Placed{b.Values[i], None}
		step.Dying, a.step = dying, step
		a.scanValue(step, dying)
	}
	plan.End = a.regs
	a.done[b.ID] = true
}

func (a *allocator) scanValue(step *Step, dying []*ssa.Value) {
	v := step.Value
	a.placeArgs(step)
	switch v.Op {
	case ssa.Call:
		a.clearForCall(v, dying)
	case ssa.Copy:
		a.release(dying)
		a.evictAll(a.Floating | setOf(a.Params))
	}
	if v.State != nil || a.HasVectors {
		a.describeFrame(step)
	}
	// The result competes for a register with what is wanted after this value.
	a.now++
	a.release(dying)
	a.pinned = 0
	if v.Type != ssa.Void {
		a.define(step, slices.Contains(dying, v))
	}
	a.now--
}

// placeArgs reloads the arguments that must be in registers, and notes where all are.
func (a *allocator) placeArgs(step *Step) {
	v := step.Value
	a.pinned = 0
	for _, arg := range v.Args {
		if r := a.regs.Find(arg); r != None {
			a.pinned |= 1 << r
		}
	}
	for i, arg := range v.Args {
		if a.regs.Find(arg) == None && a.wantsRegister(v, i) {
			r := a.take(arg, a.firstReg[arg.ID])
			a.pinned |= 1 << r
			step.Reloads = append(step.Reloads, Placed{arg, r})
		}
	}
	step.In = a.placeSlab.Take(len(v.Args))
	for i, arg := range v.Args {
		step.In[i] = a.regs.Place(arg)
	}
}

// describeFrame notes what a site needs: the registers, and the references that are live.
func (a *allocator) describeFrame(step *Step) {
	step.Before = a.assignmentSlab.One()
	*step.Before = a.regs
	a.found = a.found[:0]
	a.live.each(func(id int) {
		if v := a.byID[id]; v.Type == ssa.Ref {
			a.found = append(a.found, v)
		}
	})
	step.LiveRefs = a.List(a.found)
}

// release frees the registers of the values that are dead, and of the constants that the block is done with.
func (a *allocator) release(dead []*ssa.Value) {
	for _, v := range dead {
		a.live.remove(v)
	}
	for r, v := range &a.regs {
		if v != nil && !a.live.has(v) && !(v.Op.IsConstant() && a.isUsedWithin(v, a.spans[a.block.ID])) {
			a.regs[r] = nil
		}
	}
}

// clearForCall spills what outlives a call, or is needed while it is in progress.
func (a *allocator) clearForCall(call *ssa.Value, dying []*ssa.Value) {
	for _, v := range dying {
		a.live.remove(v)
	}
	call.EachKept(a.live.add)
	a.evictAll(a.General | a.Floating)
}

// define gives a step's result its register.
func (a *allocator) define(step *Step, isUnused bool) {
	v := step.Value
	hints := append(make([]Reg, 0, Registers), a.phiHint(v), a.passedIn[v.ID])
	if v.Op == ssa.Param {
		// All parameters arrive at once, so none may evict another.
		if int(v.Aux) >= len(a.Params) || a.free(v.Type) == None {
			a.live.add(v)
			a.spill(v)
			return
		}
		hints[0] = a.Params[v.Aux]
	}
	for _, in := range step.In {
		hints = append(hints, in.Reg)
	}
	step.Reg = a.take(v, hints...)
	if isUnused {
		a.regs[step.Reg] = nil
	} else {
		a.live.add(v)
	}
}

// phiHint returns the register of the phi that v flows into, or None. Taking it saves a move.
func (a *allocator) phiHint(v *ssa.Value) Reg {
	phi := a.phiOf[v.ID]
	if phi == nil {
		return None
	}
	if a.firstReg[phi.ID] == None && a.phiOf[phi.ID] != nil {
		phi = a.phiOf[phi.ID]
	}
	return a.firstReg[phi.ID]
}

// candidates returns the registers for a type that are not pinned.
func (a *allocator) candidates(t ssa.Type) Set {
	if ssa.IsFloating(t) || ssa.IsVector(t) {
		return a.Floating &^ a.pinned
	}
	return a.General &^ a.pinned
}

// free returns an empty register for the type: the first hint that will do, or else the highest, or else None.
func (a *allocator) free(t ssa.Type, hints ...Reg) Reg {
	candidates := a.candidates(t)
	for _, r := range hints {
		if candidates.Has(r) && a.regs[r] == nil {
			return r
		}
	}
	for r := Reg(bits.Len32(uint32(candidates))) - 1; r >= 0; r-- {
		if candidates.Has(r) && a.regs[r] == nil {
			return r
		}
	}
	return None
}

// take gives v a register.
func (a *allocator) take(v *ssa.Value, hints ...Reg) Reg {
	r := a.free(v.Type, hints...)
	if r == None {
		r = a.furthestUsed(a.candidates(v.Type))
		a.evict(r)
	}
	a.regs[r] = v
	if a.firstReg[v.ID] == None {
		a.firstReg[v.ID] = r
	}
	return r
}

// furthestUsed returns the one of some full registers whose value is wanted last.
func (a *allocator) furthestUsed(candidates Set) Reg {
	best, furthest := None, int32(-1)
	for r := range Reg(Registers) {
		if !candidates.Has(r) {
			continue
		}
		if d := a.distance(a.regs[r]); d > furthest {
			best, furthest = r, d
		}
	}
	return best
}

func (a *allocator) spill(v *ssa.Value) { a.slotOf[v.ID] = needsSlot }

func (a *allocator) evict(r Reg) {
	if v := a.regs[r]; v != nil && a.live.has(v) {
		a.spill(v)
		a.noteEviction(Placed{v, r})
	}
	a.regs[r] = nil
}

// noteEviction leaves those at a block's start to resolveEdge.
func (a *allocator) noteEviction(evicted Placed) {
	switch {
	case a.step == nil:
		return
	case slices.Contains(a.step.Reloads, evicted):
		evicted.Reg = None
	default:
		a.evictions[evicted.ID] += float32(a.block.Frequency)
	}
	a.step.Evicted = append(a.step.Evicted, evicted)
}

func (a *allocator) evictAll(registers Set) {
	for ; registers != 0; registers &= registers - 1 {
		a.evict(Reg(bits.TrailingZeros32(uint32(registers))))
	}
}
