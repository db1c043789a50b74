package javathread

import (
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/thread"
)

func checkOwner(t *env.Thread, object heap.Ref) {
	if !t.Holds(object) {
		t.Throw(env.IllegalMonitorState, "current thread is not owner")
	}
}

// ObjectWait is Object.wait, with a deadline as Await takes it.
func ObjectWait(t *env.Thread, object heap.Ref, deadline int64) {
	checkOwner(t, object)
	status, notified := env.InObjectWait, false
	if deadline != thread.Forever {
		status = env.InTimedObjectWait
	}
	if !t.Interrupted() {
		t.Idle(status, func() { notified = t.Wait(object, deadline, t.Interrupted, t.WhileBlocked) })
	}
	if !notified {
		CheckInterrupt(t, "")
	}
}

// ObjectNotify is Object.notify or notifyAll.
func ObjectNotify(t *env.Thread, object heap.Ref, all bool) {
	checkOwner(t, object)
	t.Notify(object, all)
}
