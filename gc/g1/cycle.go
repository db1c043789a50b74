package g1

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/gc/trace"
)

// windowSize is how much heap the background thread searches between two chances for a pause.
const windowSize = 32 << 10

// stage is how far a cycle has got.
type stage uint8

const (
	idle stage = iota
	// marking lasts from the concurrent start to the remark, and rebuilding from there to the cleanup.
	marking
	rebuilding
	// ending is a cycle that has been cleaned up or abandoned, and that the background thread has yet to report.
	ending
)

// cycle is the background thread and the concurrent cycle that it runs.
type cycle struct {
	stage stage
	cause gc.Cause
	// cleaned tells a finished cycle from an abandoned one.
	cleaned bool
	// oldAtStart is the number of old regions in the snapshot.
	oldAtStart int
	event      gc.Cycle
	phase      gc.Phase

	marker *trace.Marker
	// inSnapshot finds the slots that concern the marker, and tracked those that concern remembered sets.
	inSnapshot, tracked *trace.Finder
	// spans are the root regions that are still to be scanned, or later the spans to rebuild from. In midSpan, the last
	// one has shrunk from its start, which the object at first covers.
	spans   []heap.Span
	first   heap.Addr
	midSpan bool

	// The operations are made once, since that allocates.
	remark, cleanup, await func()
}

func (g *collector) startBackground() {
	c := &g.cycle
	c.marker = trace.NewMarker(g.Host, g.gangs[1], g.full.Marker.Bitmap)
	c.inSnapshot, c.tracked = trace.NewFinder(c.marker.Zones), trace.NewFinder(g.evacuator.Zones)
	c.spans, c.await = make([]heap.Span, 0, g.regions.Addressable()), g.gate.AwaitEnd
	c.remark = g.pauseOf(marking, gc.PauseRemark, g.remark)
	c.cleanup = g.pauseOf(rebuilding, gc.PauseCleanup, g.cleanup)
	g.gate.Prepare(c.marker.Interrupt(), g.background)
	if g.Config.G1PeriodicGCInterval > 0 {
		g.gate.Launch()
	}
}

func (g *collector) stopBackground() {
	c := &g.cycle
	g.gate.Stop(func() { c.stage = ending })
	c.marker.Close()
	c.inSnapshot.Close()
	c.tracked.Close()
}

// Tune changes the manageable flags.
func (g *collector) Tune(flags gc.Manageable) {
	g.Base.Tune(flags)
	g.gate.Signal()
}

// background does all that the collector does beside the program.
func (g *collector) background() {
	for !g.gate.Stopping {
		due, again := g.periodicDue()
		switch {
		case g.cycle.stage != idle:
			g.runCycle()
		case g.refinement.due.Swap(false):
			g.refineCards()
		case g.shrunk:
			g.shrunk = false
			g.trimTo(g.regions.Capacity())
		case due:
			g.collectPeriodically()
		default:
			g.gate.Rest(again)
		}
	}
}

// runCycle takes a cycle from its snapshot to its end. It runs inside the gate.
func (g *collector) runCycle() {
	c := &g.cycle
	g.BeginCycle(&c.event, c.cause)
	g.runPhase(marking, gc.PhaseScanRootRegions, g.scanRootRegions)
	g.runPhase(marking, gc.PhaseMark, g.mark)
	g.runPause(marking, c.remark)
	rebuild := rebuilder{g: g}
	g.runPhase(rebuilding, gc.PhaseRebuild, rebuild.step)
	g.runPause(rebuilding, c.cleanup)
	c.event.Aborted = !c.cleaned
	if c.cleaned && g.regions.Excess() {
		g.runPhase(ending, gc.PhaseCleanup, g.regions.Trim)
	}
	g.EndCycle(&c.event)
	c.stage = idle
	g.watch()
	g.gate.CountEnd()
}

// runPhase takes steps until there is none left, and lets pauses in between them. One of those may abandon the cycle.
func (g *collector) runPhase(during stage, kind gc.PhaseKind, step func() (more bool)) {
	c := &g.cycle
	if c.stage != during {
		return
	}
	g.BeginPhase(&c.phase, c.event.ID, kind)
	for c.stage == during && step() {
		g.gate.Yield()
	}
	c.phase.Aborted = c.stage != during
	g.EndPhase(&c.phase)
}

func (g *collector) runPause(during stage, operation func()) {
	if g.cycle.stage == during {
		g.gate.Outside(func() { g.Host.StopTheWorld(nil, operation) })
	}
}

// pauseOf makes the operation for one of a cycle's pauses. A full pause may get in ahead of it.
func (g *collector) pauseOf(during stage, kind gc.PauseKind, body func()) func() {
	return func() {
		g.gate.Shut()
		defer g.gate.Open()
		if c := &g.cycle; c.stage == during {
			g.BeginPause(gc.Pause{ID: c.event.ID, Kind: kind, Cause: c.cause})
			body()
			g.EndPause()
		}
	}
}

// nextWindow cuts a piece off the spans, and returns it with the object that covers its start. The caller then
// sets c.first to the one that covers its end.
func (c *cycle) nextWindow() (first heap.Addr, window heap.Span) {
	rest := &c.spans[len(c.spans)-1]
	first = rest.Start
	if c.midSpan {
		first = c.first
	}
	window = heap.Span{Start: rest.Start, End: min(rest.Start+windowSize, rest.End)}
	rest.Start = window.End
	c.midSpan = window.End != rest.End
	if !c.midSpan {
		c.spans = c.spans[:len(c.spans)-1]
	}
	return first, window
}

// abandonCycle undoes what a cycle in progress has set up. The world must be stopped.
func (g *collector) abandonCycle() {
	c := &g.cycle
	if c.stage == idle || c.stage == ending {
		return
	}
	g.endMarking()
	g.TakeRemembered(func(heap.Ref) {})
	for r, n := range g.each {
		if n.snapshotEnd != 0 {
			c.marker.Bitmap.Clear(extent(r))
		}
		n.snapshotEnd, n.scrubbed = 0, false
	}
	c.stage = ending
	c.spans = c.spans[:0]
	c.midSpan = false
}
