package vm

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/thread"
)

const illegalMonitorState = "java/lang/IllegalMonitorStateException"

// Lock enters an object's monitor on behalf of the top frame.
func (t *Thread) Lock(object heap.Ref) { t.Enter(object, t.FP, t.whileBlocked) }

// Synchronized runs f with an object's monitor held.
func (t *Thread) Synchronized(object Handle, f func()) {
	t.Lock(object.Ref())
	defer func() { t.Exit(object.Ref()) }()
	f()
}

func (t *Thread) blockOnMonitor(wait func()) { t.Idle(Blocked, wait) }

// notified is called by the thread that moves t from a wait set to the queue for the lock.
func (t *Thread) notified() {
	*threadStatus.At(t.holder) = Blocked
	t.Blocks.begin(t.VM)
}

// methodMonitor returns the object that the top frame's synchronized method locks on entry.
func (t *Thread) methodMonitor() heap.Ref {
	if m := t.top().Method(); m.IsStatic() {
		return m.Class.Mirror()
	}
	return t.operand(code.SlotOf(0)).Ref()
}

// unlockFrame gives up the monitors that the top frame holds, and counts them.
func (t *Thread) unlockFrame() (held int) {
	for ; t.Held > 0 && t.Locks[t.Held-1].Depth() >= t.Depth(t.FP); held++ {
		t.Exit(t.Locks[t.Held-1].Object)
	}
	return held
}

// frameHolds reports whether the top frame has locked the object. A frame may not unlock what its caller locked.
func (t *Thread) frameHolds(object heap.Ref) bool {
	for i := t.Held - 1; i >= 0 && t.Locks[i].Depth() == t.Depth(t.FP); i-- {
		if t.Locks[i].Object == object {
			return true
		}
	}
	return false
}

func (t *Thread) lockSlowly(instr *code.Instr) {
	balanced := true
	switch instr.Op {
	case code.Lock:
		if !t.lockOrUnmount(t.operand(instr.B).Ref()) {
			return
		}
	case code.LockMethod:
		if !t.lockOrUnmount(t.methodMonitor()) {
			return
		}
	case code.Unlock:
		object := t.NonNull(t.operand(instr.B).Ref())
		balanced = t.frameHolds(object) && t.Exit(object)
	case code.UnlockMethod:
		balanced = t.Held > 0 && t.frameHolds(t.Locks[t.Held-1].Object) && t.Exit(t.Locks[t.Held-1].Object)
	default:
		balanced = t.Held == 0 || t.Locks[t.Held-1].Depth() != t.Depth(t.FP)
	}
	if !balanced {
		t.Throw(illegalMonitorState, "")
	}
	t.PC += code.InstrSize
}

func (t *Thread) checkOwner(object heap.Ref) {
	if !t.Holds(object) {
		t.Throw(illegalMonitorState, "current thread is not owner")
	}
}

// ObjectWait is Object.wait, with a deadline as Await takes it.
func (t *Thread) ObjectWait(object heap.Ref, deadline int64) {
	t.checkOwner(object)
	status, notified := InObjectWait, false
	if deadline != thread.Forever {
		status = InTimedObjectWait
	}
	if !t.Interrupted() {
		t.Idle(status, func() { notified = t.Wait(object, deadline, t.Interrupted, t.whileBlocked) })
	}
	if !notified {
		t.CheckInterrupt("")
	}
}

// ObjectNotify is Object.notify or notifyAll.
func (t *Thread) ObjectNotify(object heap.Ref, all bool) {
	t.checkOwner(object)
	t.Notify(object, all)
}
