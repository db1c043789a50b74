package env

import (
	"govm/gc/heap"
	"govm/runtime/event"
	"govm/runtime/thread"
)

// Lock enters an object's monitor on behalf of the top frame.
func (t *Thread) Lock(object heap.Ref) {
	AnnounceIfBlocked(t, func(blocked func(wait func())) { t.Enter(object, t.FP, blocked) })
}

// AnnounceIfBlocked has enter take a monitor, and publishes the MonitorSteps if that has to wait.
func AnnounceIfBlocked(t *Thread, enter func(blocked func(wait func()))) {
	if !t.VM.Events.MonitorStep.HasSubscribers() {
		enter(t.WhileBlocked)
		return
	}
	var contended Handle
	enter(func(wait func()) {
		if contended.IsNull() && !t.Suspended.Load() {
			contended = t.Handle(t.Awaited)
			t.Awaited = 0 // a subscriber may take other monitors
			Announce(t, contended, event.MonitorStep{Kind: event.Contending})
			t.Awaited = contended.Ref()
		}
		t.WhileBlocked(wait)
	})
	if !contended.IsNull() {
		Announce(t, contended, event.MonitorStep{Kind: event.Entered})
	}
}

// Announce publishes a step of t's on the object's monitor. It may reach a safepoint.
func Announce(t *Thread, object Handle, step event.MonitorStep) {
	step.Thread, step.Object = t.Base(), object.Slot
	t.VM.Events.MonitorStep.Publish(step)
}

// Synchronized runs f with an object's monitor held.
func (t *Thread) Synchronized(object Handle, f func()) {
	t.Lock(object.Ref())
	defer func() { t.Exit(object.Ref()) }()
	f()
}

func (t *Thread) blockOnMonitor(wait func()) {
	t.contention.Begin(t, t.Awaited)
	t.Idle(Blocked, wait)
	t.contention.End(t, t.Awaited)
}

// chosenBy is called by the thread that has given up the monitor which t waits for.
func (t *Thread) chosenBy(owner *thread.Thread) {
	t.contention.Released(owner)
	t.Wake()
}

// notified is called by the thread that moves t from a wait set to the queue for the lock.
func (t *Thread) notified(by *thread.Thread) {
	if t.VM.Events.MonitorWaited.HasSubscribers() {
		t.Notifier.Store(new(CurrentIdentity(ThreadOf(&by.Mutator))))
	}
	*ThreadStatus.At(t.Holder) = Blocked
	t.Blocks.begin(t.VM)
}
