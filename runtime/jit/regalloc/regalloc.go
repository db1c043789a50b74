// Package regalloc gives a graph's values their registers and stack slots. It knows a processor only as a Machine.
//
// The method is one linear scan over the blocks in their final order, with second chances (Traub, Holloway and Smith):
//
//  1. live.go finds what is live at each block's ends, and uses.go where each value is next wanted.
//  2. scan.go walks the blocks. A value has a register for as long as it is worth one; when none is free, the value
//     whose next use is furthest is spilled. A call takes all registers.
//  3. Where paths join, the likeliest one sets the assignment (start.go), and the others conform by moves on their
//     edges (resolve.go).
//  4. Values that are never live in the same stretch of code share a spill slot (resolve.go).
//
// The input has no Pis and no critical edges, and every block but a loop header follows one of its predecessors.
//
// Invariants:
//   - A value that is spilled anywhere is written to its slot where it is defined, and the slot is valid wherever the
//     value is live. If it loses its register less often than that, it spills late: it is written each time, and the
//     slot is valid only while it has no register. Constants have no slot: they are made again.
//   - A value is in at most one register. A result may take the register of an argument that dies there.
//   - What a State names counts as live, but needs no register.
package regalloc

import (
	"math/bits"
	"slices"
	"sync"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// Reg is a register's number. Those that may hold values are below Registers, and the back end says which is which.
type Reg int8

const (
	// Registers bounds the numbers of the registers that hold values. Each has a place below a frame.
	Registers = abi.Registers
	// None stands for no register: a value that has none is in its spill slot, or is a constant.
	None Reg = -1
)

// Set is a set of registers, a bit for each.
type Set uint32

// Has reports whether r is in the set.
func (s Set) Has(r Reg) bool { return r != None && s>>uint(r)&1 != 0 }

// Below counts the set's registers that come before r.
func (s Set) Below(r Reg) int { return bits.OnesCount32(uint32(s & (1<<r - 1))) }

func setOf(registers []Reg) (s Set) {
	for _, r := range registers {
		s |= 1 << r
	}
	return s
}

// Machine describes the registers.
type Machine struct {
	// General may hold integers and references, and Floating the rest.
	General, Floating Set
	// Params are the registers of the first arguments, whatever their type.
	Params []Reg
}

// Assignment says which value each register holds.
type Assignment [Registers]*ssa.Value

// Find returns v's register, or None.
func (a *Assignment) Find(v *ssa.Value) Reg { return Reg(slices.Index(a[:], v)) }

// Place returns v with its register.
func (a *Assignment) Place(v *ssa.Value) Placed { return Placed{v, a.Find(v)} }

// Placed is a value and its register, if it has one.
type Placed struct {
	*ssa.Value
	Reg Reg
}

// Step is a value with its registers.
type Step struct {
	Placed
	// Evicted are the live values that lose their registers. One that the step has reloaded has None.
	Evicted []Placed
	// Reloads are made before the step, after any stores of the Evicted.
	Reloads []Placed
	In      []Placed
	// Dying are the values that nothing after the step needs.
	Dying []*ssa.Value
	// Before and LiveRefs are set if the value has a State, or the function HasVectors. They describe
	// the moment after the reloads.
	Before   *Assignment
	LiveRefs []*ssa.Value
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
	Plans []Plan // by block ID
	// Slots is how many spill slots there are.
	Slots int
	// slotOf has, by value ID, one more than the number of the spill slot, or 0, or while scanning needsSlot.
	slotOf []int32
	// evictions has, by value ID, how often in one call the value loses a register.
	evictions []float32
	*storage
}

const needsSlot = -1

// Slot returns the number of v's spill slot, if it has one.
func (a *Allocation) Slot(v *ssa.Value) (slot int, ok bool) {
	return int(a.slotOf[v.ID]) - 1, a.slotOf[v.ID] != 0
}

// SpillsLate reports whether a value that has a slot is written there only when it loses its register.
func (a *Allocation) SpillsLate(v *ssa.Value) bool {
	const worthwhile = 0.9
	return float64(a.evictions[v.ID]) < worthwhile*v.Block.Frequency
}

// IsInSlot reports whether the slot of a live value is valid at a step that has a State.
func (a *Allocation) IsInSlot(v *ssa.Value, s *Step) bool {
	isEvicted := func(p Placed) bool { return p.Value == v }
	return !a.SpillsLate(v) || s.Before.Find(v) == None || slices.ContainsFunc(s.Evicted, isEvicted)
}

// storage is memory that one allocation after another uses.
type storage struct {
	planSlab       ssa.Slab[Plan]
	stepSlab       ssa.Slab[Step]
	placeSlab      ssa.Slab[Placed]
	assignmentSlab ssa.Slab[Assignment]
	wordSlab       ssa.Slab[uint64]
}

var storages = sync.Pool{New: func() any { return new(storage) }}

// Release ends the use of the allocation.
func (a *Allocation) Release() {
	a.planSlab.Reset()
	a.stepSlab.Reset()
	a.placeSlab.Reset()
	a.assignmentSlab.Reset()
	a.wordSlab.Reset()
	storages.Put(a.storage)
}

type allocator struct {
	*ssa.Func
	*Machine
	Allocation
	wantsRegister func(v *ssa.Value, index int) bool

	// What is found before the scan, by the IDs of values and blocks.
	liveIn, liveOut []valueSet
	byID            []*ssa.Value
	// uses lists the positions at which each value is an argument.
	uses  [][]int32
	spans []span
	loops map[*ssa.Loop]span
	// phiOf gives a phi that a value is an argument of, and passedIn the register in which a call first takes it.
	phiOf    []*ssa.Value
	passedIn []Reg

	// The state of the scan.
	block *ssa.Block
	step  *Step // nil at a block's start
	now   int32 // the position of the value in hand
	regs  Assignment
	live  valueSet
	// pinned are the registers that the value in hand needs.
	pinned Set
	done   []bool
	// firstReg is the register that each value got first.
	firstReg []Reg
	// dying and found are buffers for lists that are soon done with.
	dying [][]*ssa.Value
	found []*ssa.Value
}

// Allocate assigns registers and spill slots. It renumbers the function. The index-th argument of v gets a register
// if wantsRegister says so, and otherwise stays where it is.
func Allocate(f *ssa.Func, m *Machine, wantsRegister func(v *ssa.Value, index int) bool) *Allocation {
	f.Renumber()
	a := &allocator{
		Func:          f,
		Machine:       m,
		wantsRegister: wantsRegister,
		done:          make([]bool, f.BlockCount()),
		firstReg:      slices.Repeat([]Reg{None}, f.Size()),
	}
	a.storage, _ = storages.Get().(*storage)
	a.Plans = a.planSlab.Take(f.BlockCount())
	a.slotOf = make([]int32, f.Size())
	a.evictions = make([]float32, f.Size())
	a.findLiveness()
	a.findUses()
	for _, b := range f.Blocks {
		a.scanBlock(b)
	}
	a.resolveEdges()
	a.assignSlots()
	return &a.Allocation
}
