package regalloc

import (
	"math/bits"
	"slices"

	"govm/runtime/jit/ssa"
)

// spareRegisters is how many registers of a kind a block's phis and a loop's invariants leave for its own work.
const spareRegisters = 2

// startBlock chooses what the registers hold at b's start. It begins from the likeliest predecessor's end. A loop's
// header keeps only what the loop uses, so that spills and reloads happen before the loop and not in it.
func (a *allocator) startBlock(b *ssa.Block) {
	a.block, a.now = b, a.spans[b.ID].start
	a.pinned = 0
	a.live = append(a.live[:0], a.liveIn[b.ID]...)
	if len(b.Preds) == 0 {
		return
	}
	pred := a.likeliestPred(b)
	inherited := &a.Plans[pred.ID].End
	a.regs = *inherited
	for r, v := range inherited {
		if v != nil && (!a.live.has(v) || b.IsHeader() && !a.isWorthKeepingInLoop(v)) {
			a.evict(Reg(r))
		}
	}
	for _, phi := range b.Phis {
		a.placePhi(phi, a.phiHint(phi), inherited.Find(argFrom(phi, pred)))
	}
	a.pinned = 0
	if b.IsHeader() {
		a.preload()
	}
}

// likeliestPred returns the most frequent of the predecessors that have been scanned.
func (a *allocator) likeliestPred(b *ssa.Block) (likeliest *ssa.Block) {
	for _, pred := range b.Preds {
		if a.done[pred.ID] && (likeliest == nil || pred.Frequency > likeliest.Frequency) {
			likeliest = pred
		}
	}
	return likeliest
}

// isWorthKeepingInLoop is for a header: its loop uses v, and makes no call that would spill it anyway.
func (a *allocator) isWorthKeepingInLoop(v *ssa.Value) bool {
	loop := a.loops[a.block.Loop]
	return !loop.calls && a.isUsedWithin(v, loop)
}

// placePhi gives a phi a register if one is free, or if its loop uses it and can spare one.
func (a *allocator) placePhi(phi *ssa.Value, hints ...Reg) {
	a.live.add(phi)
	takesFree := a.free(phi.Type) != None && a.distance(phi) != never
	takesAny := a.block.IsHeader() && a.isUsedWithin(phi, a.loops[a.block.Loop]) &&
		bits.OnesCount32(uint32(a.candidates(phi.Type))) > spareRegisters
	if takesFree || takesAny {
		r := a.take(phi, hints...)
		a.pinned |= 1 << r
	} else {
		a.spill(phi)
	}
}

// preload puts in registers before a loop the values that it uses, the soonest first.
func (a *allocator) preload() {
	var wanted []*ssa.Value
	a.live.each(func(id int) {
		if v := a.byID[id]; a.regs.Find(v) == None && v.Block != a.block && a.isWorthKeepingInLoop(v) {
			wanted = append(wanted, v)
		}
	})
	slices.SortFunc(wanted, func(x, y *ssa.Value) int { return int(a.distance(x) - a.distance(y)) })
	for _, v := range wanted {
		if a.countFree(v.Type) > spareRegisters {
			a.take(v)
		}
	}
}

func (a *allocator) countFree(t ssa.Type) (count int) {
	candidates := a.candidates(t)
	for r, holder := range &a.regs {
		if holder == nil && candidates.Has(Reg(r)) {
			count++
		}
	}
	return count
}
