package g1

import (
	"sync"
	"time"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/trace"
	"govm/gc/work"
)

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
	stage   stage
	cause   gc.Cause
	started uint64
	// cleaned tells a finished cycle from an abandoned one.
	cleaned, closing bool
	event            gc.Cycle
	phase            gc.Phase

	marker *trace.Marker
	// inSnapshot finds the slots that concern the marker, and tracked those that concern remembered sets.
	inSnapshot, tracked *trace.Finder
	// spans are the root regions that are still to be scanned, or later the spans to rebuild from. The last one
	// shrinks from its start, which the object at first covers.
	spans []heap.Span
	first heap.Addr

	// The operations are made once, since that allocates.
	remark, cleanup func()
	wake            chan struct{}
	running         sync.WaitGroup

	endLock  sync.Mutex
	hasEnded sync.Cond
	ended    uint64
}

func (g *collector) startBackground() {
	c := &g.cycle
	c.marker = trace.NewMarker(g.Host, g.gangs[1], g.full.Marker.Bitmap)
	c.inSnapshot, c.tracked = trace.NewFinder(c.marker.Zones), trace.NewFinder(g.evacuator.Zones)
	c.spans, c.wake, c.hasEnded.L = make([]heap.Span, 0, g.regions.Addressable()), make(chan struct{}, 1), &c.endLock
	c.remark, c.cleanup = g.pauseOf(marking, gc.PauseRemark, g.remark), g.pauseOf(rebuilding, gc.PauseCleanup, g.cleanup)
	g.gate.Wanted = c.marker.Interrupt()
	c.running.Go(g.background)
}

func (g *collector) stopBackground() {
	c := &g.cycle
	g.gate.Shut()
	if c.closing = true; c.stage != idle {
		c.stage = ending
	}
	g.gate.Open()
	c.signal()
	c.running.Wait()
	c.marker.Close()
	c.inSnapshot.Close()
	c.tracked.Close()
}

func (c *cycle) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// await waits until so many cycles have ended.
func (c *cycle) await(cycles uint64) {
	c.endLock.Lock()
	defer c.endLock.Unlock()
	for c.ended < cycles {
		c.hasEnded.Wait()
	}
}

// Tune changes the manageable flags.
func (g *collector) Tune(flags gc.Manageable) {
	g.Base.Tune(flags)
	g.cycle.signal()
}

// background runs each cycle that a pause starts, and starts one itself after G1PeriodicGCInterval without a collection.
func (g *collector) background() {
	c, timer := &g.cycle, time.NewTimer(time.Hour)
	defer timer.Stop()
	for {
		g.gate.Enter()
		if c.stage != idle {
			g.runCycle()
		}
		closing, quiet := c.closing, time.Since(g.lastCollection)
		g.gate.Leave()
		switch interval := time.Duration(g.Manageable().G1PeriodicGCInterval) * time.Millisecond; {
		case closing:
			return
		case interval <= 0:
			<-c.wake
		case quiet >= interval:
			g.requestCycle(nil, gc.G1PeriodicCollection)
		default:
			timer.Reset(interval - quiet)
			select {
			case <-c.wake:
			case <-timer.C:
			}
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
	if c.event.Aborted = !c.cleaned; c.cleaned && g.regions.Excess() {
		g.runPhase(ending, gc.PhaseCleanup, g.regions.Trim)
	}
	g.EndCycle(&c.event)
	c.stage = idle
	g.watch()
	c.endLock.Lock()
	defer c.endLock.Unlock()
	c.ended++
	c.hasEnded.Broadcast()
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
		g.gate.Leave()
		g.Host.StopTheWorld(nil, operation)
		g.gate.Enter()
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

// nextWindow cuts a piece off the spans, and returns the slots that the finder lists there.
func (c *cycle) nextWindow(finder *trace.Finder) (slots []work.Task) {
	const size = 32 << 10
	rest := &c.spans[len(c.spans)-1]
	if c.first == 0 {
		c.first = rest.Start
	}
	window := heap.Span{Start: rest.Start, End: min(rest.Start+size, rest.End)}
	slots, c.first = finder.Slots(c.first, window)
	if rest.Start = window.End; rest.Start == rest.End {
		c.spans, c.first = c.spans[:len(c.spans)-1], 0
	}
	return slots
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
	c.stage, c.spans, c.first = ending, c.spans[:0], 0
}
