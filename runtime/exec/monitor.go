package exec

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/env"
)

// methodMonitor returns the object that the top frame's synchronized method locks on entry.
func methodMonitor(t *env.Thread) heap.Ref {
	if m := t.TopFrame().Method(); m.IsStatic() {
		return m.Class.Mirror()
	}
	return t.Operand(code.SlotOf(0)).Ref()
}

// unlockFrame gives up the monitors that the top frame holds, and counts them.
func unlockFrame(t *env.Thread) (held int) {
	for ; t.Held > 0 && t.Locks[t.Held-1].Depth() >= t.Depth(t.FP); held++ {
		t.Exit(t.Locks[t.Held-1].Object)
	}
	return held
}

// frameHolds reports whether the top frame has locked the object. A frame may not unlock what its caller locked.
func frameHolds(t *env.Thread, object heap.Ref) bool {
	for i := t.Held - 1; i >= 0 && t.Locks[i].Depth() == t.Depth(t.FP); i-- {
		if t.Locks[i].Object == object {
			return true
		}
	}
	return false
}

// lockSlowly serves the instructions that lock and unlock.
func lockSlowly(t *env.Thread, instr *code.Instr) env.Outcome {
	balanced := true
	switch instr.Op {
	case code.Lock:
		if outcome := continuation.LockOrUnmount(t, t.Operand(instr.B).Ref()); outcome != env.Stayed {
			return outcome
		}
	case code.LockMethod:
		if outcome := continuation.LockOrUnmount(t, methodMonitor(t)); outcome != env.Stayed {
			return outcome
		}
	case code.Unlock:
		object := t.NonNull(t.Operand(instr.B).Ref())
		balanced = frameHolds(t, object) && t.Exit(object)
	case code.UnlockMethod:
		balanced = t.Held > 0 && frameHolds(t, t.Locks[t.Held-1].Object) && t.Exit(t.Locks[t.Held-1].Object)
	default:
		balanced = t.Held == 0 || t.Locks[t.Held-1].Depth() != t.Depth(t.FP)
	}
	if !balanced {
		t.Throw(env.IllegalMonitorState, "")
	}
	t.PC += code.InstrSize
	return env.Stayed
}
