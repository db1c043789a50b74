package lower

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// A monitor is a bit in the mark word and an entry on the thread's lock stack, as in package thread. Two stubs do the
// cases that need no other thread. They keep every register but Result and Temp.

// monitor writes a Lock or an Unlock.
func (f *function) monitor(s *regalloc.Step) {
	if s.Op == ssa.Lock {
		f.load(f.Temp, s.In[0])
		f.Call(f.StubLabel(abi.StubLock))
	} else {
		f.Call(f.StubLabel(abi.StubUnlock))
	}
	f.slowIf(Succeeded().Not(), s)
}

// lock takes the monitor of the object in Temp, if it is free or the thread has it already.
func (w *stubWriter) lock() {
	object, borrowed := w.Temp, w.Params[2]
	isLocked, push := w.NewLabel(), w.NewLabel()
	failed := w.NewLabel()
	w.Push(borrowed)

	held, mark := borrowed, w.Result
	w.Move(Int64, R(held), w.inThread(abi.ThreadHeld))
	w.JumpIf(Compare(Int64, R(held), ssa.NotBelow, w.inThread(abi.ThreadLocksLength)), failed)
	w.Move(Int64, R(mark), w.field(object, 0))
	w.JumpIf(AnyBits(Int8, R(mark), Const(heap.MarkLocked)), isLocked)
	w.Op(ssa.Add, Int64, borrowed, mark, Const(heap.MarkLocked))
	w.CompareAndSwap(Int64, w.field(object, 0), borrowed)
	w.JumpIf(Succeeded().Not(), failed)

	locks := w.Result
	w.Bind(push)
	w.Move(Int64, R(locks), w.inThread(abi.ThreadLocks))
	w.Move(Int64, R(held), w.inThread(abi.ThreadHeld))
	w.Move(Int64, Indexed(locks, held, 8, 0), R(object))
	w.Increase(Int64, w.inThread(abi.ThreadHeld), 1)
	w.finishMonitor(borrowed, failed)

	w.Bind(isLocked)
	w.Move(Int64, R(locks), w.inThread(abi.ThreadLocks))
	search := w.here()
	w.JumpIf(IsZero(Int64, R(held)), failed)
	w.Op(ssa.Sub, Int64, held, held, Const(1))
	w.JumpIf(Compare(Int32, R(object), ssa.Ne, Indexed(locks, held, 8, 0)), search)
	w.Move(Int64, R(w.Result), Const(abi.LockReentry))
	w.Op(ssa.Or, Int64, object, object, R(w.Result))
	w.Jump(push)
}

// unlock gives up the last monitor taken, if nobody waits for it.
func (w *stubWriter) unlock() {
	object, borrowed := w.Temp, w.Params[2]
	pop, failed := w.NewLabel(), w.NewLabel()
	w.Push(borrowed)

	locks, held := w.Result, borrowed
	w.Move(Int64, R(locks), w.inThread(abi.ThreadLocks))
	w.Move(Int64, R(held), w.inThread(abi.ThreadHeld))
	w.JumpIf(AnyBits(Int8, Indexed(locks, held, 8, -4), Const(abi.LockReentry>>32)), pop)
	w.Move(Int32, R(object), Indexed(locks, held, 8, -8))

	mark := w.Result
	w.Move(Int64, R(mark), w.field(object, 0))
	w.Op(ssa.And, Int64, mark, mark, Const(^heap.MarkContended)) // so the swap fails if a thread waits
	w.Op(ssa.Add, Int64, borrowed, mark, Const(-heap.MarkLocked))
	w.CompareAndSwap(Int64, w.field(object, 0), borrowed)
	w.JumpIf(Succeeded().Not(), failed)
	w.Bind(pop)
	w.Increase(Int64, w.inThread(abi.ThreadHeld), -1)
	w.finishMonitor(borrowed, failed)
}

// finishMonitor returns with success, and binds failed where it returns without.
func (w *stubWriter) finishMonitor(borrowed Reg, failed Label) {
	w.Pop(borrowed)
	w.ReturnOutcome(true)
	w.Bind(failed)
	w.Pop(borrowed)
	w.ReturnOutcome(false)
}
