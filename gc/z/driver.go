package z

import (
	"slices"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/work"
)

// tick is how often the rules that depend on time alone are looked at. The others are at each new page.
const tick = 100 * time.Millisecond

// driver is the thread that decides when to collect, runs the cycles, and shrinks the heap between them.
type driver struct {
	// gate keeps walks of the heap out of a cycle, but for just before its pauses: the thread never yields in one.
	gate            base.Background
	pacer           policy.Pacer
	started, shrunk time.Time
	// served are the threads that asked for the cycle in progress.
	served []*waiter
}

func (h *Heap) startDriver() {
	h.pacer.ZConfig = h.Config.ZConfig
	h.started = time.Now()
	h.shrunk = time.Now()
	h.gate.Start(new(atomic.Bool), h.drive)
}

// Collect waits for a whole cycle. The stress mode waits only for its start, so that the program runs beside it.
func (h *Heap) Collect(m *heap.Mutator, cause gc.Cause) {
	h.lock.Lock()
	w := h.enqueue(&h.requests, cause, 0)
	h.lock.Unlock()
	h.gate.Signal()
	h.Host.Blocked(m, w.wait)
	h.recycleWaiter(w)
}

func (h *Heap) drive() {
	for h.gate.Rest(tick); !h.gate.Stopping; h.gate.Rest(tick) {
		for wait := work.Backoff(0); h.retrying.Load() != 0 && !h.inspected(); {
			h.gate.Yield()
			wait.Pause()
		}
		if cause, urgency := h.nextCycle(); cause == "" {
			h.shrink()
		} else {
			h.collect(cause, urgency)
			h.pacer.Collected(h.observe(), h.cycle.event.Duration)
			h.failStalls()
			h.releaseServed()
			h.gate.Signal()
		}
	}
}

// inspected reports whether a cycle is wanted by someone who holds the threads, so that none can retry first.
func (h *Heap) inspected() bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.ContainsFunc(h.requests, func(w *waiter) bool { return w.cause.HoldsThreads() })
}

func (h *Heap) observe() policy.Observation {
	return policy.Observation{
		Time: time.Since(h.started), Allocated: h.allocated.Load(), Used: h.memory.used.Load(),
		Limit: min(h.Manageable().SoftMaxHeapSize, h.Config.MaxHeapSize),
	}
}

// nextCycle returns the cause of a cycle that is due, if any, and how many will then have begun since the first
// stalled thread stalled.
func (h *Heap) nextCycle() (cause gc.Cause, urgency int) {
	cause = h.pacer.Due(h.observe())
	h.lock.Lock()
	defer h.lock.Unlock()
	for _, w := range h.stalled {
		w.cycles++
		cause, urgency = w.cause, max(urgency, w.cycles)
	}
	if len(h.requests) != 0 {
		cause = h.requests[0].cause
	}
	h.requests = slices.DeleteFunc(h.requests, func(w *waiter) bool {
		if w.cause == cause {
			h.served = append(h.served, w)
		}
		return w.cause == cause
	})
	return cause, urgency
}

func (d *driver) releaseServed() {
	for _, w := range d.served {
		w.release()
	}
	d.served = d.served[:0]
}

// shrink gives the system the memory that has not been needed for a whole ZUncommitDelay.
func (h *Heap) shrink() {
	if !h.Config.ZUncommit || time.Since(h.shrunk).Seconds() < max(float64(h.Config.ZUncommitDelay), tick.Seconds()) {
		return
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.memory.shrink() {
		h.shrunk = time.Now()
	} else {
		h.gate.Signal()
	}
}
