package gclog

import (
	"fmt"
	"time"

	"govm/gc"
)

func millis(d time.Duration) string { return fmt.Sprintf("%.3fms", d.Seconds()*1000) }

func (u *unified) started(c *gc.Config) {
	if len(u.outputs) == 0 {
		return
	}
	u.printf(tagsGC, info, "Using %s", u.names.Name)
	u.printf(tagsInit, info, "CPUs: %d available", c.CPUs)
	u.printf(tagsInit, info, "Memory: %dM", c.PhysicalMemory>>20)
	if u.kind == gc.G1 {
		u.printf(tagsInit, info, "Heap Region Size: %dM", u.region>>20)
	}
	u.printf(tagsInit, info, "Heap Min Capacity: %dM", c.MinHeapSize>>20)
	u.printf(tagsInit, info, "Heap Initial Capacity: %dM", c.InitialHeapSize>>20)
	u.printf(tagsInit, info, "Heap Max Capacity: %dM", c.MaxHeapSize>>20)
	if u.kind != gc.Serial {
		u.printf(tagsInit, info, "Parallel Workers: %d", c.ParallelGCThreads)
	}
}

// pauseTitle is like "GC(3) Pause Young (Mixed) (G1 Evacuation Pause)".
func pauseTitle(p *gc.Pause) string {
	return fmt.Sprintf("GC(%d) Pause %s", p.ID, p.Kind) + when(p.Young != "", " ("+string(p.Young)+")") +
		when(p.Kind == gc.PauseYoung || p.Kind == gc.PauseFull, " ("+string(p.Cause)+")")
}

func (u *unified) pauseStarted(p *gc.Pause) {
	if u.kind != gc.Z && u.enabled(tagsStart, info) {
		u.printf(tagsStart, info, "%s", pauseTitle(p))
	}
}

func (u *unified) pauseEnded(p *gc.Pause) {
	if u.kind == gc.Z {
		u.printf(tagsPhases, info, "%sPause %s %s", u.prefix(p.ID, p.Part), p.Kind, millis(p.Duration))
		return
	}
	id := fmt.Sprintf("GC(%d) ", p.ID)
	if u.kind != gc.Serial && p.Workers > 0 {
		u.printf(tagsTask, info, "%sUsing %d workers", id, p.Workers)
	}
	for _, step := range p.Steps {
		if p.Young != "" {
			u.printf(tagsPhases, info, "%s  %s: %.2fms", id, step.Name, step.Duration.Seconds()*1000)
		} else {
			u.printf(tagsPhases, info, "%s%s %s", id, step.Name, millis(step.Duration))
		}
	}
	switch {
	case p.PromotionFailed && u.kind == gc.G1:
		u.printf(tagsGC, info, "%sTo-space exhausted", id)
	case p.PromotionFailed:
		u.printf(tagsPromotion, info, "%sPromotion failed", id)
	case p.ConcurrentModeFailure:
		u.printf(tagsGC, info, "%sConcurrent mode failure", id)
	case p.Kind == gc.PauseYoung && u.enabled(tagsAge, debug):
		u.printLines(tagsAge, debug, id, desiredSurvivorSize(&p.Tenuring, "max threshold"))
		if t := &p.Tenuring; u.kind != gc.Parallel {
			u.printf(tagsAge, trace, "%sAge table with threshold %d (max threshold %d)",
				id, t.Threshold, t.MaxThreshold)
			u.printLines(tagsAge, trace, id, u.ageTable(t))
		}
	}
	if p.Kind == gc.PauseYoung || p.Kind == gc.PauseFull {
		u.references(p.ID, p.References)
		u.generations(id, &p.Change)
		u.metaspace(id, p.MetaspaceBefore, p.MetaspaceAfter)
	}
	u.printf(tagsGC, info, "%s %dM->%dM(%dM) %s", pauseTitle(p),
		p.Before.Heap.Used>>20, p.After.Heap.Used>>20, p.After.Heap.Capacity>>20, millis(p.Duration))
	u.cpu(p.ID, p.Span)
}

func (u *unified) references(id int, r gc.ReferenceCounts) {
	u.printf(tagsRef, debug, "GC(%d) Ref Counts: Soft: %d Weak: %d Final: %d Phantom: %d",
		id, r.Soft, r.Weak, r.Final, r.Phantom)
}

func (u *unified) cpu(id int, s gc.Span) {
	u.printf(tagsCPU, info, "GC(%d) User=%.2fs Sys=%.2fs Real=%.2fs",
		id, s.User.Seconds(), s.System.Seconds(), s.Duration.Seconds())
}

func transition(before, after gc.Space) string { return occupancy(before) + "->" + occupancy(after) }

func (u *unified) generations(id string, c *gc.Change) {
	if !u.enabled(tagsHeap, info) {
		return
	}
	b, a := &c.Before, &c.After
	fromBefore, fromAfter := b.Survivors[b.From], a.Survivors[a.From]
	if u.kind != gc.G1 {
		u.printf(tagsHeap, info, "%s%s: %s Eden: %s From: %s", id, u.names.Young.Log,
			transition(b.Young(), a.Young()), transition(b.Eden, a.Eden), transition(fromBefore, fromAfter))
		u.printf(tagsHeap, info, "%s%s: %s", id, u.names.Old.Log, transition(b.Old, a.Old))
		return
	}
	n := u.regions
	u.printf(tagsHeap, info, "%sEden regions: %d->%d(%d)", id, n(b.Eden.Used), n(a.Eden.Used), n(a.Eden.Capacity))
	u.printf(tagsHeap, info, "%sSurvivor regions: %d->%d(%d)",
		id, n(fromBefore.Used), n(fromAfter.Used), n(fromAfter.Capacity))
	u.printf(tagsHeap, info, "%sOld regions: %d->%d", id, n(b.Old.Used-b.Humongous), n(a.Old.Used-a.Humongous))
	u.printf(tagsHeap, info, "%sHumongous regions: %d->%d", id, n(b.Humongous), n(a.Humongous))
}

func (u *unified) metaspace(id string, before, after gc.MetaspaceUsage) {
	if !u.enabled(tagsMetaspace, info) {
		return
	}
	parts := func(m gc.MetaspaceUsage) [3]gc.Space {
		return [...]gc.Space{
			{Used: m.Used, Capacity: m.Committed},
			{Used: m.Used - m.ClassUsed, Capacity: m.Committed - m.ClassCommitted},
			{Used: m.ClassUsed, Capacity: m.ClassCommitted},
		}
	}
	b, a := parts(before), parts(after)
	u.printf(tagsMetaspace, info, "%sMetaspace: %s NonClass: %s Class: %s",
		id, transition(b[0], a[0]), transition(b[1], a[1]), transition(b[2], a[2]))
}

// phaseStarted writes for CMS, whose phases are its main lines, and for G1. Z logs only a phase's end.
func (u *unified) phaseStarted(p *gc.Phase) {
	if u.kind != gc.Z {
		u.printf(u.phaseTags(), info, "GC(%d) Concurrent %s", p.ID, p.Kind)
	}
}

func (u *unified) phaseEnded(p *gc.Phase) {
	kind := p.Kind
	if kind == gc.PhaseNonStrongReferences && u.config.ZGenerational {
		kind = "Process Non-Strong"
	}
	u.printf(u.phaseTags(), info, "%sConcurrent %s %s", u.prefix(p.ID, p.Part), kind, millis(p.Duration))
	if u.kind == gc.CMS {
		u.cpu(p.ID, p.Span)
	}
}

func (u *unified) phaseTags() tagSet {
	switch u.kind {
	case gc.CMS:
		return tagsGC
	case gc.G1:
		return tagsMarking
	default:
		return tagsPhases
	}
}

func (u *unified) cycleStarted(c *gc.Cycle) {
	switch u.kind {
	case gc.G1:
		u.printf(tagsGC, info, "GC(%d) Concurrent Mark Cycle", c.ID)
	case gc.Z:
		u.zCycleStarted(c)
	}
}

func (u *unified) cycleEnded(c *gc.Cycle) {
	u.references(c.ID, c.References)
	switch u.kind {
	case gc.CMS:
		u.printf(tagsHeap, info, "GC(%d) Old: %s", c.ID, change(c.Before.Old, c.After.Old))
	case gc.G1:
		if c.Aborted {
			u.printf(tagsMarking, info, "GC(%d) Concurrent Mark Abort", c.ID)
		}
		u.printf(tagsGC, info, "GC(%d) Concurrent Mark Cycle %s", c.ID, millis(c.Duration))
	case gc.Z:
		u.zCycleEnded(c)
	}
}

func (u *unified) stalled(s *gc.Stall) {
	u.printf(tagsGC, info, "Allocation Stall (%s) %s", s.Thread, millis(s.Duration))
}
