package env

import (
	"govm/gc/heap"
)

// Lock enters an object's monitor on behalf of the top frame.
func (t *Thread) Lock(object heap.Ref) { t.Enter(object, t.FP, t.WhileBlocked) }

// Synchronized runs f with an object's monitor held.
func (t *Thread) Synchronized(object Handle, f func()) {
	t.Lock(object.Ref())
	defer func() { t.Exit(object.Ref()) }()
	f()
}

func (t *Thread) blockOnMonitor(wait func()) { t.Idle(Blocked, wait) }

// notified is called by the thread that moves t from a wait set to the queue for the lock.
func (t *Thread) notified() {
	*ThreadStatus.At(t.Holder) = Blocked
	t.Blocks.begin(t.VM)
}
