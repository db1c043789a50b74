package javathread

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// exitBatch keeps thousands of threads from costing the square of their number, in two places outside govmd.
//
// Linux gives a process a table of futexes that is sized by the processors, and each wake-up walks one of its chains.
// And Go finds a thread that exits by walking a list of all, newest first. So while many threads end and none starts,
// the system's threads stay a moment, and then go in that order.
type exitBatch struct {
	widen   sync.Once
	mu      sync.Mutex
	leavers []leaver
	lull    *time.Timer
}

type leaver struct {
	born int64
	free chan struct{}
}

const (
	crowdSize  = 256
	futexSlots = 16384
	// lullPerThread makes the wait for more leavers longer where going too soon costs more.
	lullPerThread = time.Millisecond / 2
)

// join hears of a thread that is about to start beside so many.
func (c *exitBatch) join(others int64) {
	if others >= crowdSize {
		c.widen.Do(func() { // kernels before 6.17 refuse, and have one large table
			go unix.Prctl(unix.PR_FUTEX_HASH, unix.PR_FUTEX_HASH_SET_SLOTS, futexSlots, 0, 0) //nolint:errcheck // see above
		})
	}
	c.disperse()
}

// leave returns when the calling thread, which has ended beside so many, should exit.
func (c *exitBatch) leave(born, others int64) {
	c.mu.Lock()
	if others < crowdSize && c.leavers == nil {
		c.mu.Unlock()
		return
	}
	self := leaver{born, make(chan struct{})}
	lull := time.Duration(max(others, crowdSize)) * lullPerThread
	if c.leavers = append(c.leavers, self); c.lull == nil {
		c.lull = time.AfterFunc(lull, c.disperse)
	}
	c.lull.Reset(lull)
	c.mu.Unlock()
	<-self.free
}

func (c *exitBatch) disperse() {
	c.mu.Lock()
	leavers := c.leavers
	c.leavers = nil
	c.mu.Unlock()
	slices.SortFunc(leavers, func(a, b leaver) int { return cmp.Compare(b.born, a.born) })
	for _, l := range leavers {
		close(l.free)
	}
}
