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
	running  sync.WaitGroup
}

// NewPager starts a pager.
func NewPager() *Pager {
	// A step is short, since the process cannot map or unmap anything meanwhile.
	const waiting, step = 64, 256 << 10
	p := &Pager{requests: make(chan heap.Span, waiting)}
	p.running.Go(func() {
		for span := range p.requests {
			for at := span.Start; at < span.End; at += step {
				heap.Populate(at, min(at+step, span.End))
			}
		}
	})
	return p
}

// Request asks for a span whose bounds are multiples of heap.PageStep. It changes no byte.
func (p *Pager) Request(span heap.Span) {
	if p.Inline {
		heap.Populate(span.Start, span.End)
		return
	}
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
