package space

import (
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

	requests chan heap.Span
	start    sync.Once
	running  sync.WaitGroup
}

// NewPager returns a pager. Its thread starts with the first request.
func NewPager() *Pager {
	const waiting = 64
	return &Pager{requests: make(chan heap.Span, waiting)}
}

func (p *Pager) serve() {
	const step = 256 << 10 // short, since the process cannot map or unmap anything meanwhile
	for span := range p.requests {
		for at := span.Start; at < span.End; at += step {
			heap.Populate(at, min(at+step, span.End))
		}
	}
}

// Request asks for a span whose bounds are multiples of heap.PageStep. It changes no byte.
func (p *Pager) Request(span heap.Span) {
	if p.Inline {
		heap.Populate(span.Start, span.End)
		return
	}
	p.start.Do(func() { p.running.Go(p.serve) })
	select {
	case p.requests <- span:
	default:
	}
}

// Close ends the pager.
func (p *Pager) Close() {
	close(p.requests)
	p.running.Wait()
}
