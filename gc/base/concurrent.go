package base

import (
	"sync"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/work"
)

// rememberedBatch is how many references a thread notes before it hands them on.
const rememberedBatch = 256

// inbox holds the references that threads have handed to a concurrent marker.
type inbox struct {
	lock            sync.Mutex
	filling, taking work.Stack
}

func (in *inbox) collect(t *Thread) {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.filling.PushAll(t.remembered)
	t.remembered = t.remembered[:0]
}

// Remember notes r for the marking in progress, as heap.SlowPaths asks.
func (b *Base) Remember(m *heap.Mutator, r heap.Ref) {
	t := ThreadOf(m)
	if t.remembered = append(t.remembered, work.Task(r)); len(t.remembered) == rememberedBatch {
		b.inbox.collect(t)
	}
}

// FlushRemembered hands on what each thread still holds. The world must be stopped.
func (b *Base) FlushRemembered() {
	for _, t := range b.threads {
		b.inbox.collect(t)
	}
}

// TakeRemembered shows the references that were handed on to mark, and returns their number. It is for one
// goroutine at a time.
func (b *Base) TakeRemembered(mark func(heap.Ref)) int {
	in := &b.inbox
	in.lock.Lock()
	in.filling, in.taking = in.taking, in.filling
	in.lock.Unlock()
	defer in.taking.Reset()
	for _, task := range in.taking.Tasks {
		mark(heap.Ref(task))
	}
	return len(in.taking.Tasks)
}

// BeginPhase announces a concurrent phase, whose event the caller keeps.
func (b *Base) BeginPhase(p *gc.Phase, id int, kind gc.PhaseKind) {
	*p = gc.Phase{ID: id, Kind: kind}
	StartSpan(&p.Span)
	b.Listener.PhaseStarted(p)
}

// EndPhase reports a concurrent phase. Unless the caller has set Active, the phase was active throughout.
func (b *Base) EndPhase(p *gc.Phase) {
	if EndSpan(&p.Span); p.Active == 0 {
		p.Active = p.Duration
	}
	b.Listener.PhaseEnded(p)
}

// BeginCycle announces a concurrent cycle, whose event the caller keeps.
func (b *Base) BeginCycle(c *gc.Cycle, cause gc.Cause) {
	*c = gc.Cycle{ID: b.NextID(), Cause: cause}
	c.Before, c.MetaspaceBefore = b.plan.Usage(), b.Host.Metaspace()
	StartSpan(&c.Span)
	b.Listener.CycleStarted(c)
}

// EndCycle reports a concurrent cycle.
func (b *Base) EndCycle(c *gc.Cycle) {
	c.After, c.MetaspaceAfter = b.plan.Usage(), b.Host.Metaspace()
	EndSpan(&c.Span)
	b.noteCollected(c.After.Heap)
	b.Listener.CycleEnded(c)
}
