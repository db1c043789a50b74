package amd64

import (
	"slices"

	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

func sizeOf(t ssa.Type) Size {
	if t == ssa.Long || t == ssa.Double {
		return Quad
	}
	return Long
}

// bitsOf returns a constant as a register holds it.
func bitsOf(v *ssa.Value) int64 {
	if sizeOf(v.Type) == Long {
		return int64(uint32(v.Aux))
	}
	return v.Aux
}

func immediate(v ssa.Placed) (int64, bool) { return v.Aux, v.Op == ssa.Const && FitsLong(v.Aux) }

// home returns the memory that has v: its slot, or for a constant a literal after the code.
func (a *Assembly) home(v *ssa.Value) Operand {
	if !v.Op.IsConstant() {
		return At(SP, 8*int(a.Homes[v.ID]-1))
	}
	i := slices.IndexFunc(a.pool, func(l literal) bool { return l.Value == v })
	if i < 0 {
		i, a.pool = len(a.pool), append(a.pool, literal{v, a.NewLabel()})
	}
	return AtLabel(a.pool[i].label)
}

func (a *Assembly) rootIndex(v *ssa.Value) int {
	if !slices.Contains(a.Roots, v.Root) {
		a.Roots = append(a.Roots, v.Root)
	}
	return slices.Index(a.Roots, v.Root)
}

func (a *Assembly) writeLiterals() {
	a.Align(8)
	for _, l := range a.pool {
		if l.Op == ssa.Const {
			a.Bind(l.label)
			a.Immediate(Quad, bitsOf(l.Value))
		}
	}
	a.RootsOffset = a.Size()
	for _, l := range a.pool {
		if l.Op == ssa.Root {
			a.Move(l.label, a.RootsOffset+4*a.rootIndex(l.Value))
		}
	}
	a.Assembler.Bytes(make([]byte, 4*len(a.Roots))...)
}

func (a *Assembly) operand(v ssa.Placed) Operand {
	if v.Reg == ssa.Home {
		return a.home(v.Value)
	}
	return R(Reg(v.Reg))
}

// load puts a value in a register of either sort, and leaves the flags alone.
func (a *Assembly) load(to Reg, v ssa.Placed) {
	switch from := Reg(v.Reg); {
	case from == to:
	case to >= X0 && from >= X0:
		a.Vex(MoveVector, Long, to, None, R(from))
	case to >= X0 && from != None:
		a.Vex(ToVector, Quad, to, None, R(from))
	case to >= X0:
		a.Vex(LoadScalar.Double(), Long, to, None, a.home(v.Value))
	case from >= X0:
		a.Vex(FromVector, sizeOf(v.Type), from, None, R(to))
	case from == None && v.Op == ssa.Const:
		a.Constant(to, bitsOf(v.Value))
	default:
		a.Op(Load, sizeOf(v.Type), to, a.operand(v))
	}
}

// inRegister returns a register that has v, which is spare if it had none.
func (a *Assembly) inRegister(v ssa.Placed, spare Reg) Reg {
	if v.Reg != ssa.Home {
		return Reg(v.Reg)
	}
	a.load(spare, v)
	return spare
}

func (a *Assembly) store(to Operand, from Reg) {
	if from >= X0 {
		a.Vex(StoreScalar.Double(), Long, from, None, to)
	} else {
		a.Op(Store, Quad, from, to)
	}
}

// place numbers the registers and the slots in one series. Constants have none.
func (a *Assembly) place(v ssa.Placed) int {
	switch {
	case v.Reg != ssa.Home:
		return int(v.Reg)
	case v.Op.IsConstant():
		return -1
	}
	return ssa.Registers + int(a.Homes[v.ID])
}

// moveAll makes moves as if at once. A cycle is broken through the scratch vector register.
func (a *Assembly) moveAll(moves []ssa.Move) {
	moves = slices.DeleteFunc(moves, func(m ssa.Move) bool { return a.place(m.To) == a.place(m.From) })
	for len(moves) > 0 {
		ready := slices.IndexFunc(moves, func(m ssa.Move) bool {
			return !slices.ContainsFunc(moves, func(other ssa.Move) bool { return a.place(other.From) == a.place(m.To) })
		})
		if ready < 0 {
			saved := moves[0].From
			a.load(scratch, saved)
			for i := range moves {
				if a.place(moves[i].From) == a.place(saved) {
					moves[i].From.Reg = ssa.Reg(scratch)
				}
			}
			continue
		}
		if m := moves[ready]; m.To.Reg == ssa.Home {
			a.store(a.home(m.To.Value), a.inRegister(m.From, DX))
		} else {
			a.load(Reg(m.To.Reg), m.From)
		}
		moves = slices.Delete(moves, ready, ready+1)
	}
}
