package z

import (
	"time"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/trace"
	"govm/gc/work"
)

// generation is the state of the collection of the young or the old pages.
type generation struct {
	h     *Heap
	isOld bool
	// part and phase are the events of the collection.
	part  gc.Cycle
	phase gc.Phase
	// allocatedBefore is Heap.allocated at the start of the part.
	allocatedBefore uintptr
	// urgency is for how many major cycles, with this one, the first stalled thread has waited.
	urgency int
	// pages are those that the phase in progress works on.
	pages []*page

	pauseKind gc.PauseKind
	serve     func()

	marker *trace.Marker
	marking
	relocation
}

func (g *generation) init(h *Heap) {
	g.h, g.isOld = h, g == &h.old
	g.marker = trace.NewMarker(h.Host, h.crew.Gang, h.marks)
	g.serve = g.runPause
	g.initMarking()
	g.initRelocation()
}

func (g *generation) close() {
	g.marker.Close()
	g.roots.Free()
}

// collect does the generation's part of a cycle.
func (g *generation) collect(cycle *gc.Cycle, part gc.Part, urgency int) {
	h := g.h
	g.urgency = urgency
	g.beginPart(cycle, part)
	g.prepareMarking()
	g.pause(gc.PauseMarkStart)
	if cycle.Cause == gc.Stress {
		h.releaseStressed()
	}
	g.concurrently(gc.PhaseMark, g.markFromRoots)
	g.endMarking()
	g.concurrently(gc.PhaseMarkFree, g.roots.Reset)
	if g.isOld {
		g.processReferences()
		cycle.References = g.part.References
	}
	g.concurrently(gc.PhaseSelectRelocationSet, g.selectRelocationSet)
	g.relocate()
	g.concurrently(gc.PhaseRemap, g.remap)
	g.concurrently(gc.PhaseResetRelocationSet, g.resetRelocationSet)
	g.endPart()
}

func (g *generation) beginPart(cycle *gc.Cycle, part gc.Part) {
	g.part, g.phase.Part = gc.Cycle{ID: cycle.ID, Cause: cycle.Cause, Part: part}, part
	g.part.Before, g.allocatedBefore = g.h.Usage(), g.h.allocated.Load()
	g.part.Start = time.Now()
	g.h.Events.PartStarted.Publish(&g.part)
}

func (g *generation) endPart() {
	g.part.After, g.part.Allocated = g.h.Usage(), g.h.allocated.Load()-g.allocatedBefore
	g.part.Duration = time.Since(g.part.Start)
	g.h.Events.PartEnded.Publish(&g.part)
}

func (g *generation) concurrently(kind gc.PhaseKind, run func()) {
	h := g.h
	h.BeginPhase(&g.phase, g.part.ID, kind)
	inMinors := h.inMinors
	run()
	if h.inMinors != inMinors {
		g.phase.Active = time.Since(g.phase.Start) - (h.inMinors - inMinors)
	}
	h.EndPhase(&g.phase)
}

// giveWay stands between the steps of a long phase. There the old generation lets a minor cycle run.
func (g *generation) giveWay() {
	if g.isOld && !g.h.revivalBlocked.Load() {
		g.h.interleaveMinor()
	}
}

// inSteps shares out a task, and gives way after every few pages.
func (g *generation) inSteps(pages []*page, task pageTask) {
	const pagesPerWorker = 8
	for len(pages) != 0 {
		step := min(len(pages), pagesPerWorker*g.h.crew.Size())
		g.h.crew.each(pages[:step], task)
		pages = pages[step:]
		g.h.takeNotes() // or they pile up while the old marking waits for a minor cycle
		g.giveWay()
	}
}

func (g *generation) pause(kind gc.PauseKind) {
	h := g.h
	g.pauseKind = kind
	h.gate.Leave()
	if kind == gc.PauseMarkStart {
		h.awaitRetries()
	}
	if kind != gc.PauseMarkEnd {
		h.Host.PrepareRoots()
	}
	h.Host.StopTheWorld(nil, g.serve)
}

func (g *generation) runPause() {
	h := g.h
	h.gate.Enter() // before the world restarts, so that no walk comes between a pause and the phases after it
	h.BeginPause(gc.Pause{ID: g.part.ID, Kind: g.pauseKind, Part: g.part.Part, Cause: g.part.Cause, Workers: 1})
	switch g.pauseKind {
	case gc.PauseMarkStart:
		g.markStart()
	case gc.PauseMarkEnd:
		g.markEnd()
	default:
		g.relocateStart()
	}
	if marking := h.young.isMarking || h.old.isMarking; marking != heap.Phase.Marking {
		h.SetSnapshotBarrier(marking)
	}
	heap.Phase.Clearing = h.revivalBlocked.Load()
	h.EndPause()
}

// Serve is never called: threads make no requests that stop the world.
func (h *Heap) Serve(*base.Request) {}

// awaitRetries lets the threads that a stall has released allocate, before a pause takes the current page from them.
func (h *Heap) awaitRetries() {
	const patience = 100 * time.Millisecond // a debugger or a heap dump may hold them
	start := time.Now()
	for wait := work.Backoff(0); h.retrying.Load() != 0 && time.Since(start) < patience; {
		wait.Pause()
	}
}
