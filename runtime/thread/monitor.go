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
type monitorTable [256]bucket

type bucket struct {
	mu     sync.Mutex
	queues *queues
}

// queues holds the threads that want one object's monitor and those in its wait set.
type queues struct {
	entering, waiting list
	next              *queues
}

// waiter is a thread's part in monitors.
type waiter struct {
	// Awaited is the object that the thread is locking or waiting on. It is a root.
	Awaited heap.Ref
	// OnNotify is called by the thread that moves this one from a wait set to the queue for the lock.
	OnNotify       func()
	previous, next *Thread
	list           *list
	chosen         atomic.Bool
	hashes         uint64
}

type list struct{ first, last *Thread }

func (l *list) add(t *Thread) {
	if t.list, t.previous, t.next = l, l.last, nil; l.last == nil {
		l.first = t
	} else {
		l.last.next = t
	}
	l.last = t
}

func (l *list) remove(t *Thread) {
	if t.previous == nil {
		l.first = t.next
	} else {
		t.previous.next = t.next
	}
	if t.next == nil {
		l.last = t.previous
	} else {
		t.next.previous = t.previous
	}
	t.list, t.previous, t.next = nil, nil, nil
}

func (q *queues) anyThread() *Thread {
	if q.entering.first != nil {
		return q.entering.first
	}
	return q.waiting.first
}

// withQueues runs f on the object's queues, under their lock.
func (t *Thread) withQueues(object heap.Ref, f func(q *queues)) {
	b := &t.world.monitors[uint8(t.IdentityHash(object))]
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

// acquire locks t.Awaited.
func (t *Thread) acquire(blocked func(wait func())) {
	if tryLock(t.Awaited) {
		return
	}
	// Each look takes the cache line from the owner, so the looks get rarer.
	for pause := 16; pause < spinLimit && runtime.NumCPU() > 1; pause *= 2 {
		for range pause {
			t.chosen.Load()
		}
		if tryLock(t.Awaited) {
			return
		}
	}
	blocked(t.queueForLock)
}

func (t *Thread) queueForLock() {
	for !tryLock(t.Awaited) {
		queued := false
		t.withQueues(t.Awaited, func(q *queues) {
			mark := atomic.LoadUint64(t.Awaited.Mark())
			if queued = mark&heap.MarkLocked != 0 && atomic.CompareAndSwapUint64(t.Awaited.Mark(), mark, mark|heap.MarkContended); queued {
				t.chosen.Store(false)
				q.entering.add(t)
			}
		})
		if queued {
			t.Await(Forever, t.chosen.Load)
		}
	}
}

// release unlocks the object and wakes the first thread in line, which competes for it again.
func (t *Thread) release(object heap.Ref) {
	mark := atomic.LoadUint64(object.Mark())
	if mark&heap.MarkContended == 0 && atomic.CompareAndSwapUint64(object.Mark(), mark, mark&^heap.MarkLocked) {
		return
	}
	var heir *Thread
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
		heir.Wake()
	}
}

// Wait is Object.wait on a monitor that t holds. It ends early once cancelled returns true, and reports whether
// t was notified. While it lasts, Awaited is set and the object's entries stay in the lock stack.
func (t *Thread) Wait(object heap.Ref, deadline int64, cancelled func() bool, blocked func(wait func())) (notified bool) {
	t.Awaited = object
	t.chosen.Store(false)
	t.withQueues(object, func(q *queues) { q.waiting.add(t) })
	t.release(object)
	notified = true
	if t.Await(deadline, func() bool { return t.chosen.Load() || cancelled() }); !t.chosen.Load() {
		t.withQueues(t.Awaited, func(q *queues) {
			if notified = t.list != &q.waiting; !notified {
				q.waiting.remove(t)
			}
		})
		if notified {
			t.Await(Forever, t.chosen.Load)
		}
	}
	t.acquire(blocked)
	t.Awaited = 0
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
