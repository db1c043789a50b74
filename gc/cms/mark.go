package cms

import (
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
	"govm/gc/work"
)

// marking is the state of a cycle between its initial mark and its remark.
type marking struct {
	gang   *work.Gang
	marker *trace.Marker
	finder *trace.Finder
	// remarked is the part of the old generation that the remark found, less what the reset has cleared since.
	remarked heap.Span

	// young is what the last pause left in the young spaces, less what has been scanned since. It can be walked
	// until the next young pause. The object at first covers the start of the first span that is not empty.
	young       [3]heap.Span
	first       heap.Addr
	youngPauses int

	// modified has a byte for each old card, set where a young collection may have hidden a change by cleaning it.
	modified   []byte
	nextStripe atomic.Uintptr

	// youngClasses has a flag for each class root, set if its mirror was young as the young pause began.
	youngClasses         work.Stack
	nextClass            int
	noteClass, markClass gc.RootVisitor
}

func (c *collector) initMarking() {
	c.gang = work.NewGang(max(c.Config.ParallelGCThreads, c.Config.ConcGCThreads))
	c.marker = trace.NewMarker(c.Host, c.gang, c.Marks())
	c.marker.Zones.Set(c.Old.Range, space.Collected)
	c.finder, c.modified = trace.NewFinder(c.marker.Zones), heap.Table[byte](c.Old.Range.Size()/heap.CardSize)
	c.noteClass = func(slot *heap.Ref) {
		var young work.Task
		if !c.Old.Range.Contains(slot.Addr()) {
			young = 1
		}
		c.youngClasses.Push(young)
	}
	c.markClass = func(slot *heap.Ref) {
		young := c.youngClasses.Tasks[c.nextClass]
		c.nextClass++
		if young != 0 {
			c.marker.Mark(*slot)
		}
	}
}

func (c *collector) closeMarking() {
	c.gang.Close()
	c.marker.Close()
	c.finder.Close()
	c.youngClasses.Free()
}

// initialMark is the pause that starts a cycle. It marks only what the roots name.
func (c *collector) initialMark(cause gc.Cause) {
	c.BeginCycle(&c.event, cause)
	c.BeginPause(gc.Pause{ID: c.event.ID, Kind: gc.PauseInitialMark, Cause: gc.CMSInitialMark, Workers: 1})
	c.gang.Use(c.Config.ConcGCThreads)
	c.marker.Begin(trace.Marking{Unload: c.unloads(), Soft: c.SoftPolicy(false)})
	c.markRoots()
	c.stage = marks
	c.EndPause()
	c.gate.CountStart()
}

// markRoots marks what the roots name, and leaves the young objects, which are roots too, to scanYoung.
func (c *collector) markRoots() {
	c.marker.Roots()
	c.young, c.first = [...]heap.Span{c.Eden.Objects(), c.From().Objects(), c.To().Objects()}, 0
}

func (c *collector) noteYoungClasses() {
	c.youngClasses.Reset()
	c.Host.ClassRoots(c.noteClass)
}

// markPromoted follows a young collection. Promoted objects are not marked, and no card leads to those that only
// roots name, which would be left for the remark to trace. Nor does one lead to a mirror from its class's instances.
func (c *collector) markPromoted() {
	c.nextClass = 0
	c.Host.ClassRoots(c.markClass)
	c.markRoots()
}

// scanYoung marks what some young objects name, and reports whether there were any left.
func (c *collector) scanYoung() bool {
	const step = 32 << 10
	for i := range c.young {
		rest := &c.young[i]
		if rest.Size() == 0 {
			continue
		}
		if c.first == 0 {
			c.first = rest.Start
		}
		window := heap.Span{Start: rest.Start, End: min(rest.Start+step, rest.End)}
		c.first = c.marker.MarkNamed(c.finder, c.first, window)
		rest.Start = window.End
		if rest.Size() == 0 {
			c.first = 0
		}
		return true
	}
	return false
}

// drain marks all that the queues lead to, and reports whether the cycle goes on.
func (c *collector) drain() bool {
	const slotsPerStep = 4 << 10
	for c.proceed() {
		var drained bool
		if c.Config.CMSIncrementalMode {
			drained = c.marker.DrainBriefly(slotsPerStep)
		} else {
			drained = c.marker.Drain()
		}
		if drained {
			return true
		}
	}
	return false
}

// mark traces from the roots and the young objects. It does not start over when a young pause moves those.
func (c *collector) mark() {
	for seen := c.youngPauses; c.drain() && c.youngPauses == seen && c.scanYoung(); {
	}
}

// preclean goes on until a young collection that may find no space is near.
func (c *collector) preclean() {
	c.catchUp(func() bool { return !c.edenIsHalfFull() || c.canPromote() })
}

func (c *collector) edenIsHalfFull() bool { return c.Eden.Used() > c.Eden.Capacity()/2 }

// canPromote reports whether the next young collection can do without the memory that the cycle will free.
func (c *collector) canPromote() bool {
	old := c.usableOld()
	return float64(old.MaxCapacity-old.Used) > 2*c.Guarantee.Promoted.Padded()+float64(c.growth())
}

// catchUp rescans what the program has changed, while that is wanted and leaves much less for the next pass.
func (c *collector) catchUp(wanted func() bool) {
	const passes, fewCards = 4, 256
	previous := 0
	for pass := range passes {
		c.mark()
		cards := 0
		for rest := c.oldCards(); rest.Size() != 0 && c.proceed() && wanted(); {
			stripe := firstStripe(rest)
			if found := c.rescan(0, stripe); found != 0 {
				cards += found
				c.drain()
			}
			rest.Start = stripe.End
		}
		if cards < fewCards || pass != 0 && cards > previous*2/3 {
			return
		}
		previous = cards
	}
}

// remarkShouldWait reports whether the remark, which scans all of Eden, is better left until a young collection has
// emptied that. It is not if anyone waits for the cycle, or that collection may need the memory that it frees.
func (c *collector) remarkShouldWait() bool {
	const smallEden = 2 << 20
	return c.stage == marks && c.Eden.Used() > smallEden && c.Config.CMSMaxAbortablePrecleanTime > 0 &&
		!c.Config.CMSScavengeBeforeRemark && c.waiters.Load() == 0 && c.canPromote()
}

// precleanUntilYoungPause ends with a pass over what that pause changed, cut short before Eden is full again.
func (c *collector) precleanUntilYoungPause() {
	const interval = 100 * time.Millisecond
	limit, seen := time.Duration(c.Config.CMSMaxAbortablePrecleanTime)*time.Millisecond, c.youngPauses
	waiting := func() bool { return c.youngPauses == seen && time.Since(c.phase.Start) < limit && c.remarkShouldWait() }
	for waiting() {
		c.rest(min(interval, max(limit-time.Since(c.phase.Start), time.Microsecond)))
		if waiting() {
			c.catchUp(waiting)
		}
	}
	c.catchUp(func() bool { return !c.edenIsHalfFull() })
}

// remark is the pause that finishes the marking, and settles references, interned strings and classes.
func (c *collector) remark() {
	if c.stage == marks && c.Config.CMSScavengeBeforeRemark && c.YoungIsSafe() {
		c.CollectYoung(gc.CMSFinalRemark)
	}
	if c.stage != marks { // a full collection came first
		return
	}
	workers := c.Config.ParallelGCThreads
	p := c.BeginPause(gc.Pause{ID: c.event.ID, Kind: gc.PauseRemark, Cause: gc.CMSFinalRemark, Workers: workers})
	c.gang.Use(workers)
	c.nextStripe.Store(0)
	c.gang.Run((*cardRescan)(c))
	c.foldCards(false)
	for c.markRoots(); c.scanYoung(); {
	}
	c.marker.Drain()
	if workers > 1 {
		c.Step("Rescan (parallel)")
	} else {
		c.Step("Rescan (non-parallel)")
	}
	p.References = c.marker.ProcessReferences()
	c.marker.Enqueue()
	c.Step("weak refs processing")
	c.marker.SweepRoots(c.marker.Unload)
	if c.marker.Unload {
		c.Step("class unloading")
	} else {
		c.Step("scrub string table")
	}
	c.initiation.Growth.Add(float64(c.growth()))
	c.old.BeginSweep(c.marker.Bitmap)
	c.stage = sweeps
	c.remarked = c.Old.Objects()
	c.event.References = p.References
	c.EndPause()
}
