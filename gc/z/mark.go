package z

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

const (
	// A Mark End pause looks at so many slots at most. Each one that fails doubles the figure, so that a program that
	// keeps reviving weak referents cannot put the end off for long.
	firstMarkEndSlots, lastMarkEndSlots = 512, 16 << 10
	// usualRoots is how many roots a small program has at most.
	usualRoots = 2048
	// batchesPerStep are marked in a few milliseconds.
	batchesPerStep = 4096
)

// marking is a generation's state from Mark Start to Mark End.
type marking struct {
	// isMarking says that the generation needs the snapshot barrier.
	isMarking bool
	// roots holds what the roots named at Mark Start.
	roots        work.Stack
	noteRoot     gc.RootVisitor
	queueCards   pageTask
	markEndSlots int
	marked       bool
	// others are the old pages, whose cards are roots of the young ones.
	others []*page
}

func (g *generation) initMarking() {
	g.noteRoot = func(slot *heap.Ref) {
		if slot.Addr() >= heap.Start {
			g.roots.Push(work.Task(*slot))
		}
	}
	// The cards stay dirty, since remapping needs the same slots.
	g.queueCards = func(worker int, p *page) {
		g.h.eachDirtyRun(p, func(run heap.Span) { g.marker.QueueSlots(worker, p.owner(run.Start), run) })
	}
}

func (h *Heap) eachDirtyRun(p *page, visit func(run heap.Span)) {
	rest := p.Objects()
	for run := rest.NextDirty(); run.Start != 0; run = rest.NextDirty() {
		p.scrub(h.marks) // a major cycle may not have got to it yet
		visit(run)
		rest.Start = run.End
	}
}

func (g *generation) prepareMarking() {
	g.roots.Reserve(usualRoots)
	clear(g.roots.Tasks[:usualRoots]) // so that the pause meets no page fault or cache miss there
}

func (g *generation) unloads() bool { return g.isOld && g.h.Config.ClassUnloading }

// markStart only copies the roots: to mark them here would cost a cache miss for each.
func (g *generation) markStart() {
	h := g.h
	h.current.Store(nil)
	h.pages.epoch++
	// An earlier note may name a place that has since been used again, so this marking must never see it.
	h.FlushRemembered()
	h.takeNotes()
	h.zoning.Store(true)
	g.isMarking = true
	clearSoft := g.urgency >= lastChance || g.part.Cause == gc.MetadataLastDitch
	g.marker.Begin(trace.Marking{Unload: g.unloads(), Soft: h.SoftPolicy(clearSoft), Strong: !g.isOld})
	trace.StrongRoots(h.Host, !g.unloads(), g.noteRoot)
}

// claimPages tells the marker of its pages. The old generation takes over the young ones too.
func (g *generation) claimPages() {
	h, oldest := g.h, oldAge-1
	if g.isOld {
		oldest = oldAge
	}
	g.pages = h.listPages(g.pages, 0, oldest)
	for _, p := range g.pages {
		if g.isOld {
			h.setAge(p, oldAge)
		}
		p.roots = 0
		g.marker.Zones.Set(p.Range, space.Collected)
	}
	h.zoning.Store(false)
}

func (g *generation) markFromRoots() {
	h := g.h
	g.claimPages()
	for _, task := range g.roots.Tasks {
		if r := heap.Ref(task); g.marker.Zones.Of(r) != 0 {
			h.pages.of(r.Addr()).roots++
			g.marker.Mark(r)
		}
	}
	g.marker.ImmortalRoots()
	if !g.isOld {
		g.others = h.listPages(g.others, oldAge, oldAge)
		h.crew.each(g.others, g.queueCards)
	}
	g.mark()
}

func (g *generation) mark() {
	for {
		drained := g.marker.DrainPart(batchesPerStep)
		g.h.takeNotes()
		if drained && g.marker.DrainBriefly(0) {
			break
		}
		g.giveWay()
	}
	g.marker.MayFinalize()
}

// endMarking tries to end the marking in a pause, and goes on beside the program for as long as that fails.
func (g *generation) endMarking() {
	for g.markEndSlots = firstMarkEndSlots; ; g.markEndSlots = min(2*g.markEndSlots, lastMarkEndSlots) {
		g.pause(gc.PauseMarkEnd)
		if g.marked {
			return
		}
		g.concurrently(gc.PhaseMarkContinue, g.mark)
	}
}

// markEnd sweeps the weak roots once nothing more can be marked. If objects must yet be revived for finalization,
// that is at a second Mark End, after the references have been processed.
func (g *generation) markEnd() {
	h := g.h
	h.FlushRemembered()
	h.takeNotes()
	g.marked = g.marker.DrainBriefly(g.markEndSlots)
	if !g.marked {
		return
	}
	if h.revivalBlocked.Load() || !g.marker.MayFinalize() {
		g.isMarking = false
		g.marker.SweepRoots(g.unloads())
	}
	h.revivalBlocked.Store(g.isOld)
}

func (g *generation) processReferences() {
	g.concurrently(gc.PhaseNonStrongReferences, func() { g.part.References = g.marker.ProcessReferences() })
	if g.isMarking {
		g.endMarking()
	}
	g.h.revivalBlocked.Store(false)
}
