package z

import (
	"time"

	"govm/gc"
	"govm/gc/policy"
)

// shrinker decides how much memory goes back to the system: what has not been needed for a whole ZUncommitDelay, and
// at once what a major cycle finds to be far more than the program needs.
type shrinker struct {
	// shrunk is when the heap last finished shrinking.
	shrunk time.Time
	// prompt says that memory need not wait for the delay.
	prompt   bool
	idleness policy.Idle
	// looking marks a major cycle that the idle policy wants, and heldBefore is the heap's memory at its start.
	looking    bool
	heldBefore uintptr
	// busy is the heap when the program last counted as busy.
	busy policy.Observation
	// lastEden is how much was allocated between the last two young collections, the later of which began at edenFrom.
	lastEden, edenFrom uintptr
}

func (h *Heap) initShrinker() {
	config := &h.Config
	h.shrunk = time.Now()
	h.prompt = config.ZUncommit && !config.UncommitDelayGiven && !config.AlwaysPreTouch
	if h.prompt && config.ZProactive && !config.ZCollectionIntervalOnly {
		h.idleness.Delay = time.Duration(config.IdleCollectionDelay) * time.Millisecond
		h.idleness.Least = config.MinHeapSize
	}
}

// idleCycleDue reports whether a major cycle should look for memory to give back. The caller holds the lock.
func (h *Heap) idleCycleDue(now policy.Observation) bool {
	const busyBytes = 8 << 20 // a program that takes the whole delay to allocate so much is quiet
	if now.Allocated >= h.busy.Allocated+busyBytes {
		h.busy = now
	}
	sinceCycle := min(time.Since(h.major.Start.Add(h.major.Duration)), now.Time)
	h.heldBefore = h.memory.held()
	h.looking = h.idleness.Due(h.heldBefore, now.Time-h.busy.Time, sinceCycle)
	return h.looking
}

// planShrinking follows a major cycle. A busy program keeps room for as much again as it uses, and for its Eden.
func (h *Heap) planShrinking(cause gc.Cause) {
	const leastRoom = 16 << 20
	if !h.prompt {
		return
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	used, room := h.memory.used.Load(), uintptr(leastRoom)
	quiet := h.looking && time.Since(h.started)-h.busy.Time >= h.idleness.Delay
	if !quiet && !cause.IsExplicit() {
		room += max(used, 2*h.lastEden)
	}
	held := h.memory.held()
	if used+room < held {
		h.memory.peak, h.shrunk = used+room, time.Time{}
	}
	if h.looking {
		h.idleness.Note(h.major.Duration, h.heldBefore, min(held, max(used+room, h.memory.least)))
	}
}

// shrink gives back a step of what has not been needed, and reports whether there is more.
func (h *Heap) shrink() bool {
	if !h.Config.ZUncommit || time.Since(h.shrunk).Seconds() < max(float64(h.Config.ZUncommitDelay), tick.Seconds()) {
		return false
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	finished := h.memory.shrink()
	if finished {
		h.shrunk = time.Now()
	}
	return !finished
}
