package env

import (
	"sync/atomic"

	"govm/runtime/thread"
)

// Tally counts a thread's waits of one kind, and times them while VM.TimeContention is set.
type Tally struct {
	count, nanos atomic.Int64
	// since is when the wait in progress began, untimed if it is not being timed, and 0 if there is none.
	since atomic.Int64
}

const untimed = -1

func clockIf(timed bool) int64 {
	if timed {
		return thread.Now()
	}
	return untimed
}

// begin does nothing in the middle of a wait.
func (c *Tally) begin(vm *VM) {
	if c.since.Load() == 0 {
		c.count.Add(1)
		c.since.Store(clockIf(vm.TimeContention.Load()))
	}
}

func (c *Tally) end() {
	if since := c.since.Swap(0); since > 0 {
		c.nanos.Add(thread.Now() - since)
	}
}

// Read returns the number of waits and their time, with the one in progress, in a pause.
func (c *Tally) Read() (count, nanos int64) {
	if since := c.since.Load(); since > 0 {
		nanos = thread.Now() - since
	}
	return c.count.Load(), nanos + c.nanos.Load()
}

// ResetTime forgets the time so far, in a pause.
func (c *Tally) ResetTime(timed bool) {
	c.nanos.Store(0)
	if c.since.Load() != 0 {
		c.since.Store(clockIf(timed))
	}
}
