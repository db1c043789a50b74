package g1

import (
	"bytes"
	"time"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/space"
	"govm/gc/trace"
)

// contents is what a pause found a humongous object to be.
type contents uint8

const (
	// unexamined objects came after the last pause, so every old slot that names one is on a dirty card.
	unexamined contents = iota
	// reclaimable is a primitive array for which that has been kept so. Any young pause can tell whether it is dead.
	reclaimable
	// opaque is a primitive array that only marking can find dead.
	opaque
	referring
)

// mostReferrers is how many old slots every pause may scan for the sake of one reclaimable array.
const mostReferrers = 64

func (g *collector) mayReclaimHumongous() bool {
	for r, n := range g.each {
		if r.Role() == space.Humongous && n.contents <= reclaimable {
			return true
		}
	}
	return false
}

// hasOldSlots reports whether a region's cards are scanned.
func hasOldSlots(r *space.Region, n *note) bool {
	return r.Role() == space.Old || n.contents == referring
}

// collectYoung is an evacuation pause. Pending is the size of a humongous allocation that waits for it.
func (g *collector) collectYoung(cause gc.Cause, kind gc.YoungKind, pending uintptr) {
	workers := g.Config.ParallelGCThreads
	p := g.BeginPause(gc.Pause{ID: g.NextID(), Kind: gc.PauseYoung, Young: kind, Cause: cause, Workers: workers})
	if g.cycle.stage == marking && len(g.cycle.spans) != 0 {
		for g.scanRootRegions() {
		}
		g.Step("Finish Root Region Scan")
	}
	plan := trace.Evacuation{
		Survivor: &g.survivor, Old: &g.old, Threshold: g.tenuring.Threshold, Soft: g.SoftPolicy(false),
	}
	byAllocation := cause == gc.G1EvacuationPause || cause == gc.G1HumongousAllocation ||
		cause == gc.AfterCriticalSection
	if kind == gc.YoungConcurrentStart {
		g.dropCandidates()
		if !byAllocation && cause != gc.Stress {
			plan.Threshold = 0
		}
	}
	humongous := g.regions.Bytes(g.freshHumongous())
	sample := g.chooseRegions(kind == gc.YoungMixed)
	g.survivor.Restart(nil, g.survivorLimit)
	g.old.Restart(g.old.Current(), g.regions.Limit)
	plan.Carded, plan.BufferSize = g.carded, trace.BufferSize(g.regions.Bytes(g.survivorLimit), workers)
	plan.HeadStart = trace.HeadStart(int(sample.YoungWork.Plus(sample.OldWork).Cards))
	g.Step("Choose Collection Set")

	started := time.Now()
	g.Pager.Inline = workers >= g.Config.CPUs
	result := g.evacuator.Evacuate(plan)
	g.Pager.Inline = false
	g.Step("Evacuate Collection Set")
	if result.Alone {
		p.Workers = 1
	}
	g.evacuator.TakeTracked(g.refine)
	sample.Evacuation = time.Since(started) - result.RootTime
	p.Promoted = result.Promoted
	p.References = result.References
	p.PromotionFailed = g.freeRegions()
	g.Step("Free Collection Set")
	if kind == gc.YoungConcurrentStart {
		g.takeSnapshot(cause)
		g.Step("Mark Roots")
	}

	copied := result.Promoted + result.Ages.Total()
	sample.YoungWork.Bytes = copied - min(sample.OldWork.Bytes, copied)
	if p.PromotionFailed {
		sample.YoungWork.Bytes = sample.Young
	}
	sample.Pause = time.Since(p.Start)
	if kind != gc.YoungMixed { // among old objects, ages tell nothing
		g.ageing.Note(&g.tenuring.Ages, &result.Found)
	}
	if cause == gc.G1EvacuationPause {
		g.filling.Note(sample.Young, result.Found[0]-min(sample.OldWork.Bytes, result.Found[0]))
		g.notePause(sample)
		g.planRefinement(sample.YoungWork.Cards)
	}
	g.candidates.growth = copied - min(result.Ages.Total()+sample.OldWork.Bytes, copied) + humongous
	g.chooseNext(cause, kind, pending)
	g.sizeYoung()
	g.setTenuring(&result)
	p.Tenuring = g.tenuring
	g.endCollection()
}

// chooseRegions lists the regions to collect, flags their zones, and lists the spans whose cards are roots.
// It returns the work that is known beforehand.
func (g *collector) chooseRegions(mixed bool) (sample policy.PauseSample) {
	zones := g.evacuator.Zones
	g.collected, g.carded = g.collected[:0], g.carded[:0]
	sample.Young = g.regions.Bytes(g.regions.Count(space.Eden))
	if mixed {
		sample.OldWork = g.addCandidates(sample.Young)
	}
	for r, n := range g.each {
		if r.Role() == space.Humongous && n.contents == unexamined {
			n.contents = referring
			if r.Range.Start.Ref().Shape().Kind == heap.PrimitiveArray {
				n.contents = reclaimable
			}
			zones.Set(r.Range, 0)
		}
		switch {
		case isYoung(r):
			zones.Set(r.Range, space.Collected|space.Young)
			g.collected = append(g.collected, r)
		case n.contents == reclaimable: // the supplies refuse it, so it is retained if it is reached
			zones.Set(r.Range, space.Collected|space.Tracked)
			g.collected, n.referrers = append(g.collected, r), 0
		case hasOldSlots(r, n) && zones.Of(r.Range.Start.Ref())&space.Collected == 0:
			if dirty := bytes.Count(r.Contents().Cards(), []byte{heap.CardDirty}); dirty != 0 {
				g.carded = append(g.carded, r.Contents())
				sample.YoungWork.Cards += uintptr(dirty)
			}
		}
	}
	sample.YoungWork.Cards -= min(sample.OldWork.Cards, sample.YoungWork.Cards)
	return sample
}

// freeRegions frees the collected regions, but for those in which an object stayed. It reports whether one did
// for lack of space.
func (g *collector) freeRegions() (failed bool) {
	bitmap := g.cycle.marker.Bitmap
	g.evacuator.RestoreMarks(func(object heap.Ref) {
		r := g.regions.Of(object.Addr())
		g.notes[r.Index].retained = true
		if r.Role() != space.Humongous {
			size := object.Size()
			bitmap.Mark(object, size, false)
			heap.RecordStart(object.Addr(), object.Addr()+heap.Addr(size))
			heap.DirtyCards(object.Addr(), size)
		}
	})
	for _, r := range g.collected {
		switch n := &g.notes[r.Index]; {
		case !n.retained:
			g.release(r)
		case r.Role() == space.Humongous:
			zone := space.Remembered
			n.retained = false
			if n.referrers > mostReferrers {
				n.contents, zone = opaque, 0
			}
			g.evacuator.Zones.Set(r.Range, zone)
		default:
			failed, *n = true, note{}
			fillUnmarked(bitmap, r.Objects())
			g.evacuator.Zones.Set(r.Range, 0)
			g.regions.Assign(r, space.Old)
		}
	}
	return failed
}

// fillUnmarked turns the unmarked objects of a span into fillers, clears the marks and returns the marked size.
func fillUnmarked(bitmap *space.Bitmap, objects heap.Span) (live uintptr) {
	for rest := objects; rest.Start < rest.End; {
		run := bitmap.NextRun(rest)
		heap.Fill(rest.Start, run.Start)
		live, rest.Start = live+run.Size(), run.End
	}
	bitmap.Clear(objects)
	return live
}

// mixing reports whether the mixed pauses of the last cycle have yet to end.
func (g *collector) mixing() bool { return g.next == gc.YoungPrepareMixed || g.next == gc.YoungMixed }

// chooseNext picks the kind of the young pause that follows one of the given kind.
func (g *collector) chooseNext(cause gc.Cause, last gc.YoungKind, pending uintptr) {
	switch mixing := last == gc.YoungPrepareMixed || last == gc.YoungMixed; {
	case mixing && len(g.candidates.left()) != 0:
		g.next = gc.YoungMixed
		return
	case mixing:
		g.dropCandidates()
		g.resizeHeap(cause)
		g.shrunk = true
		g.gate.Signal()
	}
	g.next = gc.YoungNormal
	if g.cycle.stage == idle && g.overThreshold(pending) {
		g.next = gc.YoungConcurrentStart
	}
}

// endCollection ends a young or a full pause.
func (g *collector) endCollection() {
	g.watch()
	g.gate.Launch()
	g.EndPause()
	g.lastCollection = time.Now()
}

// freshHumongous returns how many humongous regions have been taken since the last pause.
func (g *collector) freshHumongous() int {
	return max(g.regions.Count(space.Humongous, space.Continued)-int(g.examined.Load()), 0)
}

// watch tells allocating threads what they need to know about humongous objects.
func (g *collector) watch() {
	g.examined.Store(int32(g.regions.Count(space.Humongous, space.Continued)))
	g.watching.Store(g.cycle.stage == idle && !g.mixing())
}
