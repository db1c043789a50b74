package lower

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// This file is all that compiled code and the stubs know of the barriers that heap.Barriers declares. Only their fast
// paths are here. Where one has work to do, the whole access is left to Go, which applies them as gc/heap/barrier.go
// does.

// phaseClearing is where compiled code finds that field of heap.Phase.
const phaseClearing = int(unsafe.Offsetof(heap.Phase.Clearing))

// barriersFor returns those of the collector's barriers that one access needs.
func (w *writer) barriersFor(v *ssa.Value) heap.Barriers {
	needed := w.Barriers
	switch v.Op {
	case ssa.Load:
		needed.Cards = false
		needed.Snapshot = needed.Snapshot && v.Access.Referent // reading a referent keeps it alive
	case ssa.Store:
		needed.Load = false
		needed.Cards = needed.Cards && !v.Args[2].IsConst(0) && !v.Initializes
		needed.Snapshot = needed.Snapshot && !v.Initializes
	}
	return needed
}

// beginsWithAccess reports whether no barrier comes before the instruction that touches a reference's slot.
func (w *writer) beginsWithAccess(v *ssa.Value) bool {
	needed := w.barriersFor(v)
	return !needed.Load && !needed.Snapshot
}

// accessReference writes a Load, a Store or a Swap of a reference.
func (f *function) accessReference(s *regalloc.Step) {
	needed := f.barriersFor(s.Value)
	if s.Op == ssa.Load && needed == (heap.Barriers{}) {
		f.plainAccess(s, s.Reg, f.address(s))
		return
	}
	var slow, done Label
	hasSlowPath := needed.Snapshot || needed.Load
	if hasSlowPath {
		slow, done = f.slowPath(s)
	}
	if needed.Load && (s.Access.Referent || s.Access.Peek) {
		f.jumpIfClearing(slow)
	}
	if needed.Snapshot {
		f.beforeOverwrite(s, slow)
	}
	place := f.address(s)
	f.plainAccess(s, f.Result, place)
	switch {
	case !needed.Load:
	case s.Op == ssa.Load:
		f.jumpIfStale(f.Result, slow)
	case s.Op == ssa.Swap: // it may have failed only because the slot is stale
		f.JumpIf(IsZero(Int32, R(f.Result)), slow)
	}
	f.afterStore(needed, place)
	if hasSlowPath {
		f.Bind(done)
	}
	if s.Op != ssa.Store {
		f.copyTo(Int32, s.Reg, f.Result)
	}
}

// beforeOverwrite is the snapshot barrier. During a marking it adds what the slot holds to the thread's notes, and
// goes the slow way only if those are full, or if reading the slot may fault.
func (f *function) beforeOverwrite(s *regalloc.Step, slow Label) {
	if s.State != nil {
		f.jumpIfMarking(slow)
		return
	}
	noted := f.NewLabel()
	f.jumpIfMarking(f.OutOfLine(func() {
		f.Move(Int32, R(f.Temp), f.address(s))
		f.Call(f.StubLabel(abi.StubNote))
		f.JumpIf(Succeeded(), noted)
		f.Jump(slow)
	}))
	f.Bind(noted)
}

// note adds the reference in Temp to the thread's notes, unless it is null. It fails if they are full, and keeps every
// register but Result.
func (w *stubWriter) note() {
	done, full := w.NewLabel(), w.NewLabel()
	w.JumpIf(IsZero(Int32, R(w.Temp)), done)
	w.Move(Int64, R(w.Result), w.inThread(abi.ThreadNoteRoom))
	w.JumpIf(IsZero(Int64, R(w.Result)), full)
	w.Increase(Int64, w.inThread(abi.ThreadNoteRoom), -1)
	w.Op(ssa.Shl, Int64, w.Result, w.Result, Const(2))
	w.Op(ssa.Add, Int64, w.Result, w.Result, w.inThread(abi.ThreadNotes))
	w.Move(Int32, At(w.Result, -heap.RefSize), R(w.Temp))
	w.Bind(done)
	w.ReturnOutcome(true)
	w.Bind(full)
	w.ReturnOutcome(false)
}

// afterStore applies the barriers that follow a store to a place. It uses Temp.
func (w *writer) afterStore(needed heap.Barriers, place Operand) {
	if !needed.Cards {
		return
	}
	w.keepOrder(ssa.StoreFence) // a dirty card is never seen before its slot
	switch {
	case place.Reg == w.Heap && place.Scale == 8: // a field, whose place is its object's reference in words
		w.Op(ssa.Add, Int64, w.Temp, place.Index, Const(place.Value/8))
		w.Op(ssa.Ushr, Int64, w.Temp, w.Temp, Const(heap.CardShift-3))
	default:
		w.Address(Int64, w.Temp, place)
		w.Op(ssa.Sub, Int64, w.Temp, w.Temp, R(w.Heap))
		w.toCard(w.Temp)
	}
	w.dirty(w.Temp)
}

// toCard turns a heap.Addr into the number of its card.
func (w *writer) toCard(addr Reg) { w.Op(ssa.Ushr, Int64, addr, addr, Const(heap.CardShift)) }

func (w *writer) dirty(card Reg) {
	w.Move(Int8, w.inHeap(card, -heap.CardsBelow), Const(heap.CardDirty))
}

// jumpIfClearing uses Temp.
func (w *writer) jumpIfClearing(to Label) {
	w.Move(Int64, R(w.Temp), w.inThread(abi.ThreadPhase))
	w.JumpIf(IsZero(Int8, At(w.Temp, phaseClearing)).Not(), to)
}

func (w *writer) jumpIfMarking(to Label) {
	w.JumpIf(IsZero(Int64, w.inThread(abi.ThreadNotes)).Not(), to)
}

// jumpIfStale is heap.Ref.IsStale. It uses Temp.
func (w *writer) jumpIfStale(reference Reg, to Label) {
	w.Op(ssa.Ushr, Int32, w.Temp, reference, Const(heap.StaleShift))
	w.JumpIf(IsZero(Int8, w.inHeap(w.Temp, -heap.StaleBelow)).Not(), to)
}

// The rest is for the stubs that copy many references. Like heap.Mutator.CopyRefs, they copy them as plain bytes while
// no barrier has anything to do, and otherwise decline.

// hasPlainSlots reports whether a stub may copy any slot without a look at it.
func (w *stubWriter) hasPlainSlots() bool { return !w.Barriers.ChecksLoads() }

// beforeBulkRead declines unless so many elements of an array, from an index or None, may be copied as they are.
// It uses Temp and the three temps.
func (w *stubWriter) beforeBulkRead(array, index, count Reg, temps [3]Reg) {
	if !w.Barriers.Load {
		return
	}
	first, i := temps[1], temps[2]
	w.elementAddress(first, array, index)
	w.Move(Int32, R(i), Const(0))
	w.eachIndex(i, count, func() {
		w.Move(Int32, R(w.Temp), Indexed(first, i, heap.RefSize, 0))
		w.jumpIfStale(w.Temp, w.decline)
	})
}

// beforeBulkWrite declines unless references may be overwritten unseen. It uses Temp. A new object needs no call of
// this or of afterBulkWrite, since a thread's buffer is empty and young.
func (w *stubWriter) beforeBulkWrite() {
	if w.Barriers.Snapshot {
		w.jumpIfMarking(w.decline)
	}
	w.keepOrder(ssa.StoreFence)
}

// afterBulkWrite applies the barriers to the range between two heap.Addrs, both included, whose registers it changes.
// It comes after the stores, since CMS cleans cards while threads run.
func (w *stubWriter) afterBulkWrite(first, last Reg) {
	if !w.Barriers.Cards {
		return
	}
	w.keepOrder(ssa.StoreFence)
	w.toCard(first)
	w.toCard(last)
	next := w.here()
	w.dirty(first)
	w.Op(ssa.Add, Int64, first, first, Const(1))
	w.JumpIf(Compare(Int64, R(first), ssa.BelowEq, R(last)), next)
}
