package base

import (
	"sync"

	"govm/gc/heap"
	"govm/gc/work"
)

// rememberedBatch is how many references a thread notes before it hands them on.
const rememberedBatch = 256

// markBuffers holds the references that threads have handed to a concurrent marker.
type markBuffers struct {
	lock            sync.Mutex
	filling, taking work.Stack
}

func (in *markBuffers) collect(t *Thread) {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.filling.PushAll(t.remembered)
	for _, r := range t.Mutator.TakeNotes() {
		in.filling.Push(work.Task(r))
	}
	t.remembered = t.remembered[:0]
}

// Remember notes r for the marking in progress, as heap.SlowPaths asks.
func (b *Base) Remember(m *heap.Mutator, r heap.Ref) {
	t := ThreadOf(m)
	t.remembered = append(t.remembered, work.Task(r))
	if len(t.remembered) == rememberedBatch {
		b.markBuffers.collect(t)
	}
}

// SetSnapshotBarrier turns that barrier on or off in every thread. The world must be stopped.
func (b *Base) SetSnapshotBarrier(on bool) {
	b.threadsLock.Lock()
	defer b.threadsLock.Unlock()
	b.FlushRemembered()
	heap.Phase.Marking = on
	for _, t := range b.threads {
		t.followPhase()
	}
}

func (t *Thread) followPhase() {
	if heap.Phase.Snapshot && heap.Phase.Marking {
		t.Mutator.UseNotes(&t.notes)
	} else {
		t.Mutator.UseNotes(nil)
	}
}

// FlushRemembered hands on what each thread still holds. The world must be stopped.
func (b *Base) FlushRemembered() {
	for _, t := range b.threads {
		b.markBuffers.collect(t)
	}
}

// TakeRemembered shows the references that were handed on to mark, and returns their number. It is for one
// goroutine at a time.
func (b *Base) TakeRemembered(mark func(heap.Ref)) int {
	in := &b.markBuffers
	in.lock.Lock()
	in.filling, in.taking = in.taking, in.filling
	in.lock.Unlock()
	defer in.taking.Reset()
	for _, task := range in.taking.Tasks {
		mark(heap.Ref(task))
	}
	return len(in.taking.Tasks)
}
