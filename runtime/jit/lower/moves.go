package lower

import (
	"slices"

	"govm/gc/heap"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// operand returns where a value is.
func (f *function) operand(v regalloc.Placed) Operand {
	switch {
	case v.Reg != None:
		return R(v.Reg)
	case f.isNumber(v.Value):
		return Const(v.Aux)
	case v.Op == ssa.Const:
		return f.word(v.Word, heap.Meta(v.Aux))
	case v.Op == ssa.Root:
		return RootAt(f.rootIndex(v.Value))
	}
	return f.spillSlot(v.Value)
}

// operands returns where a step's arguments are. The list lasts until the next call.
func (f *function) operands(s *regalloc.Step) []Operand {
	f.args = f.args[:0]
	for _, in := range s.In {
		f.args = append(f.args, f.operand(in))
	}
	return f.args
}

func (f *function) spillSlot(v *ssa.Value) Operand {
	slot, _ := f.Slot(v)
	return At(f.Stack, 8*slot)
}

func (f *function) rootIndex(v *ssa.Value) int {
	if !slices.Contains(f.code.Roots, v.Root) {
		f.code.Roots = append(f.code.Roots, v.Root)
	}
	return slices.Index(f.code.Roots, v.Root)
}

// load puts a value in a register of either kind.
func (f *function) load(to Reg, v regalloc.Placed) {
	if v.Reg != to {
		f.Move(SizeOf(v.Type), R(to), f.operand(v))
	}
}

// store writes the whole of a value's slot, so that deoptimisation can read it whatever its type.
func (f *function) store(v *ssa.Value, from Reg) {
	f.Move(max(Int64, SizeOf(v.Type)), f.spillSlot(v), R(from))
}

// spill writes a new value from its register to its slot, if it has both.
func (f *function) spill(v regalloc.Placed) {
	if _, hasSlot := f.Slot(v.Value); hasSlot && v.Reg != None && !f.SpillsLate(v.Value) {
		f.store(v.Value, v.Reg)
	}
}

// prepare makes the stores and the reloads that come before a step.
func (f *function) prepare(s *regalloc.Step) {
	for _, evicted := range s.Evicted {
		if evicted.Reg != None && f.SpillsLate(evicted.Value) {
			f.store(evicted.Value, evicted.Reg)
		}
	}
	for _, reload := range s.Reloads {
		f.load(reload.Reg, regalloc.Placed{Value: reload.Value, Reg: None})
	}
}

// receive takes a parameter or a result from a general register, whose upper half may hold anything.
func (f *function) receive(to regalloc.Placed, from Reg) {
	if to.Reg != None {
		f.Move(SizeOf(to.Type), R(to.Reg), R(from))
		return
	}
	f.Move(SizeOf(to.Type), R(f.Result), R(from))
	f.Move(Int64, f.spillSlot(to.Value), R(f.Result))
}

// place numbers the registers and the spill slots in one series. Constants have none.
func (f *function) place(v regalloc.Placed) int {
	const firstSlot = 1 << 7 // above every Reg
	switch {
	case v.Reg != None:
		return int(v.Reg)
	case v.Op.IsConstant():
		return -1
	}
	slot, _ := f.Slot(v.Value)
	return firstSlot + slot
}

// moveAll makes moves as if at once. It uses up the list.
func (f *function) moveAll(moves []regalloc.Move) {
	moves = slices.DeleteFunc(moves, func(m regalloc.Move) bool { return f.place(m.To) == f.place(m.From) })
	isReady := func(m regalloc.Move) bool {
		overwritten := f.place(m.To)
		return !slices.ContainsFunc(moves, func(other regalloc.Move) bool { return f.place(other.From) == overwritten })
	}
	for len(moves) > 0 {
		if ready := slices.IndexFunc(moves, isReady); ready >= 0 {
			f.move(moves[ready])
			moves = slices.Delete(moves, ready, ready+1)
		} else {
			f.breakCycle(moves)
		}
	}
}

// breakCycle saves the source of one of some moves that all wait for each other. Temp is needed between two slots,
// and Result may be a target, so it uses FloatTemp.
func (f *function) breakCycle(moves []regalloc.Move) {
	saved := moves[0].From
	f.load(f.FloatTemp, saved)
	for i := range moves {
		if f.place(moves[i].From) == f.place(saved) {
			moves[i].From.Reg = f.FloatTemp
		}
	}
}

func (f *function) move(m regalloc.Move) {
	if m.To.Reg != None {
		f.load(m.To.Reg, m.From)
		return
	}
	from := m.From.Reg
	if from == None && !m.From.Op.IsConstant() {
		f.moveBetweenSlots(m.To.Value, m.From.Value)
		return
	}
	if from == None {
		from = f.Temp
		f.load(from, m.From)
	}
	f.store(m.To.Value, from)
}
