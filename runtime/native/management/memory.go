package management

import (
	"slices"
	"sync"
	"time"

	"govm/gc"
	"govm/runtime/env"
)

const (
	undefined = -1
	maxPools  = 6
)

// usage is a java.lang.management.MemoryUsage.
type usage struct{ initial, used, committed, max int64 }

// sizes is what all pools are read from.
type sizes struct {
	heap *gc.Usage
	meta gc.MetaspaceUsage
}

// memory models the pools and their managers, and follows the collector's events. Pauses allocate nothing for it
// unless a program listens to them.
type memory struct {
	start    time.Time
	kind     gc.Kind
	whole    pool
	pools    []*pool
	managers []*manager
	// young counts young pauses, and Z's pauses; old counts full pauses, and the cycles of CMS and Z.
	young, old *manager
	// minorPauses and minorCycles count for Z's minor cycles. They are young and old unless it shows its generations.
	minorPauses, minorCycles *manager
	// concurrent, if there is one, counts the pauses of G1's cycles.
	concurrent *manager

	// mu guards what changes, here and in pools and managers. Nothing reaches a safepoint while it holds it.
	mu sync.Mutex
	// inspected is when a collection of the whole heap last ended.
	inspected time.Time
	// cyclePauses is the time that the pauses of CMS's present cycle have taken.
	cyclePauses time.Duration
	workers     int
	notifier
}

type pool struct {
	name   string
	isHeap bool
	// watchable marks a pool that supports a usage threshold. Young spaces do not: they are meant to fill up.
	watchable bool
	// read returns the pool's sizes. A MaxCapacity of 0 is no limit.
	read    func(s sizes) gc.Space
	initial int64

	bean                          env.Handle
	peak, collected               usage
	usageSensor, collectionSensor sensor
}

type manager struct {
	name string
	// action is what a notification says of a collection. It is empty for a manager that is not a collector.
	action string
	pools  []*pool

	bean      env.Handle
	time      time.Duration
	last      collection
	notifying bool
}

// collection is a com.sun.management.GcInfo. Its id counts from 1.
type collection struct {
	id            int64
	cause         gc.Cause
	start, end    time.Time
	workers       int
	before, after [maxPools]usage
}

// AddHeap makes the pools of a new heap, whose resolved configuration and first sizes are given.
// The metaspace's limit is 0 if it has none.
func (m *memory) AddHeap(config *gc.Config, first gc.Usage, metaspaceLimit uintptr) {
	names := config.Describe()
	youngSpace := func(s gc.Space) gc.Space {
		if config.Collector == gc.G1 { // any region may become young
			s.MaxCapacity = 0
		}
		return s
	}
	heap := []*pool{
		{name: names.EdenPool, isHeap: true, read: func(s sizes) gc.Space { return youngSpace(s.heap.Eden) }},
		{name: names.SurvivorPool, isHeap: true, read: func(s sizes) gc.Space {
			return youngSpace(s.heap.Survivors[s.heap.From])
		}},
		{name: names.OldPool, isHeap: true, watchable: true, read: func(s sizes) gc.Space { return s.heap.Old }},
	}
	metadata := []*pool{
		{name: "Metaspace", watchable: true, read: func(s sizes) gc.Space {
			return gc.Space{Used: s.meta.Used, Capacity: s.meta.Committed, MaxCapacity: metaspaceLimit}
		}},
		{name: "Compressed Class Space", watchable: true, read: func(s sizes) gc.Space {
			return gc.Space{Used: s.meta.ClassUsed, Capacity: s.meta.ClassCommitted, MaxCapacity: s.meta.ClassReserved}
		}},
	}
	m.young = &manager{name: names.Young.Bean, action: "end of minor GC", pools: heap[:2]}
	m.old = &manager{name: names.Old.Bean, action: "end of major GC", pools: heap}
	m.kind = config.Collector
	switch m.kind {
	case gc.G1:
		m.young.pools = heap
	case gc.Z:
		heap = slices.DeleteFunc(heap, func(p *pool) bool { return p.name == "" })
		m.young.action, m.young.pools = "end of GC pause", heap
		m.old.action, m.old.pools = "end of GC cycle", heap
		m.minorPauses, m.minorCycles = m.young, m.old
	default:
	}
	m.whole = pool{initial: int64(config.InitialHeapSize), read: func(s sizes) gc.Space { return s.heap.Heap }}
	m.pools = slices.Concat(metadata, heap)
	m.managers = []*manager{{name: "Metaspace Manager", pools: metadata}, m.young, m.old}
	if m.kind == gc.Z && config.ZGenerational {
		m.splitZ(&names)
	}
	for _, p := range heap {
		p.initial = int64(p.read(sizes{heap: &first}).Capacity)
		p.collected = usage{initial: p.initial, max: p.usage(sizes{heap: &first}).max}
	}
}

// splitZ gives minor and major cycles two collectors each.
func (m *memory) splitZ(names *gc.Description) {
	m.minorPauses, m.minorCycles = new(*m.young), new(*m.old)
	m.minorPauses.name, m.minorCycles.name = names.Young.Bean+" Pauses", names.Young.Bean+" Cycles"
	m.young.name, m.old.name = names.Old.Bean+" Pauses", names.Old.Bean+" Cycles"
	m.managers = append(m.managers[:1], m.minorCycles, m.minorPauses, m.old, m.young)
}

// CountCyclePauses gives G1 the third collector that it has since JDK 21. It follows AddHeap.
func (m *memory) CountCyclePauses() {
	if m.kind == gc.G1 {
		m.concurrent = &manager{name: "G1 Concurrent GC", action: "end of concurrent GC pause", pools: m.old.pools[2:]}
		m.managers = slices.Insert(m.managers, len(m.managers)-1, m.concurrent)
	}
}

// AddCodeCache makes the pool of a compiler's code cache. It follows AddHeap. Pauses call read too.
func (m *memory) AddCodeCache(read func() (used, size int)) {
	cache := &pool{name: "CodeCache", watchable: true, read: func(sizes) gc.Space {
		used, size := read()
		return gc.Space{Used: uintptr(used), MaxCapacity: uintptr(size)}
	}}
	m.pools = slices.Insert(m.pools, 0, cache)
	m.managers = slices.Insert(m.managers, 0, &manager{name: "CodeCacheManager", pools: []*pool{cache}})
}

// usage orders the sizes as MemoryUsage demands: they are read one by one while the heap changes.
func (p *pool) usage(s sizes) usage {
	space := p.read(s)
	u := usage{p.initial, int64(space.Used), int64(max(space.Used, space.Capacity)), undefined}
	if space.MaxCapacity != 0 {
		u.max = max(u.committed, int64(space.MaxCapacity))
	}
	return u
}

// observe reads every pool, raises the peaks and checks the usage thresholds. The caller holds mu.
func (m *memory) observe(s sizes) (all [maxPools]usage) {
	for i, p := range m.pools {
		u := p.usage(s)
		all[i] = u
		p.peak = usage{u.initial, max(u.used, p.peak.used), max(u.committed, p.peak.committed), u.max}
		if p.peak.max != undefined {
			p.peak.max = max(p.peak.max, p.peak.committed)
		}
		if p.usageSensor.exceededBy(u) != p.usageSensor.on {
			m.updateSensor(&p.usageSensor, u)
		}
	}
	return all
}

// Subscribe makes the beans follow a collector.
func (m *memory) Subscribe(events *gc.Events) {
	events.PauseStarted.Subscribe(m.pauseStarted)
	events.PauseEnded.Subscribe(m.pauseEnded)
	events.CycleStarted.Subscribe(m.cycleStarted)
	events.CycleEnded.Subscribe(m.cycleEnded)
}

// pauseEnded credits the pause to its collector.
func (m *memory) pauseEnded(p *gc.Pause) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.workers = max(1, p.Workers)
	c := m.describe(p.Cause, &p.Span, &p.Change)
	switch {
	case m.kind == gc.Z: // its pauses free nothing, so only its cycles report usage
		c.before, c.after = [maxPools]usage{}, [maxPools]usage{}
		collector := m.young
		if p.Part == gc.PartMinor {
			collector = m.minorPauses
		}
		m.credit(collector, &c, p.Duration, nil)
	case p.Kind == gc.PauseFull:
		m.credit(m.old, &c, p.Duration, m.old.pools)
		m.inspected = c.end
	case p.Young == gc.YoungMixed:
		m.credit(m.young, &c, p.Duration, m.young.pools)
	case p.Kind == gc.PauseYoung:
		m.credit(m.young, &c, p.Duration, m.young.pools[:2])
	case m.concurrent != nil:
		m.credit(m.concurrent, &c, p.Duration, m.concurrent.pools)
	default:
		m.cyclePauses += p.Duration
	}
}

// cycleEnded credits a cycle as HotSpot does: Z's in full, CMS's with the time of its pauses, and G1's not at all.
func (m *memory) cycleEnded(cycle *gc.Cycle) {
	m.mu.Lock()
	defer m.mu.Unlock()
	paused := m.cyclePauses
	m.cyclePauses = 0
	if cycle.Aborted {
		return
	}
	c := m.describe(cycle.Cause, &cycle.Span, &cycle.Change)
	if cycle.Part == gc.PartMinor {
		young := m.minorCycles.pools[:len(m.minorCycles.pools)-1] // the last pool's garbage is not reclaimed
		m.credit(m.minorCycles, &c, cycle.Duration, young)
		return
	}
	m.inspected = c.end
	switch m.kind {
	case gc.Z:
		m.credit(m.old, &c, cycle.Duration, m.old.pools)
	case gc.CMS:
		m.credit(m.old, &c, paused, m.old.pools[2:])
	default:
	}
}

// cycleStarted notes the sizes while they are current.
func (m *memory) cycleStarted(cycle *gc.Cycle) { m.started(&cycle.Change) }

// pauseStarted notes the sizes while they are current.
func (m *memory) pauseStarted(p *gc.Pause) { m.started(&p.Change) }

func (m *memory) started(change *gc.Change) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.observe(sizes{&change.Before, change.MetaspaceBefore})
}

func (m *memory) describe(cause gc.Cause, span *gc.Span, change *gc.Change) collection {
	c := collection{
		cause: cause, start: span.Start, end: span.Start.Add(span.Duration), workers: m.workers,
		after: m.observe(sizes{&change.After, change.MetaspaceAfter}),
	}
	for i, p := range m.pools {
		c.before[i] = p.usage(sizes{&change.Before, change.MetaspaceBefore})
	}
	return c
}

// credit counts a collection, which has reclaimed what it could in the given pools.
func (m *memory) credit(collector *manager, c *collection, took time.Duration, reclaimed []*pool) {
	c.id = collector.last.id + 1
	collector.last, collector.time = *c, collector.time+took
	for i, p := range m.pools {
		if !slices.Contains(reclaimed, p) {
			continue
		}
		p.collected = c.after[i]
		if p.collectionSensor.on || p.collectionSensor.exceededBy(p.collected) {
			m.updateSensor(&p.collectionSensor, p.collected)
		}
	}
	if collector.notifying {
		m.announce(collector)
	}
}

func (m *memory) sinceInspection(*env.Thread) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Since(m.inspected).Milliseconds()
}
