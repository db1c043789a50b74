package code

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// Snapshot is a copy of a body's instructions, with their profile, that holds still while the compiler reads it.
type Snapshot struct {
	*Body
	Instrs []Instr
}

// Snapshot copies the instructions as they are now.
func (b *Body) Snapshot() Snapshot {
	live := unsafe.Slice((*[2]atomic.Uint64)(b.Start.Pointer()), len(b.sites))
	words := make([][2]uint64, len(live))
	for i := range live { // the operation first, which Rewrite writes last
		words[i] = [2]uint64{live[i][0].Load(), live[i][1].Load()}
	}
	return Snapshot{b, unsafe.Slice((*Instr)(unsafe.Pointer(&words[0])), len(words))}
}

// Index returns the number of the instruction at pc.
func (b *Body) Index(pc heap.Meta) int { return int(pc-b.Start) / InstrSize }

// PC is the inverse of Index.
func (b *Body) PC(index int) heap.Meta { return b.Start + heap.Meta(index*InstrSize) }

// Index is the inverse of SlotOf.
func (s Slot) Index() int { return -1 - int(s) }

// IsConditional reports whether op is a branch that may fall through.
func (op Op) IsConditional() bool { return op >= IfEq && op <= StepIfLtLength }

// Steps reports whether op is a branch that changes A.
func (op Op) Steps() bool { return op >= StepIfLt && op <= StepIfLtLength }

// IsCall reports whether the index-th instruction is a call, linked or not.
func (s Snapshot) IsCall(index int) bool { return index+1 < len(s.sites) && s.sites[index+1].calling }

// Next returns the instruction to which the index-th falls through, if it can.
func (s Snapshot) Next(index int) (next int, fallsThrough bool) {
	switch op := s.Instrs[index].Op; {
	case s.IsCall(index):
		return s.Index(s.Instrs[index].Link().Next), true
	case op == Goto || op == TableSwitch || op == LookupSwitch || op == Throw || op >= Return:
		return 0, false
	default:
		return index + 1, true
	}
}

// Targets returns the instructions to which the index-th can jump. A switch's default comes first.
func (s Snapshot) Targets(index int) (targets []int) {
	instr := &s.Instrs[index]
	switch stride := uintptr(1); {
	case instr.Op == Goto || instr.Op.IsConditional():
		return []int{index + int(int32(instr.X))/InstrSize}
	case instr.Op == LookupSwitch:
		stride = 2
		fallthrough
	case instr.Op == TableSwitch:
		for i := range uintptr(instr.X) + 1 {
			targets = append(targets, index+int(*instr.Case(stride * i))/InstrSize)
		}
	}
	return targets
}

// Operands appends the slots that the index-th instruction reads and those that it writes.
func (s Snapshot) Operands(index int, reads, writes []Slot) (_, _ []Slot) {
	instr := &s.Instrs[index]
	switch op, bytecode := instr.Op, cf.Op(s.Bytecode.Bytes[s.BCI(s.PC(index))]); {
	case s.IsCall(index):
		for i := range int(instr.N) {
			reads = append(reads, *instr.Arg(i))
		}
		if op == CallLinked {
			reads = reads[:len(reads)-1]
		}
		writes = append(writes, instr.Link().Result)
	case op == Move2:
		reads = append(reads, instr.B)
		if Slot(instr.X) != instr.A {
			reads = append(reads, Slot(instr.X))
		}
		writes = append(writes, instr.A, instr.C)
	case op == MultiArray:
		for i := range Slot(instr.N) {
			reads = append(reads, instr.B-i)
		}
		writes = append(writes, instr.A)
	case op == Probe:
		for i := range int(instr.N) {
			reads = append(reads, SlotOf(i))
		}
		reads = append(reads, instr.B)
	case op.Steps():
		reads, writes = append(reads, instr.A, instr.B), append(writes, instr.A)
	case op.IsConditional():
		reads = append(reads, instr.A, instr.B)
	case op == LockMethod && instr.Y != 0:
	case op >= Store8 && op <= StoreRef,
		op != Move && op != Const && (bytecode == cf.Putfield || bytecode == cf.Putstatic):
		reads = append(reads, instr.A, instr.B, instr.C)
	default:
		reads, writes = append(reads, instr.B, instr.C), append(writes, instr.A)
	}
	unused := func(slot Slot) bool { return slot == 0 }
	return slices.DeleteFunc(reads, unused), slices.DeleteFunc(writes, unused)
}

// CallAt returns the call whose later words include pc.
func (b *Body) CallAt(pc heap.Meta) *Instr {
	for b.site(pc).calling {
		pc -= InstrSize
	}
	return InstrAt(pc)
}

// Length counts the body's instructions.
func (b *Body) Length() int { return len(b.sites) }
