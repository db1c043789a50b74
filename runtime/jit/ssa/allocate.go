package ssa

import (
	"math"
	"slices"
)

// Register allocation is one linear scan over the blocks in their final order, with second chances (Traub, Holloway
// and Smith). A value has a register for as long as it is worth one; when none is free, the value whose next use is
// furthest loses it. Each value also has a home, a stack slot that is written where the value is defined if any
// path needs it, so losing a register costs no code. Constants are their own homes. A call takes all registers.
// Where paths join, the likeliest one sets the assignment and the others conform on their edges.
//
// The input has no Pis and no critical edges, and every block but a loop header follows one of its predecessors.

// Reg is a register's number: below Floating for integers and references, from it on for the rest.
type Reg = int8

// The bounds of the register numbers, and the number that stands for a value's home.
const (
	Floating  Reg = 16
	Registers     = 32
	Home      Reg = -1
)

// Machine describes the target to the allocator.
type Machine struct {
	// Usable has a bit for each register that may hold a value.
	Usable uint32
	// Params are the registers of the first arguments, whatever their type.
	Params []Reg
	// WantsRegister reports whether the index-th argument of v must be in a register.
	WantsRegister func(v *Value, index int) bool
}

// Assignment says which value each register holds.
type Assignment [Registers]*Value

// Find returns v's register, or Home.
func (a *Assignment) Find(v *Value) Reg { return Reg(slices.Index(a[:], v)) }

// Placed is a value in a register or at home.
type Placed struct {
	*Value
	Reg Reg
}

// Step is a value with its registers.
type Step struct {
	Placed
	// Reloads are made first.
	Reloads []Placed
	In      []Placed
	// Before and LiveRefs are set if the value can leave compiled code. They describe the moment after the reloads.
	Before   *Assignment
	LiveRefs []*Value
}

// Move copies a value along an edge. The two values differ where To is a phi.
type Move struct{ To, From Placed }

// Plan is the allocation for one block.
type Plan struct {
	Start, End Assignment
	Steps      []Step
	// Exit are the moves on the edge to the block's only successor. They happen at once.
	Exit []Move
}

// Allocation is the allocation for a function.
type Allocation struct {
	Plans []Plan // by block id
	// Homes gives each value that needs a home one more than the number of its slot.
	Homes []int32
	Slots int
}

type allocator struct {
	*Func
	*Machine
	Allocation
	live   liveness
	byID   []*Value
	done   []bool
	regs   Assignment
	alive  Set
	block  *Block
	pinned uint32
	// now is the position of the value in hand; uses lists for each value where it is wanted in a register.
	now   int32
	uses  [][]int32
	spans []span // by block id
	loops map[*Loop]span
	// phiOf gives the phi that a value is an argument of, and chosen the register that a value got first.
	phiOf  []*Value
	chosen []Reg
	// dying and found are room for lists that are soon done with.
	dying [][]*Value
	found []*Value
}

type span struct {
	start, end int32
	calls      bool
}

const needsHome = -1

// Allocate assigns registers and stack slots.
func (f *Func) Allocate(m *Machine) *Allocation {
	f.renumber()
	a := &allocator{
		Func: f, Machine: m, live: f.findLiveness(), byID: make([]*Value, f.values), done: make([]bool, f.blocks),
		uses: make([][]int32, f.values), spans: make([]span, f.blocks), loops: make(map[*Loop]span),
		phiOf: make([]*Value, f.values), chosen: slices.Repeat([]Reg{Home}, f.values),
		Allocation: Allocation{Plans: f.planSlab.take(f.blocks), Homes: make([]int32, f.values)},
	}
	a.survey()
	for _, b := range f.Blocks {
		a.allocateBlock(b)
	}
	for _, b := range f.Blocks {
		if len(b.Succs) == 1 {
			a.connect(b, b.Succs[0])
		}
	}
	a.assignHomes()
	return &a.Allocation
}

func (a *allocator) survey() {
	position := int32(0)
	for _, b := range a.Blocks {
		s := span{start: position}
		for _, phi := range b.Phis {
			a.byID[phi.ID] = phi
		}
		for _, v := range b.Values {
			position++
			a.byID[v.ID], s.calls = v, s.calls || v.Op == Call
			for _, arg := range v.Args {
				a.uses[arg.ID] = append(a.uses[arg.ID], position)
			}
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				arg := phi.Args[slices.Index(succ.Preds, b)]
				a.uses[arg.ID], a.phiOf[arg.ID] = append(a.uses[arg.ID], position), phi
			}
		}
		position++
		s.end, a.spans[b.ID] = position, span{s.start, position, s.calls}
		// A loop's span is its hot part, which is contiguous.
		for loop := b.Loop; loop != nil; loop = loop.Outer {
			if whole, started := a.loops[loop]; !started {
				a.loops[loop] = s
			} else if whole.end == s.start {
				a.loops[loop] = span{whole.start, s.end, whole.calls || s.calls && b.Frequency > loop.Header.Frequency/4}
			}
		}
	}
}

// distance returns how soon v is next wanted. A use in the next round of a loop is sooner than any after the loop.
func (a *allocator) distance(v *Value) int32 {
	const leavingALoop = 1 << 20
	uses := a.uses[v.ID]
	next, _ := slices.BinarySearch(uses, a.now)
	penalty := int32(0)
	for loop := a.block.Loop; loop != nil; loop, penalty = loop.Outer, penalty+leavingALoop {
		s := a.loops[loop]
		if next < len(uses) && uses[next] < s.end {
			break
		}
		if first, _ := slices.BinarySearch(uses, s.start); first < next && uses[first] < s.end && !loop.Contains(v.Block) {
			return penalty + max(0, s.end-a.now) + uses[first] - s.start
		}
	}
	if next == len(uses) {
		return math.MaxInt32
	}
	return penalty + uses[next] - a.now
}

func (a *allocator) evict(r Reg) {
	if v := a.regs[r]; v != nil && a.alive.has(v) {
		a.Homes[v.ID] = needsHome
	}
	a.regs[r] = nil
}

func (a *allocator) candidates(t Type) uint32 {
	return a.Usable &^ a.pinned & pick[uint32](IsFloating(t), 0xFFFF0000, 0xFFFF)
}

// free returns an empty register for the type, the first hint that will do if any, or Home.
func (a *allocator) free(t Type, hints ...Reg) Reg {
	candidates := a.candidates(t)
	for _, r := range hints {
		if r != Home && candidates>>r&1 != 0 && a.regs[r] == nil {
			return r
		}
	}
	for r := Reg(Registers - 1); r >= 0; r-- {
		if candidates>>r&1 != 0 && a.regs[r] == nil {
			return r
		}
	}
	return Home
}

// take gives v a register.
func (a *allocator) take(v *Value, hints ...Reg) Reg {
	best := a.free(v.Type, hints...)
	if candidates, furthest := a.candidates(v.Type), int32(-1); best == Home {
		for r, holder := range a.regs {
			if candidates>>r&1 == 0 {
				continue
			}
			if d := a.distance(holder); d > furthest {
				best, furthest = Reg(r), d
			}
		}
		a.evict(best)
	}
	if a.regs[best] = v; a.chosen[v.ID] == Home {
		a.chosen[v.ID] = best
	}
	return best
}

func (a *allocator) phiHint(v *Value) Reg {
	if phi := a.phiOf[v.ID]; phi != nil {
		if a.chosen[phi.ID] == Home && a.phiOf[phi.ID] != nil {
			phi = a.phiOf[phi.ID]
		}
		return a.chosen[phi.ID]
	}
	return Home
}

// startBlock chooses what the registers hold at b's start.
func (a *allocator) startBlock(b *Block) {
	a.block, a.now, a.pinned, a.alive = b, a.spans[b.ID].start, 0, append(a.alive[:0], a.live.in[b.ID]...)
	if len(b.Preds) == 0 {
		return
	}
	from := -1
	for i, pred := range b.Preds {
		if a.done[pred.ID] && (from < 0 || pred.Frequency > b.Preds[from].Frequency) {
			from = i
		}
	}
	inherited := a.Plans[b.Preds[from].ID].End
	isHeader := b.Loop != nil && b.Loop.Header == b
	usedInLoop := func(v *Value) bool { return !a.loops[b.Loop].calls && a.distance(v) < a.loops[b.Loop].end-a.now }
	a.regs = inherited
	for r, v := range a.regs {
		if v != nil && (!a.alive.has(v) || isHeader && !usedInLoop(v)) {
			a.evict(Reg(r))
		}
	}
	for _, phi := range b.Phis {
		a.alive.add(phi)
		hints := []Reg{a.phiHint(phi), inherited.Find(phi.Args[from])}
		wanted := a.distance(phi) < pick(isHeader, a.loops[b.Loop].end-a.now, 0) && len(a.uses[phi.ID]) > 0
		if a.free(phi.Type, hints...) != Home && a.distance(phi) != math.MaxInt32 || wanted && a.leavesRoom(phi.Type) {
			a.pinned |= 1 << a.take(phi, hints...)
		} else {
			a.Homes[phi.ID] = needsHome
		}
	}
	if a.pinned = 0; isHeader {
		a.preload(usedInLoop)
	}
}

// leavesRoom reports whether a phi can still take a register and leave some for the block's work.
func (a *allocator) leavesRoom(t Type) bool {
	candidates := a.candidates(t)
	candidates &= candidates - 1
	return candidates&(candidates-1) != 0
}

// preload puts in registers before a loop the values that it uses, as long as it keeps a few for its own work.
func (a *allocator) preload(usedInLoop func(*Value) bool) {
	const spare = 2
	var wanted []*Value
	a.alive.each(func(id int) {
		if v := a.byID[id]; a.regs.Find(v) == Home && v.Block != a.block && usedInLoop(v) {
			wanted = append(wanted, v)
		}
	})
	slices.SortFunc(wanted, func(x, y *Value) int { return int(a.distance(x) - a.distance(y)) })
	for _, v := range wanted {
		empty := 0
		for r, holder := range a.regs {
			if holder == nil && a.candidates(v.Type)>>r&1 != 0 {
				empty++
			}
		}
		if empty > spare {
			a.take(v)
		}
	}
}

// deaths returns for each of b's values those whose last use it is, and itself if it is never used.
func (a *allocator) deaths(b *Block) [][]*Value {
	live := a.newSet()
	copy(live, a.live.out[b.ID])
	a.dying = slices.Grow(a.dying[:0], len(b.Values))[:len(b.Values)]
	use := func(used *Value) {
		if !live.has(used) && !used.Op.IsConstant() {
			live.add(used)
			a.found = append(a.found, used)
		}
	}
	for i, v := range slices.Backward(b.Values) {
		a.found = a.found[:0]
		use(v)
		live.remove(v)
		for _, arg := range v.Args {
			use(arg)
		}
		v.EachKept(use)
		a.dying[i] = a.List(a.found)
	}
	return a.dying
}

func (a *allocator) allocateBlock(b *Block) {
	plan := &a.Plans[b.ID]
	a.startBlock(b)
	plan.Start, plan.Steps = a.regs, a.stepSlab.take(len(b.Values))
	for i, dying := range a.deaths(b) {
		a.now++
		plan.Steps[i] = a.allocateValue(b.Values[i], dying)
	}
	plan.End, a.done[b.ID] = a.regs, true
}

func (a *allocator) allocateValue(v *Value, dying []*Value) Step {
	step := Step{Placed: Placed{v, Home}, In: a.placeSlab.take(len(v.Args))}
	a.pinned = 0
	for _, arg := range v.Args {
		if r := a.regs.Find(arg); r != Home {
			a.pinned |= 1 << r
		}
	}
	for i, arg := range v.Args {
		if a.regs.Find(arg) == Home && a.WantsRegister(v, i) {
			r := a.take(arg, a.chosen[arg.ID])
			a.pinned, step.Reloads = a.pinned|1<<r, append(step.Reloads, Placed{arg, r})
		}
	}
	for i, arg := range v.Args {
		step.In[i] = Placed{arg, a.regs.Find(arg)}
	}
	if v.Op == Call {
		a.clearForCall(v, dying)
	}
	for r := Floating; v.Op == Vector && r < Registers; r++ {
		a.evict(r)
	}
	if v.State != nil {
		step.Before, a.found = a.assignmentSlab.one(), a.found[:0]
		a.alive.each(func(id int) {
			if a.byID[id].Type == Ref {
				a.found = append(a.found, a.byID[id])
			}
		})
		*step.Before, step.LiveRefs = a.regs, a.List(a.found)
	}
	a.now++
	defer func() { a.now-- }()
	a.release(dying)
	if a.pinned = 0; v.Type != Void {
		a.define(&step, slices.Contains(dying, v))
	}
	return step
}

// release frees the registers of the values that are dead, and of the constants that are not wanted again soon.
func (a *allocator) release(dead []*Value) {
	for _, v := range dead {
		a.alive.remove(v)
	}
	for r, v := range a.regs {
		if v != nil && !a.alive.has(v) && (!v.Op.IsConstant() || a.distance(v) >= a.spans[a.block.ID].end-a.now) {
			a.regs[r] = nil
		}
	}
}

// clearForCall sends home what outlives a call, or is needed while it is in progress.
func (a *allocator) clearForCall(call *Value, dying []*Value) {
	for _, v := range dying {
		a.alive.remove(v)
	}
	call.EachKept(a.alive.add)
	for r := range a.regs {
		a.evict(Reg(r))
	}
}

func (a *allocator) define(step *Step, unused bool) {
	v := step.Value
	hints := append(make([]Reg, 0, Registers), a.phiHint(v))
	if v.Op == Param {
		if int(v.Aux) < len(a.Params) {
			hints = []Reg{a.Params[v.Aux]}
		}
		if a.free(v.Type, hints...) == Home || int(v.Aux) >= len(a.Params) { // all parameters arrive at once
			a.alive.add(v)
			a.Homes[v.ID] = needsHome
			return
		}
	}
	for _, in := range step.In {
		hints = append(hints, in.Reg)
	}
	if step.Reg = a.take(v, hints...); unused {
		a.regs[step.Reg] = nil
	} else {
		a.alive.add(v)
	}
}

// connect finds the moves that turn the assignment at b's end into that at its successor's start.
func (a *allocator) connect(b, succ *Block) {
	plan, start := &a.Plans[b.ID], &a.Plans[succ.ID].Start
	move := func(to, from *Value) {
		target, source := Placed{to, start.Find(to)}, Placed{from, plan.End.Find(from)}
		if to == from && target.Reg == Home {
			a.Homes[to.ID] = needsHome
		} else if target.Reg != source.Reg || target.Reg == Home {
			plan.Exit = append(plan.Exit, Move{target, source})
		}
	}
	a.live.in[succ.ID].each(func(id int) { move(a.byID[id], a.byID[id]) })
	for _, phi := range succ.Phis {
		if from := phi.Args[slices.Index(succ.Preds, b)]; from != phi || start.Find(phi) != Home || plan.End.Find(phi) != Home {
			move(phi, from)
		}
	}
}

// assignHomes shares slots between values that are never live in the same stretch of the code.
func (a *allocator) assignHomes() {
	lives := make([]span, a.values)
	var homeless []*Value
	touch := func(v *Value, b *Block) {
		if a.Homes[v.ID] != needsHome {
			return
		}
		if lives[v.ID].end == 0 {
			lives[v.ID].start, homeless = a.spans[b.ID].start, append(homeless, v)
		}
		lives[v.ID].end = a.spans[b.ID].end
	}
	for _, b := range a.Blocks {
		a.live.in[b.ID].each(func(id int) { touch(a.byID[id], b) })
		for _, list := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range list {
				touch(v, b)
			}
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				touch(phi, b)
			}
		}
	}
	var freeFrom []int32
	for _, v := range homeless {
		slot := slices.IndexFunc(freeFrom, func(from int32) bool { return from <= lives[v.ID].start })
		if slot < 0 {
			slot, freeFrom = len(freeFrom), append(freeFrom, 0)
		}
		a.Homes[v.ID], freeFrom[slot] = int32(slot+1), lives[v.ID].end
	}
	a.Slots = len(freeFrom)
}
