package env

import (
	"govm/gc/heap"
	"govm/runtime/thread"
)

// Lock enters an object's monitor on behalf of the top frame.
func (t *Thread) Lock(object heap.Ref) { t.Enter(object, t.FP, t.WhileBlocked) }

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
