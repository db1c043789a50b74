package z

import (
	"slices"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/policy"
)

// tick is how often the rules that depend on time alone are looked at. The others are at each new page.
const tick = 100 * time.Millisecond

// driver is the thread that decides when to collect, runs the cycles, and shrinks the heap between them.
type driver struct {
	// gate keeps walks of the heap out of a cycle, but for just before its pauses and handshakes.
	gate      base.Background
	handshake func()
	pacer     policy.Pacer
	started   time.Time
	// minor and major are the events of the cycles.
	minor, major gc.Cycle
	// inMinors is the time that all minor cycles have taken.
	inMinors time.Duration
	// served are the threads that asked for the cycles in progress.
	served []*waiter
	shrinker
}

func (h *Heap) startDriver() {
	h.handshake = h.Host.Handshake
	h.pacer.ZConfig = h.Config.ZConfig
	h.started = time.Now()
	h.minor.Part, h.major.Part = gc.PartMinor, gc.PartOld
	h.initShrinker()
	h.gate.Start(new(atomic.Bool), h.drive)
}

// Collect waits for a whole major cycle.
func (h *Heap) Collect(m *heap.Mutator, cause gc.Cause) {
	if !m.IsCritical() {
		h.request(m, cause, true)
	}
}

// request waits for a cycle. The stress mode waits only for its start, so that the program runs beside it.
func (h *Heap) request(m *heap.Mutator, cause gc.Cause, major bool) {
	h.lock.Lock()
	w := h.enqueue(&h.requests, cause, 0)
	w.wantsMajor = major
	h.lock.Unlock()
	h.gate.Signal()
	h.Host.Blocked(m, w.wait)
	h.recycleWaiter(w)
}

func (h *Heap) drive() {
	for h.gate.Rest(tick); !h.gate.Stopping; h.gate.Rest(tick) {
		now := h.observe()
		if cause, urgency := h.nextMajor(now); cause != "" {
			h.collectMajor(cause, urgency)
		} else if cause := h.nextMinor(h.pacer.MinorDue(now)); cause != "" {
			h.collectMinor(cause)
		} else if !h.shrink() {
			continue
		}
		h.gate.Signal()
	}
}

// interleaveMinor runs a minor cycle inside a major one, if one is due. Unless a thread waits for it, the major cycle
// first gets a third of the time.
func (h *Heap) interleaveMinor() {
	cause := h.pacer.MinorDue(h.observe())
	if last := &h.minor; time.Since(last.Start) < last.Duration*3/2 || h.gate.Stopping {
		cause = ""
	}
	cause = h.nextMinor(cause)
	if cause != "" {
		h.collectMinor(cause)
	}
}

func (h *Heap) collectMinor(cause gc.Cause) {
	h.BeginCycle(&h.minor, cause)
	h.collectYoung(&h.minor, gc.PartMinor, 0)
	h.EndCycle(&h.minor)
	h.inMinors += h.minor.Duration
}

func (h *Heap) collectYoung(cycle *gc.Cycle, part gc.Part, urgency int) {
	began := h.observe()
	h.young.collect(cycle, part, urgency)
	h.pacer.CollectedYoung(began, h.observe())
	h.lastEden, h.edenFrom = began.Allocated-h.edenFrom, began.Allocated
}

func (h *Heap) collectMajor(cause gc.Cause, urgency int) {
	began := h.observe()
	h.BeginCycle(&h.major, cause)
	h.collectYoung(&h.major, gc.PartYoung, urgency)
	h.old.collect(&h.major, gc.PartOld, urgency)
	h.EndCycle(&h.major)
	h.pacer.CollectedMajor(began, h.observe())
	h.planShrinking(cause)
	h.failStalls()
	h.releaseServed(func(*waiter) bool { return true })
}

func (h *Heap) observe() policy.Observation {
	return policy.Observation{
		Time: time.Since(h.started), Allocated: h.allocated.Load(), Used: h.memory.used.Load(), Old: h.oldSize.Load(),
		Limit: min(h.Manageable().SoftMaxHeapSize, h.Config.MaxHeapSize),
	}
}

// nextMajor returns the cause of a major cycle that is due, if any, and how many will then have begun since the first
// stalled thread stalled.
func (h *Heap) nextMajor(now policy.Observation) (cause gc.Cause, urgency int) {
	cause = h.pacer.MajorDue(now)
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.idleCycleDue(now) && cause == "" {
		cause = gc.Proactive
	}
	if len(h.stalled) != 0 && h.stalled[0].wantsMajor {
		cause = gc.AllocationStall
	}
	cause = h.takeRequests(cause, true)
	if cause == "" {
		return "", 0
	}
	for _, w := range h.stalled {
		w.majors++
		w.wantsMajor = true
		urgency = max(urgency, w.majors)
	}
	return cause, urgency
}

// nextMinor returns the cause of a minor cycle that a thread waits for, or else the given one.
func (h *Heap) nextMinor(cause gc.Cause) gc.Cause {
	h.lock.Lock()
	defer h.lock.Unlock()
	for _, w := range h.stalled {
		if !w.wantsMajor {
			cause, w.wantsMajor = gc.AllocationStall, true
		}
	}
	return h.takeRequests(cause, false)
}

// takeRequests returns the cause of the first request for that kind of cycle, or else the given one. The cycle serves
// all requests like it. The caller holds the lock.
func (h *Heap) takeRequests(cause gc.Cause, major bool) gc.Cause {
	first := slices.IndexFunc(h.requests, func(w *waiter) bool { return w.wantsMajor == major })
	if first < 0 {
		return cause
	}
	cause = h.requests[first].cause
	h.requests = slices.DeleteFunc(h.requests, func(w *waiter) bool {
		alike := w.cause == cause && w.wantsMajor == major
		if alike {
			h.served = append(h.served, w)
		}
		return alike
	})
	return cause
}

func (d *driver) releaseStressed() {
	d.releaseServed(func(w *waiter) bool { return w.cause == gc.Stress })
}

func (d *driver) releaseServed(which func(*waiter) bool) {
	d.served = slices.DeleteFunc(d.served, func(w *waiter) bool {
		released := which(w)
		if released {
			w.release()
		}
		return released
	})
}
