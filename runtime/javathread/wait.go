package javathread

import (
	"time"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/thread"
)

func checkOwner(t *env.Thread, object heap.Ref) {
	if !t.Holds(object) {
		t.Throw(env.IllegalMonitorState, "current thread is not owner")
	}
}

// ObjectWait is Object.wait, with a timeout of 0 for none.
func ObjectWait(t *env.Thread, object heap.Ref, timeout time.Duration) {
	checkOwner(t, object)
	status, notified := env.InObjectWait, false
	deadline := int64(thread.Forever)
	if timeout != 0 {
		status, deadline = env.InTimedObjectWait, thread.After(int64(timeout))
	}
	events, held := t.VM.Events, t.Handle(object)
	wait := event.Wait{Thread: t.Base(), Object: object, Timeout: timeout}
	if events.MonitorWaiting.HasSubscribers() || events.MonitorWaited.HasSubscribers() {
		wait.Since = thread.Now()
		t.Notifier.Store(nil)
		events.MonitorWaiting.Publish(wait)
	}
	if !t.Interrupted() {
		t.Idle(status, func() { notified = t.Wait(object, deadline, t.Interrupted, t.WhileBlocked) })
	}
	if wait.Since != 0 {
		wait.Object, wait.TimedOut = held.Ref(), !notified && !t.Interrupted()
		wait.Owner = t.Notifier.Load()
		events.MonitorWaited.Publish(wait)
	}
	EndWait(t, held, notified)
}

// EndWait ends an Object.wait, once the thread has its monitor back.
func EndWait(t *env.Thread, object env.Handle, notified bool) {
	env.Announce(t, object, event.MonitorStep{Kind: event.Waited, TimedOut: !notified && !t.Interrupted()})
	if !notified {
		CheckInterrupt(t, "")
	}
}

// ObjectNotify is Object.notify or notifyAll.
func ObjectNotify(t *env.Thread, object heap.Ref, all bool) {
	checkOwner(t, object)
	t.Notify(object, all)
}
