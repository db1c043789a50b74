package space

import (
	"slices"
	"sync"

	"govm/gc/heap"
)

// Unpaged is how much of the heap fills before the pager is asked, so that a small program never wakes it.
const Unpaged = 4 << 20

// Pager has the system back memory shortly before it is needed, on a thread of its own. Faulting in a fresh page
// costs about as much as copying objects into it, so this takes a third off the pauses that fill fresh memory.
//
// Huge pages would do so too, but where a hypervisor takes free memory back, a fresh huge page costs several times
// as much as the small pages in it.
type Pager struct {
	// Inline makes the requester do the work, which is still cheaper than a fault for each page. It is for pauses
	// that leave no processor idle, and changes only while the world is stopped.
	Inline bool

	start   sync.Once
	running sync.WaitGroup

	lock    sync.Mutex
	changed sync.Cond
	// waiting holds what is left of the requests, oldest first, and backing the step that the thread is at.
	waiting []heap.Span
	backing heap.Span
	closed  bool
}

// NewPager returns a pager. Its thread starts with the first request.
func NewPager() *Pager {
	const mostWaiting = 64
	p := &Pager{waiting: make([]heap.Span, 0, mostWaiting)}
	p.changed.L = &p.lock
	return p
}

func (p *Pager) serve() {
	for step := p.nextStep(); step.Size() != 0; step = p.nextStep() {
		heap.Populate(step.Start, step.End)
	}
}

// nextStep ends the last step and waits for another. It returns an empty span once the pager is closed.
func (p *Pager) nextStep() heap.Span {
	const step = 256 << 10 // short, since the process cannot map or unmap anything meanwhile
	p.lock.Lock()
	defer p.lock.Unlock()
	p.backing = heap.Span{}
	p.changed.Broadcast()
	for len(p.waiting) == 0 && !p.closed {
		p.changed.Wait()
	}
	if p.closed {
		return heap.Span{}
	}
	oldest := &p.waiting[0]
	p.backing = heap.Span{Start: oldest.Start, End: min(oldest.Start+step, oldest.End)}
	oldest.Start = p.backing.End
	p.dropEmpty()
	return p.backing
}

func (p *Pager) dropEmpty() {
	p.waiting = slices.DeleteFunc(p.waiting, func(request heap.Span) bool { return request.Start >= request.End })
}

// Request asks for a span whose bounds are multiples of heap.PageStep. It changes no byte.
func (p *Pager) Request(span heap.Span) {
	if p.Inline {
		heap.Populate(span.Start, span.End)
		return
	}
	p.start.Do(func() { p.running.Go(p.serve) })
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(p.waiting) < cap(p.waiting) {
		p.waiting = append(p.waiting, span)
		p.changed.Broadcast()
	}
}

// Discard gives a span back to the system. It first withdraws the requests for it: on a busy machine the thread lags,
// and would back memory again that nobody counts any more.
func (p *Pager) Discard(span heap.Span) {
	p.withdraw(span)
	heap.Discard(span.Start, span.End)
}

func (p *Pager) withdraw(span heap.Span) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for i, request := range p.waiting {
		if request.Overlaps(span) {
			p.waiting[i].End = span.Start // what lies above the span is left to faults
		}
	}
	p.dropEmpty()
	for p.backing.Overlaps(span) {
		p.changed.Wait()
	}
}

// Close ends the pager.
func (p *Pager) Close() {
	p.lock.Lock()
	p.closed = true
	p.changed.Broadcast()
	p.lock.Unlock()
	p.running.Wait()
}
