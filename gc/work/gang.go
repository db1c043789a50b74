// Package work shares a collection among threads: a gang of workers, and queues that they steal from.
package work

import (
	"sync"
	"sync/atomic"
)

// Job is work for a gang. Workers claim its parts as they go, because only worker 0 is sure to come:
// any other may come late, twice or never.
type Job interface {
	Work(worker int)
}

// Gang is the caller of Run, as worker 0, and helpers that sleep between jobs. Nobody waits for a helper to wake,
// so a short pause on a busy machine costs no more than with one thread.
type Gang struct {
	helpers []chan struct{}
	// used is how many of the helpers Run wakes, and started how many it ever has.
	used, started int
	job           Job
	// door counts the helpers at work, and has doorOpen set while more may join.
	door    atomic.Int32
	running sync.WaitGroup
}

const doorOpen = 1 << 30

// NewGang returns a gang of size workers. Each helper starts when it is first called.
func NewGang(size int) *Gang {
	g := &Gang{used: max(size-1, 0)}
	g.helpers = make([]chan struct{}, g.used)
	for i := range g.helpers {
		g.helpers[i] = make(chan struct{}, 1)
	}
	return g
}

func (g *Gang) startHelper(worker int) {
	g.running.Go(func() {
		for range g.helpers[worker-1] {
			g.help(worker)
		}
	})
}

// Size returns the number of workers.
func (g *Gang) Size() int { return len(g.helpers) + 1 }

// Use makes later runs call on only so many of the workers.
func (g *Gang) Use(workers int) { g.used = min(max(workers-1, 0), len(g.helpers)) }

func (g *Gang) help(worker int) {
	for door := g.door.Load(); door&doorOpen != 0; door = g.door.Load() {
		if g.door.CompareAndSwap(door, door+1) {
			g.job.Work(worker)
			g.door.Add(-1)
			return
		}
	}
}

// Run returns once every worker that joined the job has finished. One job runs at a time.
func (g *Gang) Run(job Job) {
	g.job = job
	g.Call()
	g.finish()
}

// RunAlone is Run without helpers, unless worker 0 calls them on the way.
func (g *Gang) RunAlone(job Job) {
	g.job = job
	g.finish()
}

// Call lets the helpers join the job.
func (g *Gang) Call() {
	g.door.Store(doorOpen)
	for g.started < g.used {
		g.started++
		g.startHelper(g.started)
	}
	for _, wake := range g.helpers[:g.used] {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}

func (g *Gang) finish() {
	g.job.Work(0)
	g.door.And(^doorOpen)
	for wait := Backoff(0); g.door.Load() != 0; {
		wait.Pause()
	}
}

// Close ends the helpers.
func (g *Gang) Close() {
	for _, wake := range g.helpers {
		close(wake)
	}
	g.running.Wait()
}
