// Package generational is the heap that Serial, ParNew, Parallel and CMS share: Eden, two survivor spaces and a
// contiguous old generation, with a card table. It copies the young generation and compacts the whole; a Policy
// decides the rest.
//
// Each space has addresses of its own for its largest size, so it can be resized whatever the others hold.
//
// Invariants between pauses: every old slot that names a young object is on a dirty card; the start of every old
// object is recorded; and the to-space is empty, unless the heap is so full that only full collections run.
package generational

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

// Policy is what sets one generational collector apart. But for Place, its methods run in pauses.
type Policy interface {
	// Place says where an object that does not fit its thread's buffer should go.
	Place(size uintptr) Placement
	// AfterYoung sets Heap.Tenuring, resizes, and reports whether a full collection should follow.
	AfterYoung(p *gc.Pause) (full bool)
	// AfterFull resizes. An error makes the allocation that caused the collection clear soft references, and
	// fails it after that.
	AfterFull(p *gc.Pause) error
}

// Sweeper is a collector that frees old objects where they lie, and so has holes to allocate in. It serves the
// threads' requests itself, around Heap.Serve. Holes, TakeObject and Reclaim are for running threads too.
type Sweeper interface {
	base.Plan
	// Holes returns how much below the old generation's top is free.
	Holes() uintptr
	// TakeObject returns memory in the old generation, grown if need be, and records its start; or it returns zero.
	TakeObject(size uintptr) heap.Addr
	// Reclaim frees dead objects until there is space for size bytes, if it can. No collection is in progress.
	Reclaim(size uintptr)
	// BeforeYoung begins a young pause, and returns where to promote. YoungEnded follows one that no full pause does.
	BeforeYoung() (old space.Allocator, fillsHoles bool)
	YoungEnded()
	// BeforeFull begins a full pause. Unless that is to compact the old generation, SweepAll follows its marking.
	BeforeFull(p *gc.Pause) (compact bool)
	SweepAll(marks *space.Bitmap)
}

// Placement is where a new object goes.
type Placement uint8

// The placements.
const (
	// InEden collects when Eden is full.
	InEden Placement = iota
	// InOld collects before it lets the old generation grow.
	InOld
	// InEdenOrOld lets the old generation grow rather than collect.
	InEdenOrOld
)

// Options are the fixed choices of a collector.
type Options struct {
	Policy Policy
	// Sweeper is nil where only compaction frees old objects.
	Sweeper                   Sweeper
	YoungWorkers, FullWorkers int
	// SurvivorParts is the young generation's size over one survivor space's, at the start.
	SurvivorParts int
	// FewestSurvivorParts, if not zero, lets the policy move the border between Eden and the survivor spaces.
	FewestSurvivorParts int
	// Escalation, if set, is the cause of a full collection that stands in for a young one.
	Escalation gc.Cause
	// YoungBeforeFull runs a young collection before a full one that the program asks for.
	YoungBeforeFull bool
}

// Heap is a generational collector.
type Heap struct {
	base.Base
	Options
	Eden, Old space.Bump
	Survivors [2]space.Bump
	Tenuring  gc.Tenuring
	Guarantee policy.Guarantee

	from       atomic.Int32
	growingOld space.Growing
	// maxCapacity is the largest heap less the survivor space that is always empty.
	maxCapacity uintptr

	// promoted is what the last young collection promoted, and live what the last full one left old.
	promoted, live uintptr

	gangs     [2]*work.Gang
	evacuator *trace.Evacuator
	full      trace.MarkCompact
	carded    [1]heap.Span
	areas     [4]trace.Area
}

// Init reserves the heap.
func (h *Heap) Init(config *gc.Config, host gc.Host, events *gc.Events, options Options) error {
	h.Options = options
	step := config.SpaceAlignment()
	eden, survivor := policy.SplitYoung(config.NewSize, options.SurvivorParts, step)
	maxEden, maxSurvivor := policy.SplitYoung(config.MaxNewSize, options.SurvivorParts, step)
	maxEden = max(maxEden, eden)
	// Free borders need more addresses than the young generation has bytes, which the largest heaps cannot spare.
	if options.FewestSurvivorParts != 0 && config.MaxHeapSize+config.MaxNewSize <= gc.HeapLimit {
		_, largest := policy.SplitYoung(config.MaxNewSize, options.FewestSurvivorParts, step)
		maxEden, maxSurvivor = config.MaxNewSize-2*step, max(maxSurvivor, largest)
	}
	h.maxCapacity = config.MaxHeapSize - maxSurvivor

	end := heap.Start
	place := func(size uintptr) heap.Span {
		span := heap.Span{Start: end, End: end + heap.Addr(size)}
		end = heap.AlignUp(span.End, heap.HugePageSize)
		return span
	}
	spans := [...]heap.Span{place(config.MaxOldSize()), place(maxEden), place(maxSurvivor), place(maxSurvivor)}
	var plan base.Plan = h
	if h.Sweeper != nil {
		plan = h.Sweeper
	}
	barriers := heap.Barriers{Cards: true}
	if err := h.Base.Init(plan, config, host, events, uintptr(end-heap.Start), barriers); err != nil {
		return err
	}
	capacities := [...]uintptr{config.OldSize(), eden, survivor, survivor}
	for i, s := range h.spaces() {
		pageFrom := uintptr(heap.PageStep)
		if s == &h.Eden {
			pageFrom = space.Unpaged
		}
		s.Init(spans[i], capacities[i], config, h.Pager, pageFrom)
	}
	h.growingOld = space.Growing{Bump: &h.Old, Step: max(config.MinHeapDeltaBytes, step)}
	h.Guarantee.TakeRisks = config.HandlePromotionFailure
	h.Tenuring = gc.Tenuring{Threshold: config.MaxTenuringThreshold, MaxThreshold: config.MaxTenuringThreshold}
	h.gangs = [...]*work.Gang{work.NewGang(options.YoungWorkers), work.NewGang(options.FullWorkers)}
	h.evacuator, h.full = trace.NewEvacuator(host, h.gangs[0]), trace.NewMarkCompact(host, h.gangs[1])
	if v := h.Verifier; v != nil {
		old := h.Old.Range
		v.NeedsCard = func(slot heap.Addr, target heap.Ref) bool {
			return old.Contains(slot) && !old.Contains(target.Addr())
		}
		v.Indexed = func(span heap.Span) bool { return span.Start == old.Start }
	}
	return nil
}

// From returns the survivor space in use.
func (h *Heap) From() *space.Bump { return &h.Survivors[h.from.Load()] }

// To returns the empty survivor space.
func (h *Heap) To() *space.Bump { return &h.Survivors[1-h.from.Load()] }

// spaces returns the spaces in the order in which a compaction fills them.
func (h *Heap) spaces() [4]*space.Bump { return [...]*space.Bump{&h.Old, &h.Eden, h.From(), h.To()} }

// Spans visits the used part of each space.
func (h *Heap) Spans(visit func(heap.Span)) {
	for _, s := range h.spaces() {
		visit(s.Objects())
	}
}

// Marks returns the bitmap of full collections, which need it clear.
func (h *Heap) Marks() *space.Bitmap { return h.full.Marker.Bitmap }

// YoungUsed returns the size of the young objects.
func (h *Heap) YoungUsed() uintptr { return h.Eden.Used() + h.From().Used() + h.To().Used() }

// OldUsage returns the old generation's sizes.
func (h *Heap) OldUsage() gc.Space {
	old := h.Old.Usage()
	if h.Sweeper != nil {
		old.Used -= min(h.Sweeper.Holes(), old.Used)
	}
	return old
}

// Usage reports the current sizes.
func (h *Heap) Usage() gc.Usage {
	u := gc.Usage{
		Eden: h.Eden.Usage(), Old: h.OldUsage(),
		Survivors: [...]gc.Space{h.Survivors[0].Usage(), h.Survivors[1].Usage()}, From: int(h.from.Load()),
	}
	young := u.Young()
	capacity := young.Capacity + u.Old.Capacity
	u.Heap = gc.Space{
		Used:        young.Used + u.Old.Used,
		Capacity:    capacity,
		MaxCapacity: max(h.maxCapacity, capacity),
		Start:       heap.Start,
	}
	return u
}

// Close ends the workers and unmaps the heap.
func (h *Heap) Close() error {
	for _, gang := range h.gangs {
		gang.Close()
	}
	h.evacuator.Close()
	h.full.Close()
	return h.Base.Close()
}

// ResizeYoung sets the capacities of the young spaces, as far as their objects and MaxNewSize allow.
func (h *Heap) ResizeYoung(eden, survivor uintptr) {
	survivor = min(survivor, heap.AlignDown((h.Config.MaxNewSize-h.Eden.Used())/2, heap.PageStep))
	h.From().Resize(survivor)
	h.To().Resize(survivor)
	h.Eden.Resize(min(eden, h.LargestEden()))
}
