package base

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc"
)

// recorder holds the event of the pause in progress.
type recorder struct {
	pause    gc.Pause
	steps    [8]gc.Step
	lastStep time.Time
	ids      atomic.Int64
	pauses   atomic.Uint64
}

// StartSpan starts the clocks of a span.
func StartSpan(span *gc.Span) {
	span.User, span.System = processorTime()
	span.Start = time.Now()
}

// EndSpan stops the clocks of a span.
func EndSpan(span *gc.Span) {
	span.Duration = time.Since(span.Start)
	user, system := processorTime()
	span.User, span.System = user-span.User, system-span.System
}

func processorTime() (user, system time.Duration) {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
}

// NextID numbers a new collection or cycle.
func (b *Base) NextID() int { return int(b.ids.Add(1) - 1) }

// Pauses returns how many pauses have ended.
func (b *Base) Pauses() uint64 { return b.pauses.Load() }

// BeginPause retires the threads' buffers, verifies the heap if asked to, and announces a pause of which the caller
// has set ID, Kind, Cause and whatever else it knows. The world must be stopped.
func (b *Base) BeginPause(known gc.Pause) *gc.Pause {
	p := &b.pause
	halfMoved := awaitsFull(p)
	*p = known
	p.Steps = b.steps[:0]
	b.RetireBuffers()
	b.indexImmortal()
	if !p.Escalated && !halfMoved { // an escalated pause follows a verification at once
		b.verify("before")
	}
	p.Before, p.MetaspaceBefore = b.plan.Usage(), b.Host.Metaspace()
	StartSpan(&p.Span)
	b.Events.PauseStarted.Publish(p)
	b.lastStep = time.Now()
	return p
}

// Step ends a timed part of the pause.
func (b *Base) Step(name string) {
	now := time.Now()
	b.pause.Steps, b.lastStep = append(b.pause.Steps, gc.Step{Name: name, Duration: now.Sub(b.lastStep)}), now
}

// EndPause reports the pause, and verifies the heap if asked to.
func (b *Base) EndPause() {
	p := &b.pause
	p.After, p.MetaspaceAfter = b.plan.Usage(), b.Host.Metaspace()
	EndSpan(&p.Span)
	if p.Kind == gc.PauseYoung || p.Kind == gc.PauseFull {
		b.noteCollected(p.After.Heap)
	}
	b.pauses.Add(1)
	b.Events.PauseEnded.Publish(p)
	if !awaitsFull(p) && p.Kind != gc.PauseRelocateStart { // objects are half moved while a relocation goes on
		b.verify("after")
	}
}

// awaitsFull reports whether a pause has left objects half moved, for a full collection to put in order.
func awaitsFull(p *gc.Pause) bool { return p.PromotionFailed && p.FullFollows }

func (b *Base) noteCollected(whole gc.Space) {
	b.freeAfterCollection.Store(whole.MaxCapacity - min(whole.Used, whole.MaxCapacity))
}

func (b *Base) verify(when string) {
	if b.Verifier == nil {
		return
	}
	if err := b.Verifier.Check(); err != nil {
		panic(&Corruption{When: when, Pause: b.pause.Kind, ID: b.pause.ID, Err: err})
	}
}

// BeginPhase announces a concurrent phase, whose event the caller keeps. Its Part stays.
func (b *Base) BeginPhase(p *gc.Phase, id int, kind gc.PhaseKind) {
	*p = gc.Phase{ID: id, Kind: kind, Part: p.Part}
	StartSpan(&p.Span)
	b.Events.PhaseStarted.Publish(p)
}

// EndPhase reports a concurrent phase. Unless the caller has set Active, the phase was active throughout.
func (b *Base) EndPhase(p *gc.Phase) {
	EndSpan(&p.Span)
	if p.Active == 0 {
		p.Active = p.Duration
	}
	b.Events.PhaseEnded.Publish(p)
}

// BeginCycle announces a concurrent cycle, whose event the caller keeps. Its Part stays.
func (b *Base) BeginCycle(c *gc.Cycle, cause gc.Cause) {
	*c = gc.Cycle{ID: b.NextID(), Cause: cause, Part: c.Part}
	c.Before, c.MetaspaceBefore = b.plan.Usage(), b.Host.Metaspace()
	StartSpan(&c.Span)
	b.Events.CycleStarted.Publish(c)
}

// EndCycle reports a concurrent cycle.
func (b *Base) EndCycle(c *gc.Cycle) {
	c.After, c.MetaspaceAfter = b.plan.Usage(), b.Host.Metaspace()
	EndSpan(&c.Span)
	b.noteCollected(c.After.Heap)
	b.Events.CycleEnded.Publish(c)
}
