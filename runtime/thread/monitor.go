package thread

import (
	"runtime"
	"sync"
	"sync/atomic"

	"govm/gc/heap"
)

// A monitor has a side record only while threads queue for it, as in WebKit's parking lot: so there is nothing to
// deflate, and locking is fast again as soon as the contention ends. The mark word's contended bit tells the owner
// to wake a thread when it unlocks. Buckets are locked only by running threads, so references in them hold still.
type monitorTable [4096]bucket

type bucket struct {
	mu     sync.Mutex
	queues *queues
}

// queues holds the threads that want one object's monitor and those in its wait set.
type queues struct {
	entering, waiting list
	next              *queues
}

// Waiter is a thread's part in monitors. A virtual thread has one of its own while it waits without a carrier.
type Waiter struct {
	// Awaited is the object that the thread is locking or waiting on. It is a root.
	Awaited heap.Ref
	// OnNotify is called by the thread that moves this one from a wait set to the queue for the lock, and OnChosen by
	// the one that takes it from that queue.
	OnNotify       func()
	OnChosen       func(by *Thread)
	previous, next *Waiter
	list           *list
	chosen         atomic.Bool
}

type list struct{ first, last *Waiter }

func (l *list) add(w *Waiter) {
	if w.list, w.previous, w.next = l, l.last, nil; l.last == nil {
		l.first = w
	} else {
		l.last.next = w
	}
	l.last = w
}

func (l *list) remove(w *Waiter) {
	if w.previous == nil {
		l.first = w.next
	} else {
		w.previous.next = w.next
	}
	if w.next == nil {
		l.last = w.previous
	} else {
		w.next.previous = w.previous
	}
	w.list, w.previous, w.next = nil, nil, nil
}

func (q *queues) anyThread() *Waiter {
	if q.entering.first != nil {
		return q.entering.first
	}
	return q.waiting.first
}

// withQueues runs f on the object's queues, under their lock.
func (t *Thread) withQueues(object heap.Ref, f func(q *queues)) {
	b := &t.world.monitors[int(t.IdentityHash(object))%len(t.world.monitors)]
	b.mu.Lock()
	defer b.mu.Unlock()
	// Records without threads are kept for reuse, at most one in a bucket.
	var found, spare *queues
	for link := &b.queues; *link != nil && found == nil; {
		q := *link
		switch member := q.anyThread(); {
		case member == nil && spare != nil:
			*link = q.next
			continue
		case member == nil:
			spare = q
		case member.Awaited == object:
			found = q
		}
		link = &q.next
	}
	if found == nil {
		if found = spare; found == nil {
			found = &queues{next: b.queues}
			b.queues = found
		}
	}
	f(found)
}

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
