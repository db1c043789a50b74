package base

import (
	"govm/gc"
	"govm/gc/heap"
)

// Request is what a thread stops the world for, and the answer.
type Request struct {
	Cause gc.Cause
	// Size is that of an allocation that failed, or zero.
	Size uintptr
	// Whole asks for a collection of the whole heap.
	Whole bool
	// Seen is the count of Pauses before the allocation was tried. If that has changed, another try may do.
	Seen uint64

	At  heap.Addr
	Err error
}

// Submit stops the world and has the plan serve the request. It reaches a safepoint; m may be nil.
func (b *Base) Submit(m *heap.Mutator, request Request) (heap.Addr, error) {
	if m == nil {
		own := request
		b.Host.StopTheWorld(nil, func() { b.plan.Serve(&own) })
		return own.At, own.Err
	}
	t := ThreadOf(m)
	t.request = request
	b.Host.StopTheWorld(m, t.serve)
	return t.request.At, t.request.Err
}

// Collect collects the whole heap in one pause.
func (b *Base) Collect(m *heap.Mutator, cause gc.Cause) {
	if !m.IsCritical() {
		_, _ = b.Submit(m, Request{Cause: cause, Whole: true}) // only an allocation can fail
	}
}

// StressDue counts an allocation, and reports whether the stress mode wants a collection first, and of which kind.
// That mode gives threads no buffers, so that every allocation is counted.
func (b *Base) StressDue(m *heap.Mutator) (due, full bool) {
	const fullEvery = 8
	interval := uint64(b.Config.StressInterval)
	if interval == 0 || m.IsCritical() {
		return false, false
	}
	count := b.allocations.Add(1)
	return count%interval == 0, count%(interval*fullEvery) == 0
}

// Stress counts an allocation, and runs any pause that the stress mode wants first.
func (b *Base) Stress(m *heap.Mutator) {
	if due, whole := b.StressDue(m); due {
		_, _ = b.Submit(m, Request{Cause: gc.Stress, Whole: whole}) // only an allocation can fail
	}
}
