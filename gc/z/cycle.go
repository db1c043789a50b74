package z

import (
	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/trace"
	"govm/gc/work"
)

// A Mark End pause looks at so many slots at most. Each one that fails doubles the figure, so that a program that
// keeps reviving weak referents cannot put the end off for long.
const firstMarkEndSlots, lastMarkEndSlots = 512, 16 << 10

// usualRoots is how many roots a small program has at most.
const usualRoots = 2048

// cycle is the state of the collection in progress.
type cycle struct {
	event gc.Cycle
	phase gc.Phase
	// urgency is how many cycles, with this one, the first stalled thread has waited for.
	urgency int

	pause gc.PauseKind
	serve func()

	// roots holds what the roots named at Mark Start.
	roots        work.Stack
	noteRoot     gc.RootVisitor
	markEndSlots int
	marked       bool
}

func (h *Heap) initCycle() {
	c := &h.cycle
	c.serve = func() { h.Serve(nil) }
	c.noteRoot = func(slot *heap.Ref) {
		if slot.Addr() >= heap.Start {
			c.roots.Push(work.Task(*slot))
		}
	}
}

// collect runs one cycle.
func (h *Heap) collect(cause gc.Cause, urgency int) {
	c := &h.cycle
	c.urgency = urgency
	c.roots.Reserve(usualRoots)
	clear(c.roots.Tasks[:usualRoots]) // so that the pause meets no page fault or cache miss there
	h.BeginCycle(&c.event, cause)
	h.pause(gc.PauseMarkStart)
	if cause == gc.Stress {
		h.releaseServed()
	}
	h.concurrently(gc.PhaseMark, h.markFromRoots)
	h.endMarking()
	h.concurrently(gc.PhaseMarkFree, c.roots.Reset)
	h.concurrently(gc.PhaseNonStrongReferences, func() { c.event.References = h.marker.ProcessReferences() })
	if heap.Phase.Marking {
		h.endMarking()
	}
	h.concurrently(gc.PhaseResetRelocationSet, h.relocation.reset)
	h.concurrently(gc.PhaseSelectRelocationSet, h.selectRelocationSet)
	h.pause(gc.PauseRelocateStart)
	h.concurrently(gc.PhaseRelocate, h.relocation.run)
	h.EndCycle(&c.event)
}

func (h *Heap) concurrently(kind gc.PhaseKind, run func()) {
	h.BeginPhase(&h.cycle.phase, h.cycle.event.ID, kind)
	run()
	h.EndPhase(&h.cycle.phase)
}

func (h *Heap) pause(kind gc.PauseKind) {
	h.cycle.pause = kind
	h.gate.Leave()
	if kind != gc.PauseMarkEnd {
		h.Host.PrepareRoots()
	}
	h.Host.StopTheWorld(nil, h.cycle.serve)
}

// Serve runs the cycle's next pause. Threads make no requests that stop the world.
func (h *Heap) Serve(*base.Request) {
	c := &h.cycle
	h.gate.Enter() // before the world restarts, so that no walk comes between a pause and the phases after it
	h.BeginPause(gc.Pause{ID: c.event.ID, Kind: c.pause, Cause: c.event.Cause, Workers: 1})
	switch c.pause {
	case gc.PauseMarkStart:
		h.markStart()
	case gc.PauseMarkEnd:
		h.markEnd()
	default:
		h.relocateStart()
	}
	h.EndPause()
}

// markStart only copies the roots: to mark them here would cost a cache miss for each.
func (h *Heap) markStart() {
	c := &h.cycle
	h.current.Store(nil)
	h.target.Store(nil)
	h.pages.marking, heap.Phase.Marking = true, true
	h.flipToMarked()
	h.marker.Bitmap = h.marks
	clearSoft := c.urgency >= lastChance || c.event.Cause == gc.MetadataLastDitch
	h.marker.Begin(trace.Marking{Unload: h.Config.ClassUnloading, Soft: h.SoftPolicy(clearSoft)})
	trace.StrongRoots(h.Host, !h.Config.ClassUnloading, c.noteRoot)
}

func (h *Heap) markFromRoots() {
	for _, task := range h.cycle.roots.Tasks {
		r := heap.Ref(task)
		h.pages.of(r.Addr()).roots++
		h.marker.Mark(r)
	}
	h.marker.ImmortalRoots()
	h.mark()
}

func (h *Heap) mark() {
	for h.marker.Drain(); h.TakeRemembered(h.marker.Mark) != 0; {
		h.marker.Drain()
	}
	h.marker.MayFinalize()
}

// endMarking tries to end the marking in a pause, and goes on beside the program for as long as that fails.
func (h *Heap) endMarking() {
	c := &h.cycle
	for c.markEndSlots = firstMarkEndSlots; ; c.markEndSlots = min(2*c.markEndSlots, lastMarkEndSlots) {
		h.pause(gc.PauseMarkEnd)
		if c.marked {
			return
		}
		h.concurrently(gc.PhaseMarkContinue, h.mark)
	}
}

// markEnd sweeps the weak roots once nothing more can be marked. If objects must yet be revived for finalization,
// that is at a second Mark End, after the references have been processed.
func (h *Heap) markEnd() {
	c := &h.cycle
	h.FlushRemembered()
	h.TakeRemembered(h.marker.Mark)
	c.marked = h.marker.DrainBriefly(c.markEndSlots)
	if !c.marked {
		return
	}
	if h.revivalBlocked || !h.marker.MayFinalize() {
		heap.Phase.Marking = false
		h.marker.SweepRoots(h.Config.ClassUnloading)
	}
	h.revivalBlocked = true
}

func (h *Heap) relocateStart() {
	h.marker.Enqueue()
	h.revivalBlocked = false
	h.flipToRemapped()
	h.relocation.moveRoots()
}
