package cms

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/generational"
	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/serial"
	"govm/gc/space"
)

// collector is ParNew's heap with free lists in its old generation, and a background thread that refills them.
type collector struct {
	generational.Heap
	rules *serial.Policy
	old   space.FreeList
	// gate guards all that follows, but for the atomics.
	gate       base.Background
	initiation policy.Initiation
	// sweeps counts the full collections since the last one that compacted.
	sweeps int
	// edenStaysFull is set while Eden holds mostly what such a collection had to leave there.
	edenStaysFull bool
	// edenLimit bounds what a young collection may have to copy. It is zero if the user chose the sizes.
	edenLimit uintptr
	// pretenured counts the bytes that started old since the background thread was last told, by pretenuredMuch.
	pretenured     atomic.Uintptr
	pretenuredMuch atomic.Bool

	cycle
	marking
}

// New returns the concurrent mark-sweep collector.
func New(config *gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	c := &collector{initiation: policy.Initiation{
		Percent: config.CMSInitiatingOccupancyFraction, PercentOnly: config.UseCMSInitiatingOccupancyOnly,
	}}
	c.rules = serial.NewPolicy(&c.Heap, config)
	options := generational.Options{
		Policy: c, Sweeper: c, YoungWorkers: config.ParallelGCThreads, FullWorkers: 1,
		SurvivorParts: config.SurvivorRatio + 2,
	}
	if err := c.Init(config, host, events, options); err != nil {
		return nil, err
	}
	c.old.Tail = space.Growing{Bump: &c.Old, Step: max(config.MinHeapDeltaBytes, config.SpaceAlignment())}
	if c.Verifier != nil {
		c.Verifier.AwaitsSweep = c.old.AwaitsSweep
	}
	if !config.YoungGiven() && config.MinHeapSize < config.InitialHeapSize {
		c.edenLimit = policy.EdenLimit(0, 0, c.YoungWorkers)
		c.Eden.Resize(min(c.Eden.Capacity(), c.edenLimit))
	}
	c.initMarking()
	c.startBackground()
	return c, nil
}

// Close ends the collector's threads and unmaps the heap.
func (c *collector) Close() error {
	c.stopBackground()
	c.closeMarking()
	c.old.Close()
	return c.Heap.Close()
}

// Walk skips the dead objects that await the sweep, whose slots may name holes. The world must be stopped.
func (c *collector) Walk(visit func(heap.Ref)) {
	c.gate.WhileShut(func() {
		c.Heap.Walk(func(r heap.Ref) {
			if !c.old.AwaitsSweep(r) {
				visit(r)
			}
		})
	})
}

// Collect runs a full collection, or waits for a cycle where one will do.
func (c *collector) Collect(m *heap.Mutator, cause gc.Cause) {
	cycleSuffices := cause == gc.MetadataThreshold && c.unloads() || cause == gc.CodeCacheThreshold
	switch {
	case m.IsCritical():
	case cycleSuffices || cause.IsExplicit() && c.Config.ExplicitGCInvokesConcurrent:
		c.requestCycle(m, cause)
	default:
		c.Heap.Collect(m, cause)
	}
}

func (c *collector) unloads() bool {
	return c.Config.ClassUnloading && c.Config.CMSClassUnloadingEnabled
}

// Serve keeps the background thread out of the pause, and starts the cycles that threads ask for.
func (c *collector) Serve(r *base.Request) {
	c.gate.Shut()
	defer c.gate.Open()
	switch {
	case r.Whole || r.Size != 0 || r.Cause == gc.Stress || r.Cause == gc.AfterCriticalSection:
		c.Heap.Serve(r)
	case c.stage == idle:
		// A cycle takes all young objects for live, so it could free none of the classes and referents among them.
		c.Tenuring.Threshold = 0
		c.CollectYoung(r.Cause)
		c.initialMark(r.Cause)
	}
}

// Place is Serial's rule.
func (c *collector) Place(size uintptr) generational.Placement { return c.rules.Place(size) }

// Holes returns how much below the old generation's top is free.
func (c *collector) Holes() uintptr { return c.old.Holes() }

// TakeObject places an object that starts old. Enough of those can call for a cycle before any young collection does.
func (c *collector) TakeObject(size uintptr) heap.Addr {
	const noticeable = 1 << 20
	at := c.old.TakeObject(size)
	if at != 0 && c.pretenured.Add(size) >= noticeable {
		c.pretenured.Store(0)
		c.pretenuredMuch.Store(true)
		c.gate.Signal()
	}
	return at
}

// Reclaim sweeps until the old generation can take size bytes without growing, or nothing is left to sweep.
func (c *collector) Reclaim(size uintptr) {
	for c.old.Listed()+c.Old.Capacity()-c.Old.Used() < size && c.old.Sweep() {
	}
}

// BeforeYoung saves what a marking needs of the cards and the classes, and says where promoted objects go.
func (c *collector) BeforeYoung() (old space.Allocator, fillsHoles bool) {
	// Filling holes makes the scan of cards a step of its own, which a few leftovers of buffers do not repay.
	const worthwhile = 1 << 20
	if c.stage == marks {
		c.foldCards(true)
		c.noteYoungClasses()
	}
	c.Old.NoteWrites()
	if holes := c.old.Listed(); holes >= worthwhile || holes != 0 && c.Old.Capacity()-c.Old.Used() < c.YoungUsed() {
		return &c.old, true
	}
	return space.AboveTop{FreeList: &c.old}, false
}

// AfterYoung sets the dynamic age and the young sizes. An old generation that had to grow is left to a cycle.
func (c *collector) AfterYoung(p *gc.Pause) bool {
	if c.edenLimit != 0 && p.Cause == gc.AllocationFailure {
		c.edenLimit = policy.EdenLimit(p.Before.Eden.Capacity, p.Promoted+c.From().Used(), c.YoungWorkers)
	}
	c.resizeYoung()
	c.rules.AfterYoung(p)
	c.edenStaysFull = false
	if c.stage == marks {
		c.markPromoted()
		c.youngPauses++
		c.gate.Signal()
	}
	return false
}

// YoungEnded starts a cycle that is due, while Eden is empty and the world still stopped.
func (c *collector) YoungEnded() { c.startIfDue() }

// BeforeFull abandons any cycle, and decides between compacting and sweeping.
func (c *collector) BeforeFull(p *gc.Pause) (compact bool) {
	allocationFailed := p.Cause == gc.AllocationFailure
	if c.stage == marks || c.stage == sweeps {
		p.ConcurrentModeFailure, p.ConcurrentModeInterrupted = allocationFailed, !allocationFailed
	}
	c.abandon()
	// Whatever the flags say, compaction comes before an OutOfMemoryError, and before a sweep for each allocation.
	compactionIsDue := p.Cause.IsExplicit() || c.sweeps >= c.Config.CMSFullGCsBeforeCompaction
	compact = p.ClearedSoft || c.edenStaysFull && allocationFailed ||
		c.Config.UseCMSCompactAtFullCollection && compactionIsDue
	c.sweeps++
	if compact {
		c.sweeps = 0
		c.old.Reset()
	}
	return compact
}

// SweepAll frees the unmarked old objects, in a full collection.
func (c *collector) SweepAll(marks *space.Bitmap) {
	for c.old.BeginSweep(marks); c.old.Sweep(); {
	}
}

// AfterFull resizes as Serial does.
func (c *collector) AfterFull(*gc.Pause) error {
	c.edenStaysFull = c.sweeps != 0 && c.Eden.Used() > c.Eden.Capacity()/2
	c.rules.ResizeOld()
	c.resizeYoung()
	return nil
}

func (c *collector) resizeYoung() {
	eden, survivor := c.rules.YoungSizes()
	if c.edenLimit != 0 {
		eden = min(eden, c.edenLimit)
	}
	c.ResizeYoung(eden, survivor)
}
