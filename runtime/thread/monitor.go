package thread

import (
	"runtime"
	"sync/atomic"

	"govm/gc/heap"
)

func tryLock(object heap.Ref) bool {
	mark := atomic.LoadUint64(object.Mark())
	return mark&heap.MarkLocked == 0 && atomic.CompareAndSwapUint64(object.Mark(), mark, mark|heap.MarkLocked)
}

// SpinFor locks an object that t does not hold, if that takes only a moment. It makes no entry in the lock stack.
func (t *Thread) SpinFor(object heap.Ref) bool {
	if tryLock(object) {
		return true
	}
	// Each look takes the cache line from the owner, so the looks get rarer.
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
}

// Relock takes back the monitor that a wait gave up, whose entries are still in the lock stack.
func (t *Thread) Relock(object heap.Ref, blocked func(wait func())) {
	t.Awaited = object
	t.acquire(blocked)
	t.Awaited = 0
}

func (t *Thread) queueForLock() {
	for !tryLock(t.Awaited) {
		if t.Enqueue(&t.Waiter) {
			t.Await(Forever, t.chosen.Load)
		}
	}
}

// Enqueue puts w in line for the lock that it awaits, unless that is free.
func (t *Thread) Enqueue(w *Waiter) (queued bool) {
	t.withQueues(w.Awaited, func(q *queues) {
		mark := atomic.LoadUint64(w.Awaited.Mark())
		if queued = mark&heap.MarkLocked != 0 && atomic.CompareAndSwapUint64(w.Awaited.Mark(), mark, mark|heap.MarkContended); queued {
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
			if wasWaiting = w.list == &q.waiting; w.list != nil {
				w.list.remove(w)
			}
		})
	}
	return wasWaiting
}

// release unlocks the object and wakes the first thread in line, which competes for it again.
func (t *Thread) release(object heap.Ref) {
	mark := atomic.LoadUint64(object.Mark())
	if mark&heap.MarkContended == 0 && atomic.CompareAndSwapUint64(object.Mark(), mark, mark&^heap.MarkLocked) {
		return
	}
	var heir *Waiter
	t.withQueues(object, func(q *queues) {
		if heir = q.entering.first; heir != nil {
			q.entering.remove(heir)
			heir.chosen.Store(true)
		}
		if q.entering.first == nil {
			atomic.AndUint64(object.Mark(), ^uint64(heap.MarkContended))
		}
		atomic.AndUint64(object.Mark(), ^uint64(heap.MarkLocked))
	})
	if heir != nil {
		heir.OnChosen(t)
	}
}

// Wait is Object.wait on a monitor that t holds. It ends early once cancelled returns true, and reports whether
// t was notified. While it lasts, Awaited is set and the object's entries stay in the lock stack.
func (t *Thread) Wait(object heap.Ref, deadline int64, cancelled func() bool, blocked func(wait func())) (notified bool) {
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
			notified.OnNotify()
			atomic.OrUint64(object.Mark(), heap.MarkContended)
		}
	})
}
