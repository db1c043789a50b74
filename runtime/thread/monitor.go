package thread

import (
	"runtime"
	"sync/atomic"

	"govm/gc/heap"
)

// A monitor is two bits of the object's mark word. MarkLocked says that some thread holds it; the lock stacks (lock.go)
// say which, and how often. Without contention, locking and unlocking are one compare-and-swap each. A thread that
// finds the object locked spins briefly, then joins the object's entry queue (queues.go) and parks.
//
// Invariants:
//   - MarkContended is set while the entry queue has a thread. It changes only under the queues' lock, and only while
//     the object is locked, so an unlock either sees it or fails its compare-and-swap: no wake-up is lost.
//   - A lock is never handed over. The thread that is woken competes for it again, so monitors are not fair.
//   - A collection may move the object while a thread is parked. The thread reads it again from Awaited, a root.

func tryLock(object heap.Ref) bool {
	mark := atomic.LoadUint64(object.Mark())
	return mark&heap.MarkLocked == 0 && atomic.CompareAndSwapUint64(object.Mark(), mark, mark|heap.MarkLocked)
}

func tryUnlock(object heap.Ref) bool {
	mark := atomic.LoadUint64(object.Mark())
	return mark&heap.MarkContended == 0 && atomic.CompareAndSwapUint64(object.Mark(), mark, mark&^heap.MarkLocked)
}

// SpinFor locks an object that t does not hold, if that takes only a moment. It makes no entry in the lock stack.
func (t *Thread) SpinFor(object heap.Ref) bool {
	if tryLock(object) {
		return true
	}
	// Each check takes the cache line from the owner, so the checks get rarer.
	for pause := 16; pause < spinLimit && runtime.NumCPU() > 1; pause *= 2 {
		for range pause {
			t.chosen.Load()
		}
		if tryLock(object) {
			return true
		}
	}
	return false
}

// acquire locks t.Awaited.
func (t *Thread) acquire(blocked func(wait func())) {
	if !t.SpinFor(t.Awaited) {
		blocked(t.queueForLock)
	}
	if t.Suspended.Load() {
		t.release(t.Awaited)
		blocked(t.queueForLock)
	}
}

// Relock takes back the monitor that a wait gave up, whose entries are still in the lock stack.
func (t *Thread) Relock(object heap.Ref, blocked func(wait func())) {
	t.Awaited = object
	t.acquire(blocked)
	t.Awaited = 0
}

func (t *Thread) queueForLock() {
	for {
		t.AwaitResumption()
		for !tryLock(t.Awaited) {
			if t.Enqueue(&t.Waiter) {
				t.Await(Forever, t.chosen.Load)
			}
		}
		if !t.Suspended.Load() {
			return
		}
		t.release(t.Awaited) // which passes the turn on
	}
}

// Enqueue puts w in line for the lock that it awaits, unless that is free.
func (t *Thread) Enqueue(w *Waiter) (queued bool) {
	t.withQueues(w.Awaited, func(q *queues) {
		mark := atomic.LoadUint64(w.Awaited.Mark())
		isLocked := mark&heap.MarkLocked != 0
		queued = isLocked && atomic.CompareAndSwapUint64(w.Awaited.Mark(), mark, mark|heap.MarkContended)
		if queued {
			w.chosen.Store(false)
			q.entering.add(w)
		}
	})
	return queued
}

// BeginWait puts w in the wait set of the object that it awaits, and gives up t's hold on that.
func (t *Thread) BeginWait(w *Waiter) {
	w.chosen.Store(false)
	t.withQueues(w.Awaited, func(q *queues) { q.waiting.add(w) })
	t.release(w.Awaited)
}

// Withdraw takes w out of any queue, and reports whether that was the wait set. It must then try for the lock.
func (t *Thread) Withdraw(w *Waiter) (wasWaiting bool) {
	if !w.chosen.Load() {
		t.withQueues(w.Awaited, func(q *queues) {
			wasWaiting = w.list == &q.waiting
			if w.list != nil {
				w.list.remove(w)
			}
		})
	}
	return wasWaiting
}

// release unlocks the object and wakes the first thread in line, which competes for it again.
func (t *Thread) release(object heap.Ref) {
	if tryUnlock(object) {
		return
	}
	var successor *Waiter
	t.withQueues(object, func(q *queues) {
		successor = q.entering.first
		if successor != nil {
			q.entering.remove(successor)
			successor.chosen.Store(true)
		}
		if q.entering.first == nil {
			atomic.AndUint64(object.Mark(), ^uint64(heap.MarkContended))
		}
		atomic.AndUint64(object.Mark(), ^uint64(heap.MarkLocked))
	})
	if successor != nil {
		successor.OnChosen(t)
	}
}

// Wait is Object.wait on a monitor that t holds. It ends early once cancelled returns true, and reports whether
// t was notified. While it lasts, Awaited is set and the object's entries stay in the lock stack.
func (t *Thread) Wait(
	object heap.Ref, deadline int64, cancelled func() bool, blocked func(wait func()),
) (notified bool) {
	t.Awaited = object
	t.BeginWait(&t.Waiter)
	t.Await(deadline, func() bool { return t.chosen.Load() || cancelled() })
	notified = !t.Withdraw(&t.Waiter)
	t.Relock(t.Awaited, blocked)
	return notified
}

// Notify moves one thread, or all, from the wait set of a monitor that t holds to the queue for its lock.
func (t *Thread) Notify(object heap.Ref, all bool) {
	if atomic.LoadUint64(object.Mark())&heap.HashMask == 0 { // so nobody has ever queued for it
		return
	}
	t.withQueues(object, func(q *queues) {
		for more := true; more && q.waiting.first != nil; more = all {
			notified := q.waiting.first
			q.waiting.remove(notified)
			q.entering.add(notified)
			notified.OnNotify(t)
			atomic.OrUint64(object.Mark(), heap.MarkContended)
		}
	})
}
