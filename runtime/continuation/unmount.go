package continuation

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// Where the library allows it, a virtual thread that has to wait for a monitor, or in one, gives up its carrier.
// A Waiter of its own stands in the monitor's queue. Whoever chooses that hands the thread to the library's
// unblocker, which has it scheduled. It may also run again for a timeout or an interrupt, so it always starts by
// leaving the queue and trying for the lock.

// mayUnmount is a quick look: the stack may still turn out to be pinned.
func mayUnmount(t *env.Thread) bool {
	if t.Current == t.Object || t.Pins > 0 {
		return false
	}
	linked := prepared.Load()
	return linked != nil && linked.unmounting != nil && stateOf(t.Current).Load() == linked.unmounting.running
}

// prepareUnmount returns nil if the thread has to keep its carrier. It may reach a safepoint.
func prepareUnmount(t *env.Thread) *stackSurvey {
	linked := prepared.Load()
	s, pinning := survey(t, linked)
	if pinning != NotPinned || !env.Value(*s.entry.Slot(stack.EntryIsVirtual)).Bool() {
		return nil
	}
	if failure := t.Try(func() { allocateChunks(t, linked, s) }); !failure.IsNull() {
		return nil
	}
	return s
}

// unmount freezes a thread whose waiter is queued, or is about to be, before any safepoint.
func unmount(t *env.Thread, s *stackSurvey, w *virtualWaiter, state int32) {
	waiters.mu.Lock()
	place := waiters.all.Add(w)
	waiters.mu.Unlock()
	stateOf(w.virtual).Store(state)
	freeze(t, s, uint32(place)+1)
	t.SetInTransition(true)
}

// LockAtOnce takes a monitor for the frame f, unless the thread would have to wait, and should rather give up its
// carrier, or must first tell an agent. It does both from the interpreter.
func LockAtOnce(t *env.Thread, object heap.Ref, f thread.Frame) bool {
	if (mayUnmount(t) || t.VM.Events.MonitorStep.HasSubscribers()) && !t.Holds(object) {
		return lockBySpinning(t, object, f)
	}
	t.Enter(object, f, t.WhileBlocked)
	return true
}

func lockBySpinning(t *env.Thread, object heap.Ref, f thread.Frame) (isLocked bool) {
	isLocked = t.SpinFor(object)
	if isLocked {
		t.Push(t.NewLock(object, f))
	}
	return isLocked
}

// LockOrUnmount serves an instruction that locks. The frame has the monitor if it Stayed. Otherwise it goes on when
// its thread is next mounted.
func LockOrUnmount(t *env.Thread, object heap.Ref) env.Outcome {
	if LockAtOnce(t, object, t.FP) {
		return env.Stayed
	}
	held := t.Handle(object)
	env.Announce(t, held, event.MonitorStep{Kind: event.Contending})
	return contend(t, held)
}

// contend waits for a monitor on behalf of the top frame, which has it if it Stayed.
func contend(t *env.Thread, object env.Handle) env.Outcome {
	for {
		var s *stackSurvey
		if mayUnmount(t) {
			s = prepareUnmount(t)
		}
		if s == nil {
			t.Enter(object.Ref(), t.FP, t.WhileBlocked)
			break
		}
		if w := newWaiter(t, object.Ref()); t.Enqueue(&w.Waiter) {
			w.contention.Begin(t, w.Awaited)
			unmount(t, s, w, prepared.Load().unmounting.blocking)
			return t.ReturnFromFrame(env.Void)
		}
		if lockBySpinning(t, object.Ref(), t.FP) {
			break
		}
	}
	env.Announce(t, object, event.MonitorStep{Kind: event.Entered})
	return env.Stayed
}

// resumeLocking goes on with the instruction that locks. Running that anew would leave its Contending without an end.
func resumeLocking(t *env.Thread, object env.Handle) env.Outcome {
	if lockBySpinning(t, object.Ref(), t.FP) {
		env.Announce(t, object, event.MonitorStep{Kind: event.Entered})
	} else if outcome := contend(t, object); outcome != env.Stayed {
		return outcome
	}
	t.PC += code.InstrSize
	return env.Jumped
}

// WaitUnmounted begins Object.wait without a carrier, and returns from the entry. If the frame Stayed, the thread
// has to wait on its carrier.
func WaitUnmounted(t *env.Thread, object env.Handle, millis int64) env.Outcome {
	if !mayUnmount(t) || !t.Holds(object.Ref()) || t.Interrupted() {
		return env.Stayed
	}
	s := prepareUnmount(t)
	if s == nil {
		return env.Stayed
	}
	w, states := newWaiter(t, object.Ref()), prepared.Load().unmounting
	w.inWait = true
	*virtualNotified.At(w.virtual), *virtualTimeout.At(w.virtual) = false, millis
	if millis == 0 {
		unmount(t, s, w, states.waiting)
	} else {
		unmount(t, s, w, states.timedWaiting)
	}
	t.BeginWait(&w.Waiter)
	return t.ReturnFromFrame(env.Void)
}

// remount goes on with a thread that has just been thawed, given its header's waiter.
func remount(t *env.Thread, linked *linkage, waiter uint32) env.Outcome {
	waiters.mu.Lock()
	w := waiters.all.Items[waiter-1]
	waiters.all.Remove(int(waiter - 1))
	waiters.mu.Unlock()
	wasWaiting := t.Withdraw(&w.Waiter)
	t.SetInTransition(false)
	if !w.inWait {
		w.contention.End(t, w.Awaited)
		if t.VM.Events.MonitorStep.HasSubscribers() {
			return resumeLocking(t, t.Handle(w.Awaited))
		}
		return env.Jumped // to the instruction that locks
	}
	notified := w.notified || !wasWaiting && *virtualNotified.At(w.virtual)
	object := t.Handle(w.Awaited)
	for !t.SpinFor(object.Ref()) {
		s := prepareUnmount(t)
		if s == nil {
			t.Relock(object.Ref(), t.WhileBlocked)
			break
		}
		w = newWaiter(t, object.Ref())
		w.inWait, w.notified = true, notified
		if t.Enqueue(&w.Waiter) {
			unmount(t, s, w, linked.unmounting.blocking)
			return t.ReturnFromFrame(env.Void) // from the entry
		}
	}
	javathread.EndWait(t, object, notified)
	return t.ReturnFromNative(env.Void) // from Object.wait
}
