package z

import (
	"slices"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/heap"
)

// waiter is a thread that waits for memory or for a cycle.
type waiter struct {
	cause gc.Cause
	size  uintptr
	// wantsMajor is set in a stalled thread once the young generation has been collected for it.
	wantsMajor bool
	// majors counts the major cycles that began since the thread stalled.
	majors int
	// granted is the memory of a large object.
	granted extent
	err     error
	done    chan struct{}
	wait    func()
	stall   gc.Stall
}

// lastChance is the number of the major cycle, since a thread stalled, that clears all soft references and compacts
// all that it can. If that does not help, the allocation fails.
const lastChance = 2

// waiters are the threads that wait for the collector, in order of arrival.
type waiters struct {
	stalled, requests, idle []*waiter
	// retrying counts the threads that were told to try the current page again and have not yet. No marking starts
	// meanwhile, as it would take that page from them.
	retrying atomic.Int32
}

// enqueue adds the caller to a queue. It holds the lock.
func (ws *waiters) enqueue(queue *[]*waiter, cause gc.Cause, size uintptr) *waiter {
	w := reuse(&ws.idle)
	if w.done == nil {
		w.done = make(chan struct{}, 1)
		w.wait = func() { <-w.done }
	}
	*w = waiter{cause: cause, size: size, done: w.done, wait: w.wait}
	*queue = append(*queue, w)
	return w
}

func (w *waiter) release() { w.done <- struct{}{} }

func (h *Heap) recycleWaiter(w *waiter) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.idle = append(h.idle, w)
}

// awaitMemory returns the memory for a large object. For a small one it returns once the current page has had space,
// and the caller counts as retrying. It may reach a safepoint.
func (h *Heap) awaitMemory(m *heap.Mutator, size uintptr) (extent, error) {
	h.lock.Lock()
	w := h.enqueue(&h.stalled, gc.AllocationStall, size)
	h.grant()
	h.lock.Unlock()
	defer h.recycleWaiter(w)
	select {
	case <-w.done:
	default:
		start := time.Now()
		h.gate.Signal()
		h.Host.Blocked(m, w.wait)
		if h.Events.Stalled.HasSubscribers() {
			w.stall = gc.Stall{Thread: h.Host.ThreadName(m), Duration: time.Since(start)}
			h.Events.Stalled.Publish(&w.stall)
		}
	}
	return w.granted, w.err
}

// grant serves stalled threads for as long as there is memory for the first. The caller holds the lock.
func (h *Heap) grant() {
	for len(h.stalled) != 0 && h.provide(h.stalled[0]) {
		h.releaseFirst()
	}
}

func (h *Heap) releaseFirst() {
	h.stalled[0].release()
	h.stalled = slices.Delete(h.stalled, 0, 1)
}

func (h *Heap) provide(w *waiter) bool {
	if w.size > h.smallLimit {
		size := heap.AlignUp(w.size, granule)
		w.granted = h.memory.take(size, size, true)
		if w.granted.Start == 0 {
			return false
		}
		h.noteAllocation(w.granted.Size())
		return true
	}
	if h.current.Load().available() < w.size && !h.renewCurrent(w.size) {
		return false
	}
	h.retrying.Add(1)
	return true
}

// failStalls ends the wait of the threads that have had their last chance. It follows a major cycle.
func (h *Heap) failStalls() {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.memory.sliding = false
	h.grant()
	for len(h.stalled) != 0 && h.stalled[0].majors >= lastChance {
		h.stalled[0].err = gc.ErrHeapSpace
		h.releaseFirst()
		h.grant()
	}
}
