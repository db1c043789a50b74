package g1

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/space"
)

// nursery is Eden as threads see it.
type nursery struct {
	space.Supply
	// target is Eden's size in regions, and copied how many bytes the next evacuation is likely to copy.
	target atomic.Int32
	copied atomic.Uintptr
}

// Capacity returns how much can be allocated between two pauses.
func (n *nursery) Capacity() uintptr { return n.Bytes(int(n.target.Load())) }

// edenOpened gets ready for the next pause as Eden fills. During its second half the regions that the pause will
// fill are backed, and during its last eighth cards are refined.
func (g *collector) edenOpened(r *space.Region) {
	g.evacuator.Zones.Set(r.Range, space.Remembered|space.Young)
	opened, target := g.regions.Count(space.Eden), int(g.eden.target.Load())
	if g.regions.Bytes(opened) > space.Unpaged && 2*opened > target {
		g.regions.Prepare(g.eden.copied.Load() * uintptr(2*opened-target) / uintptr(target))
	}
	if opened >= target-target/8 && g.refinement.needed.Load() {
		g.refinement.due.Store(true)
		g.gate.Signal()
	}
}

// pauseFirst reports whether a humongous allocation makes a cycle due, or would grow a heap in which an Eden's
// worth of such objects may have died.
func (g *collector) pauseFirst(size uintptr) bool {
	regions := &g.regions
	return g.watching.Load() && g.overThreshold(size) ||
		regions.Used()+regions.Number(size) > regions.Capacity() && g.freshHumongous() >= int(g.eden.target.Load())
}

// Allocate returns size zeroed bytes. It may collect.
func (g *collector) Allocate(m *heap.Mutator, size uintptr) (heap.Addr, error) {
	g.Stress(m)
	for {
		request, at := base.Request{Cause: gc.G1EvacuationPause, Size: size, Seen: g.Pauses()}, heap.Addr(0)
		if g.regions.IsHumongous(size) {
			request.Cause = gc.G1HumongousAllocation
			if !g.pauseFirst(size) {
				at = g.regions.TakeRun(size)
			}
		} else {
			at = g.AllocateIn(&g.eden, m, size)
			if at != 0 {
				return at, nil
			}
		}
		if at == 0 && m.IsCritical() {
			g.NoteOverdraft(m)
			if g.regions.IsHumongous(size) {
				at = g.regions.TakeRun(size)
			} else if g.eden.Extend() {
				continue
			}
		}
		if at == 0 {
			var err error
			if at, err = g.Submit(m, request); err != nil {
				return 0, err
			}
		}
		if at != 0 {
			g.initialize(heap.Span{Start: at, End: at + heap.Addr(size)})
			base.ThreadOf(m).Count(size)
			return at, nil
		}
	}
}

// initialize readies an object's memory outside the pause that may have found it.
func (g *collector) initialize(object heap.Span) {
	g.regions.Zero(object)
	if g.regions.IsHumongous(object.Size()) {
		g.gate.Launch() // the heap may now be worth shrinking
		g.evacuator.Zones.Set(g.regions.Of(object.Start).Range, space.Remembered)
		clear(object.Cards())
		heap.RecordStart(object.Start, object.End)
	}
}

// Collect runs a full collection, or a cycle if that suits the cause. Only a cycle that the program asked for is
// waited for.
func (g *collector) Collect(m *heap.Mutator, cause gc.Cause) {
	switch {
	case m.IsCritical():
	case cause == gc.MetadataThreshold || cause == gc.CodeCacheThreshold:
		g.requestCycle(m, cause)
	case cause.IsExplicit() && g.Config.ExplicitGCInvokesConcurrent:
		for started := false; !started; { // a cycle in progress has too old a snapshot
			started = g.requestCycle(m, cause)
			g.Host.Blocked(m, g.cycle.await)
		}
	default:
		g.Base.Collect(m, cause)
	}
}

// requestCycle starts a cycle unless one is in progress. It reaches a safepoint.
func (g *collector) requestCycle(m *heap.Mutator, cause gc.Cause) (started bool) {
	g.Host.StopTheWorld(m, func() {
		g.gate.Shut()
		defer g.gate.Open()
		started = g.cycle.stage == idle
		if started {
			g.collectYoung(cause, gc.YoungConcurrentStart, 0)
		}
	})
	return started
}

// Serve collects for a request. An allocation is made before the world restarts, so no other thread takes its memory.
func (g *collector) Serve(r *base.Request) {
	g.gate.Shut()
	defer g.gate.Open()
	switch {
	case r.Whole:
		g.collectFull(r.Cause, r.Cause == gc.MetadataLastDitch)
	case r.Cause == gc.Stress && g.next == gc.YoungNormal && g.cycle.stage == idle: // which keeps marking busy too
		g.collectYoung(r.Cause, gc.YoungConcurrentStart, 0)
	case r.Size == 0:
		g.collectYoung(r.Cause, g.next, 0)
	case r.Seen == g.Pauses():
		r.At, r.Err = g.collectFor(r.Cause, r.Size)
	}
}

// collectFor collects ever harder until an object fits.
func (g *collector) collectFor(cause gc.Cause, size uintptr) (heap.Addr, error) {
	pending := uintptr(0)
	if g.regions.IsHumongous(size) {
		pending = size
	}
	// A cycle that one allocation makes due starts now, unless this pause may free enough without it.
	mayStartCycle := g.next == gc.YoungNormal && g.cycle.stage == idle
	if mayStartCycle && pending != 0 && g.overThreshold(pending) && !g.mayReclaimHumongous() {
		g.next = gc.YoungConcurrentStart
	}
	if pending == 0 && g.promotesInPlace() {
		g.promoteInPlace(cause)
	} else {
		g.collectYoung(cause, g.next, pending)
	}
	for _, clearSoft := range [...]bool{false, true} {
		if at := g.take(size); at != 0 {
			return at, nil
		}
		g.collectFull(gc.G1CompactionPause, clearSoft)
	}
	if at := g.take(size); at != 0 {
		return at, nil
	}
	return 0, gc.ErrHeapSpace
}

func (g *collector) take(size uintptr) heap.Addr {
	if g.regions.IsHumongous(size) {
		return g.regions.TakeRun(size)
	}
	return g.eden.Take(size, size).Start
}
