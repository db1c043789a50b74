package recorder

import (
	"sync"
	"time"

	"govm/gc"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

func collectionTypes() (types []schema.ID) {
	for id := schema.GarbageCollection; id <= schema.GCCPUTime; id++ {
		types = append(types, id)
	}
	return types
}

// collectorNames are HotSpot's for a young collection or Z's minor cycle, a full one, and a concurrent cycle.
type collectorNames struct{ young, full, cycle string }

func namesOf(config *gc.Config) collectorNames {
	switch config.Collector {
	case gc.ParNew:
		return collectorNames{young: "ParNew", full: "SerialOld"}
	case gc.CMS:
		return collectorNames{"ParNew", "SerialOld", "ConcurrentMarkSweep"}
	case gc.Parallel:
		return collectorNames{young: "ParallelScavenge", full: "ParallelOld"}
	case gc.G1:
		return collectorNames{"G1New", "G1Full", "G1Old"}
	case gc.Z:
		if config.ZGenerational {
			return collectorNames{young: "ZGC Minor", cycle: "ZGC Major"}
		}
		return collectorNames{"Z", "Z", "Z"}
	default:
		return collectorNames{young: "DefNew", full: "SerialOld"}
	}
}

// collections records pauses and cycles.
type collections struct {
	*Recorder
	names collectorNames
	// cycles has the pauses of those that began during the recording, by their ids.
	cyclesMu sync.Mutex
	cycles   map[int]*pauses
}

type pauses struct{ sum, longest time.Duration }

func (r *Recorder) followCollector() cancels {
	c := &collections{Recorder: r, names: namesOf(r.daemon.Heap), cycles: make(map[int]*pauses)}
	events := &r.vm.Events.GC
	return cancels{
		events.PauseEnded.Subscribe(c.pauseEnded), events.PhaseEnded.Subscribe(c.phaseEnded),
		events.CycleStarted.Subscribe(c.cycleStarted), events.CycleEnded.Subscribe(c.cycleEnded),
	}
}

func over(span gc.Span) occasion {
	start := thread.Now() - int64(time.Since(span.Start))
	return occasion{start: start, duration: int64(span.Duration), work: collectorWork}
}

func (o occasion) end() occasion { return occasion{start: o.start + o.duration, work: o.work} }

func (c *collections) pauseEnded(p *gc.Pause) {
	o, name := over(p.Span), "GC Pause"
	whole := collection{p.ID, c.names.full, p.Cause, pauses{p.Duration, p.Duration}, &p.Change, p.References}
	switch p.Kind {
	case gc.PauseYoung:
		whole.name = c.names.young
		c.collected(o, whole)
		c.young(o, p)
	case gc.PauseFull:
		c.collected(o, whole)
		c.emit(schema.OldGarbageCollection, o, func(e *chunk.Record) { e.Int(p.ID) })
	default:
		name = "Pause " + string(p.Kind)
		c.addToCycle(p)
	}
	c.emit(schema.GCPhasePause, o, func(e *chunk.Record) { e.Int(p.ID).Text(name) })
	c.emit(schema.GCCPUTime, o.end(), func(e *chunk.Record) {
		e.Int(p.ID).Long(int64(p.User)).Long(int64(p.System)).Long(int64(p.Duration))
	})
}

func (c *collections) young(o occasion, p *gc.Pause) {
	c.emit(schema.YoungGarbageCollection, o, func(e *chunk.Record) { e.Int(p.ID).Int(p.Tenuring.Threshold) })
	if p.Young != "" {
		c.emit(schema.G1GarbageCollection, o, func(e *chunk.Record) {
			e.Int(p.ID).Ref(c.constants.text(schema.G1YCType, string(p.Young)))
		})
	}
	for age, size := range p.Tenuring.Ages {
		if size > 0 {
			c.emit(schema.TenuringDistribution, o.end(), func(e *chunk.Record) { e.Int(p.ID).Int(age).Size(size) })
		}
	}
}

func (c *collections) phaseEnded(p *gc.Phase) {
	c.emit(schema.GCPhaseConcurrent, over(p.Span), func(e *chunk.Record) {
		e.Int(p.ID).Text("Concurrent " + string(p.Kind))
	})
}

func (c *collections) cycleStarted(cycle *gc.Cycle) {
	c.cyclesMu.Lock()
	defer c.cyclesMu.Unlock()
	c.cycles[cycle.ID] = &pauses{}
}

func (c *collections) addToCycle(p *gc.Pause) {
	c.cyclesMu.Lock()
	defer c.cyclesMu.Unlock()
	if so := c.cycles[p.ID]; so != nil {
		so.sum, so.longest = so.sum+p.Duration, max(so.longest, p.Duration)
	}
}

func (c *collections) cycleEnded(cycle *gc.Cycle) {
	c.cyclesMu.Lock()
	paused := c.cycles[cycle.ID]
	delete(c.cycles, cycle.ID)
	c.cyclesMu.Unlock()
	if paused == nil {
		return
	}
	o := over(cycle.Span)
	whole := collection{cycle.ID, c.names.cycle, cycle.Cause, *paused, &cycle.Change, cycle.References}
	if cycle.Part == gc.PartMinor {
		whole.name = c.names.young
	} else {
		c.emit(schema.OldGarbageCollection, o, func(e *chunk.Record) { e.Int(cycle.ID) })
	}
	c.collected(o, whole)
}

// collection is a pause that stands alone, or a cycle.
type collection struct {
	id         int
	name       string
	cause      gc.Cause
	pauses     pauses
	change     *gc.Change
	references gc.ReferenceCounts
}

func (c *collections) collected(o occasion, whole collection) {
	k := &c.constants
	c.emit(schema.GarbageCollection, o, func(e *chunk.Record) {
		e.Int(whole.id).Ref(k.text(schema.GCName, whole.name)).Ref(k.text(schema.GCCause, string(whole.cause)))
		e.Long(int64(whole.pauses.sum)).Long(int64(whole.pauses.longest))
	})
	c.summarize(o, whole.id, "Before GC", whole.change.Before.Heap, whole.change.MetaspaceBefore)
	c.summarize(o.end(), whole.id, "After GC", whole.change.After.Heap, whole.change.MetaspaceAfter)
	count := func(strength string, cleared int) {
		c.emit(schema.GCReferenceStatistics, o.end(), func(e *chunk.Record) {
			e.Int(whole.id).Ref(k.text(schema.ReferenceType, strength+" reference")).Int(cleared)
		})
	}
	count("Soft", whole.references.Soft)
	count("Weak", whole.references.Weak)
	count("Final", whole.references.Final)
	count("Phantom", whole.references.Phantom)
}

func (c *collections) summarize(o occasion, id int, when string, heap gc.Space, m gc.MetaspaceUsage) {
	c.emit(schema.GCHeapSummary, o, func(e *chunk.Record) {
		start, reserved := uintptr(heap.Start), c.daemon.Heap.MaxHeapSize
		e.Int(id).Ref(c.constants.text(schema.GCWhen, when))
		e.Size(start).Size(start + heap.Capacity).Size(heap.Capacity).Size(start + reserved).Size(reserved)
		e.Size(heap.Used)
	})
	c.emit(schema.MetaspaceSummary, o, func(e *chunk.Record) {
		e.Int(id).Ref(c.constants.text(schema.GCWhen, when))
		e.Size(m.Committed).Size(m.Used).Size(m.Reserved)
		e.Size(m.Committed - m.ClassCommitted).Size(m.Used - m.ClassUsed).Size(m.Reserved - m.ClassReserved)
		e.Size(m.ClassCommitted).Size(m.ClassUsed).Size(m.ClassReserved)
	})
}
