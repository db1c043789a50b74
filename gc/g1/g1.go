package g1

import (
	"sync/atomic"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

// collector is G1. Allocating threads use the regions, Eden and the atomic fields. All else is behind the gate.
type collector struct {
	base.Base
	regions       space.Regions
	eden          nursery
	survivor, old space.Supply
	notes         []note
	gate          base.Background

	gangs     [2]*work.Gang
	evacuator *trace.Evacuator
	full      trace.MarkCompact
	indexer   indexer

	sizing
	cycle      cycle
	candidates candidates
	// next is the kind of the next young pause, unless that starts a cycle on request.
	next       gc.YoungKind
	tenuring   gc.Tenuring
	refinement refinement
	// watching is set while a humongous allocation should check whether a cycle is due.
	watching atomic.Bool
	// examined is how many humongous regions the last pause left.
	examined atomic.Int32

	// These are lists that pauses reuse.
	collected []*space.Region
	carded    []heap.Span
	areas     []trace.Area
}

// note is what the collector knows of a region beyond its role. It is zero for a free one.
type note struct {
	// snapshotEnd is the end of the objects that the bitmap judges, or zero.
	snapshotEnd heap.Addr
	// live is the size of the live objects, once scrubbed is set.
	live     uintptr
	scrubbed bool
	// rank is a candidate's place in the order of evacuation, from 1.
	rank uint16
	// contents and referrers describe a humongous object. The latter counts the slots that the last pause met.
	contents  contents
	referrers int32
	// retained is set during a pause for a collected region in which a live object stayed.
	retained bool
}

// New returns the G1 collector.
func New(config *gc.Config, host gc.Host, events *gc.Events) (gc.Collector, error) {
	g := &collector{next: gc.YoungNormal}
	barriers := heap.Barriers{Cards: true, Snapshot: true}
	if err := g.Init(g, config, host, events, space.RegionAddresses(config), barriers); err != nil {
		return nil, err
	}
	heap.Phase.Slow = g
	g.regions.Init(&g.Config, g.Pager)
	count := g.regions.Addressable()
	g.notes = heap.Table[note](uintptr(count))
	g.collected = make([]*space.Region, 0, count)
	g.carded = make([]heap.Span, 0, count)
	g.areas = make([]trace.Area, 0, count)
	g.eden.Supply = space.Supply{Regions: &g.regions, Role: space.Eden, Opened: g.edenOpened}
	g.survivor = space.Supply{Regions: &g.regions, Role: space.Survivor, Opened: func(r *space.Region) {
		g.evacuator.Zones.Set(r.Range, space.Remembered|space.Young)
	}}
	g.old = space.Supply{Regions: &g.regions, Role: space.Old, Opened: func(r *space.Region) { clear(r.Range.Cards()) }}
	g.gangs = [...]*work.Gang{work.NewGang(config.ParallelGCThreads), work.NewGang(max(config.ConcGCThreads, 1))}
	g.evacuator, g.full = trace.NewEvacuator(host, g.gangs[0]), trace.NewMarkCompact(host, g.gangs[0])
	g.candidates.init(count)
	g.tenuring = gc.Tenuring{Threshold: config.MaxTenuringThreshold, MaxThreshold: config.MaxTenuringThreshold}
	g.watching.Store(true)
	g.initSizing()
	if v := g.Verifier; v != nil {
		v.NeedsCard = g.needsCard
		v.Indexed = func(span heap.Span) bool { return span.Start >= heap.Start && !isYoung(g.regions.Of(span.Start)) }
	}
	g.startBackground()
	return g, nil
}

// Close ends the collector's threads and unmaps the heap.
func (g *collector) Close() error {
	g.stopBackground()
	for _, gang := range g.gangs {
		gang.Close()
	}
	g.evacuator.Close()
	g.full.Close()
	g.candidates.entries.Free()
	return g.Base.Close()
}

func isYoung(r *space.Region) bool { return r.Role() == space.Eden || r.Role() == space.Survivor }

// each yields the regions that are in use, but for those that continue a humongous object.
func (g *collector) each(yield func(*space.Region, *note) bool) {
	all := g.regions.All()
	for i := range all {
		if role := all[i].Role(); role != space.Free && role != space.Continued && !yield(&all[i], &g.notes[i]) {
			return
		}
	}
}

// extent returns a region's range, or all of a humongous object.
func extent(r *space.Region) heap.Span {
	return heap.Span{Start: r.Range.Start, End: max(r.Range.End, r.Contents().End)}
}

// release frees a region, or all those of a humongous object. The world must be stopped.
func (g *collector) release(r *space.Region) {
	span := extent(r)
	if g.notes[r.Index].snapshotEnd != 0 {
		g.cycle.marker.Zones.Set(span, 0)
		g.cycle.marker.Bitmap.Clear(span)
	}
	if r == g.old.Current() {
		g.old.Restart(nil, 0)
	}
	g.evacuator.Zones.Set(r.Range, 0)
	g.notes[r.Index] = note{}
	for at := span.Start; at < span.End; at += heap.Addr(g.regions.Size) {
		g.regions.Assign(g.regions.Of(at), space.Free)
	}
}

// Spans visits the objects of each region.
func (g *collector) Spans(visit func(heap.Span)) {
	for r := range g.each {
		visit(r.Contents())
	}
}

// Walk visits every object, but none whose class or whose neighbours a cycle has already dropped.
func (g *collector) Walk(visit func(heap.Ref)) {
	g.gate.WhileShut(func() {
		for r := range g.each {
			if g.cycle.stage == rebuilding {
				g.scrub(r)
			}
		}
		g.Base.Walk(visit)
	})
}

// Usage reports the current sizes. The end of a region that nothing more will be put in counts as used.
func (g *collector) Usage() gc.Usage {
	regions, most := &g.regions, g.Config.MaxHeapSize
	filled := func(s *space.Supply) gc.Space {
		size := regions.Bytes(regions.Count(s.Role))
		return gc.Space{Used: size - min(s.Available(), size), Capacity: size, MaxCapacity: most}
	}
	eden := filled(&g.eden.Supply)
	survivor := filled(&g.survivor)
	old := filled(&g.old)
	humongous := regions.Bytes(regions.Count(space.Humongous, space.Continued))
	capacity := regions.Bytes(regions.Capacity())
	old.Used, old.Capacity = old.Used+humongous, old.Capacity+humongous
	// Free regions count as Eden as far as that may grow, and then as old.
	free := capacity - min(eden.Capacity+survivor.Capacity+old.Capacity, capacity)
	unopened := min(free, max(g.eden.Capacity(), eden.Capacity)-eden.Capacity)
	eden.Capacity, old.Capacity = eden.Capacity+unopened, old.Capacity+free-unopened
	return gc.Usage{
		Heap: gc.Space{
			Used: eden.Used + survivor.Used + old.Used, Capacity: capacity, MaxCapacity: most, Start: heap.Start,
		},
		Eden: eden, Old: old, Survivors: [2]gc.Space{1: survivor}, From: 1, Humongous: humongous,
	}
}

// needsCard is the verifier's question whether a slot on a clean card is lost to the next evacuation.
func (g *collector) needsCard(slot heap.Addr, target heap.Ref) bool {
	to := g.regions.Of(target.Addr())
	if isYoung(g.regions.Of(slot)) {
		return false
	}
	n := &g.notes[to.Index]
	return isYoung(to) || n.contents == reclaimable || to.Role() == space.Humongous && n.contents == unexamined ||
		n.rank != 0 && g.cycle.stage == idle && to != g.regions.Of(slot) && !g.candidates.covers(slot, n.rank)
}
