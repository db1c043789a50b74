// Package base is what every collector is built on: the threads and their allocation buffers, the record of
// pauses, the stress mode and the heap verifier.
package base

import (
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// Plan is a collector as its Base sees it.
type Plan interface {
	Usage() gc.Usage
	// Serve carries out a thread's request while the world is stopped.
	Serve(request *Request)
	// Spans visits each range that objects and fillers fill, outside the immortal space. The world is stopped.
	Spans(visit func(heap.Span))
}

// Base is embedded in a collector, to which it gives Attach, Detach, Collect, Walk and Tune.
type Base struct {
	Config gc.Config
	Host   gc.Host
	Events *gc.Events
	Pager  *space.Pager
	// Verifier is nil unless the heap is verified. A collector may add its own invariants to it.
	Verifier *Verifier

	plan       Plan
	manageable atomic.Pointer[gc.Manageable]

	threadsLock sync.Mutex
	threads     []*Thread
	threadCount atomic.Int32

	recorder
	markBuffers markBuffers
	allocations atomic.Uint64
	// indexed is how far the starts of immortal objects have been recorded.
	indexed heap.Addr
	// freeAfterCollection is the free space that the last collection left, by which soft references are judged.
	freeAfterCollection atomic.Uintptr
}

// Init reserves size bytes of addresses for a collector, and declares its barriers.
func (b *Base) Init(
	plan Plan, config *gc.Config, host gc.Host, events *gc.Events, size uintptr, barriers heap.Barriers,
) error {
	if err := heap.Reserve(size); err != nil {
		return err
	}
	heap.Phase = heap.BarrierState{Barriers: barriers}
	b.plan = plan
	b.Config = *config
	b.Host = host
	b.Events = events
	b.indexed = heap.ImmortalStart
	if config.UseTransparentHugePages {
		heap.PreferHugePages(heap.Start, heap.End)
	}
	b.Pager = space.NewPager()
	b.Tune(config.Manageable)
	b.freeAfterCollection.Store(config.MaxHeapSize)
	if config.Verify {
		b.Verifier = newVerifier(host, plan)
	}
	return nil
}

// Close ends the pager and unmaps the heap.
func (b *Base) Close() error {
	b.Pager.Close()
	b.markBuffers.filling.Free()
	b.markBuffers.taking.Free()
	return heap.Release()
}

// Tune changes the manageable flags.
func (b *Base) Tune(flags gc.Manageable) { b.manageable.Store(&flags) }

// Manageable returns the current values of the manageable flags.
func (b *Base) Manageable() gc.Manageable { return *b.manageable.Load() }

// Walk visits every object. The world must be stopped.
func (b *Base) Walk(visit func(heap.Ref)) {
	b.RetireBuffers()
	heap.Immortal().Walk(visit)
	b.plan.Spans(func(span heap.Span) { span.Walk(visit) })
}

// SoftPolicy returns the rule for soft references in a collection that starts now. The world must be stopped.
func (b *Base) SoftPolicy(clearAll bool) trace.SoftPolicy {
	if clearAll {
		return trace.SoftPolicy{MaxIdle: -1}
	}
	freeMegabytes := int64(b.freeAfterCollection.Load() >> 20)
	return trace.SoftPolicy{Clock: b.Host.SoftClock(), MaxIdle: freeMegabytes * int64(b.Config.SoftRefLRUPolicyMSPerMB)}
}

// indexImmortal records the starts of new immortal objects. Waiting for a pause keeps that out of start-up.
func (b *Base) indexImmortal() {
	for b.indexed < heap.ImmortalTop {
		end := b.indexed + heap.Addr(b.indexed.Ref().Size())
		heap.RecordStart(b.indexed, end)
		b.indexed = end
	}
}
