package thread

import (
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
	OnNotify       func(by *Thread)
	OnChosen       func(by *Thread)
	previous, next *Waiter
	list           *list
	chosen         atomic.Bool
}

type list struct{ first, last *Waiter }

func (l *list) add(w *Waiter) {
	w.list = l
	w.previous, w.next = l.last, nil
	if l.last == nil {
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
	w.list = nil
	w.previous, w.next = nil, nil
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
		found = spare
		if found == nil {
			found = &queues{next: b.queues}
			b.queues = found
		}
	}
	f(found)
}
