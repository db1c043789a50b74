package cms

import (
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/base"
	"govm/gc/heap"
	"govm/gc/policy"
	"govm/gc/space"
)

// stage is how far a cycle has got.
type stage uint8

const (
	idle stage = iota
	// marks lasts from the initial mark to the remark.
	marks
	sweeps
	resets
	// abandoned is a cycle that a full collection cut short, and that the background thread has yet to report.
	abandoned
)

// cycle is the background thread and the concurrent cycle that it runs.
type cycle struct {
	stage stage
	event gc.Cycle
	phase gc.Phase
	// waited is how long the phase has given way, and sliceStart when the thread last went back to work.
	waited     time.Duration
	sliceStart time.Time

	// The operations are made once, since that allocates.
	startPause, remarkPause, resizeOld, await func()

	// waiters counts the threads that wait for a cycle.
	waiters atomic.Int32
}

func (c *collector) startBackground() {
	inPause := func(body func()) func() {
		return func() {
			c.gate.Shut()
			defer c.gate.Open()
			body()
		}
	}
	c.startPause = inPause(c.startIfDue)
	c.remarkPause = inPause(c.remark)
	c.resizeOld = c.rules.ResizeOld
	c.await = c.gate.AwaitEnd
	c.gate.Start(c.marker.Interrupt(), c.background)
}

func (c *collector) stopBackground() {
	c.gate.Stop(c.abandon)
}

// requestCycle returns once a cycle that started after the call has ended. Other threads run meanwhile.
func (c *collector) requestCycle(m *heap.Mutator, cause gc.Cause) {
	c.waiters.Add(1)
	defer c.waiters.Add(-1)
	wanted := c.gate.Started() + 1
	c.gate.Signal()
	c.Host.Blocked(m, c.await)
	for c.gate.Started() < wanted {
		_, _ = c.Submit(m, base.Request{Cause: cause}) // only an allocation can fail
	}
	c.Host.Blocked(m, c.await)
}

// mayStart leaves the start to a thread that waits for a cycle, if there is one.
func (c *collector) mayStart() bool {
	return c.stage == idle && !c.gate.Stopping && c.waiters.Load() == 0
}

func (c *collector) isDue() bool {
	return c.initiation.Due(c.usableOld(), c.Guarantee.Promoted.Padded())
}

// usableOld returns the old generation's sizes, with the largest one less the holes that hardly any object fits.
func (c *collector) usableOld() gc.Space {
	old := c.OldUsage()
	old.MaxCapacity = max(old.MaxCapacity-c.old.Fragments(), old.Used)
	return old
}

func (c *collector) startIfDue() {
	if c.mayStart() && (c.isDue() || c.Config.StressInterval != 0) {
		c.initialMark(gc.CMSInitialMark)
	}
}

// background runs each cycle that a pause starts. It also looks for the need of one every CMSWaitDuration, and
// after large allocations.
func (c *collector) background() {
	interval := time.Duration(c.Config.CMSWaitDuration) * time.Millisecond
	for !c.gate.Stopping {
		if c.stage != idle {
			c.runCycle()
			continue
		}
		start := time.Now()
		c.gate.Rest(interval)
		look := c.pretenuredMuch.Swap(false) || interval > 0 && time.Since(start) >= interval
		if look && c.mayStart() && c.isDue() {
			c.stopTheWorld(c.startPause)
		}
	}
}

func (c *collector) stopTheWorld(operation func()) {
	c.gate.Outside(func() { c.Host.StopTheWorld(nil, operation) })
}

// rest waits outside the gate for a signal, and no longer than the limit unless that is zero.
func (c *collector) rest(limit time.Duration) {
	start := time.Now()
	c.gate.Rest(limit)
	c.sliceStart = time.Now()
	c.waited += c.sliceStart.Sub(start)
}

// runCycle takes a cycle from its initial mark to its end.
func (c *collector) runCycle() {
	c.runPhase(marks, gc.PhaseMark, c.mark)
	c.runPhase(marks, gc.PhasePreclean, c.preclean)
	if c.remarkShouldWait() {
		c.runPhase(marks, gc.PhaseAbortablePreclean, c.precleanUntilYoungPause)
	}
	if c.stage == marks {
		c.stopTheWorld(c.remarkPause)
	}
	c.runPhase(sweeps, gc.PhaseSweep, c.sweep)
	c.runPhase(resets, gc.PhaseReset, c.reset)
	c.EndCycle(&c.event)
	c.stage = idle
	c.gate.CountEnd()
}

func (c *collector) runPhase(during stage, kind gc.PhaseKind, body func()) {
	if c.stage != during {
		return
	}
	c.BeginPhase(&c.phase, c.event.ID, kind)
	c.waited, c.sliceStart = 0, time.Now()
	body()
	c.phase.Active, c.phase.Aborted = time.Since(c.phase.Start)-c.waited, c.stage == abandoned
	c.EndPhase(&c.phase)
}

// proceed comes between the steps of a phase. It gives way to a pause and, in incremental mode, to the program, and
// reports whether the cycle goes on.
func (c *collector) proceed() bool {
	const slice = time.Millisecond
	if c.gate.Wanted.Load() {
		start := time.Now()
		c.gate.Yield()
		paused := time.Since(start)
		c.waited, c.sliceStart = c.waited+paused, c.sliceStart.Add(paused)
	}
	if c.Config.CMSIncrementalMode && c.stage != abandoned && c.waiters.Load() == 0 {
		if worked, duty := time.Since(c.sliceStart), c.dutyPercent(); worked >= slice && duty < 100 {
			c.rest(min(worked, 10*slice) * time.Duration(100-duty) / time.Duration(duty))
		}
	}
	return c.stage != abandoned
}

func (c *collector) dutyPercent() int {
	before, taken := c.event.Before.Old, uintptr(0)
	if c.Config.CMSIncrementalPacing {
		taken = c.growth()
	}
	return policy.DutyPercent(c.Config.CMSIncrementalDutyCycle, taken, before.MaxCapacity-before.Used)
}

// growth returns how much more of the old generation is in use than when the cycle began.
func (c *collector) growth() uintptr {
	used := c.OldUsage().Used
	return used - min(c.event.Before.Old.Used, used)
}

// sweep is in no hurry unless a thread waits for the cycle: one that needs memory sweeps for itself.
func (c *collector) sweep() {
	const stepsPerRest = 4 << 20 / space.SweepStep
	for steps := 1; c.proceed() && c.old.Sweep(); steps++ {
		if steps%stepsPerRest == 0 && c.waiters.Load() == 0 {
			c.rest(time.Millisecond)
		}
	}
	if c.stage == abandoned {
		return
	}
	if c.marker.Unload {
		c.Host.FreeClasses()
	}
	c.stage = resets
}

// reset clears the marks, and sizes the old generation for what survived.
func (c *collector) reset() {
	const step = 4 << 20
	for c.proceed() && c.remarked.Size() != 0 {
		part := heap.Span{Start: c.remarked.Start, End: min(c.remarked.Start+step, c.remarked.End)}
		c.marker.Bitmap.Clear(part)
		c.remarked.Start = part.End
	}
	if c.stage != abandoned {
		c.old.Between(c.resizeOld)
	}
}

// abandon undoes what a cycle in progress has set up. The gate must be shut.
func (c *collector) abandon() {
	switch c.stage {
	case idle, abandoned:
		return
	case marks:
		c.foldCards(false)
		c.remarked = c.Old.Objects()
		clear(c.modifiedCards(c.oldCards()))
	case sweeps, resets:
	}
	c.marker.Bitmap.Clear(c.remarked)
	c.stage, c.event.Aborted = abandoned, true
	c.gate.Signal()
}
