package continuation

import (
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/slots"
	"govm/runtime/thread"
)

// virtualWaiter stands in a monitor's queue for a virtual thread that has no carrier.
type virtualWaiter struct {
	thread.Waiter
	virtual heap.Ref
	// inWait is set in Object.wait, and notified once it is known that a notification ended that.
	inWait, notified bool
	contention       env.Contention
}

// virtualWaiters are the virtual threads that wait for monitors without a carrier.
type virtualWaiters struct {
	mu  sync.Mutex
	all slots.Table[virtualWaiter]
	// chosen is the first of those that the unblocker has yet to take.
	chosen    heap.Ref
	unblocker atomic.Pointer[env.Thread]
}

var waiters virtualWaiters

// VisitWaiters visits the roots of the virtual threads that wait for monitors without a carrier, in a pause.
func VisitWaiters(visit gc.RootVisitor) {
	visit(&waiters.chosen)
	for _, w := range waiters.all.Items {
		if w != nil {
			visit(&w.Awaited)
			visit(&w.virtual)
		}
	}
}

// TakeUnblocked waits for virtual threads that may now get their monitors, and returns the first of their list.
func TakeUnblocked(t *env.Thread) (first heap.Ref) {
	waiters.unblocker.Store(t)
	t.Await(thread.Forever, func() bool {
		waiters.mu.Lock()
		defer waiters.mu.Unlock()
		first, waiters.chosen = waiters.chosen, 0
		return first != 0
	})
	return first
}

// unblock hands a virtual thread to the library's unblocker.
func unblock(t *env.Thread, virtual heap.Ref) {
	waiters.mu.Lock()
	if listed := virtualListed.At(virtual); !*listed {
		virtualNext.Set(t, virtual, waiters.chosen)
		*listed, waiters.chosen = true, virtual
	}
	waiters.mu.Unlock()
	if unblocker := waiters.unblocker.Load(); unblocker != nil {
		unblocker.Wake()
	}
}

func newWaiter(t *env.Thread, object heap.Ref) *virtualWaiter {
	w, states := &virtualWaiter{virtual: t.Current}, prepared.Load().unmounting
	w.Awaited = object
	w.OnChosen = func(by *thread.Thread) {
		w.contention.Released(by)
		unblock(env.ThreadOf(&by.Mutator), w.virtual)
	}
	w.OnNotify = func(*thread.Thread) {
		*virtualNotified.At(w.virtual) = true
		if state := stateOf(w.virtual); !state.CompareAndSwap(states.wait, states.blocked) {
			state.CompareAndSwap(states.timedWait, states.blocked)
		}
	}
	return w
}
