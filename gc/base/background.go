package base

import (
	"sync"
	"sync/atomic"
	"time"

	"govm/gc/work"
)

// Background is the thread that runs a collector's cycles between its pauses, and the count of those cycles.
type Background struct {
	work.Gate
	// Stopping tells the thread to return.
	Stopping bool
	// Launch starts the thread unless it has started. Any goroutine may call it.
	Launch func()

	wake    chan struct{}
	timer   *time.Timer
	running sync.WaitGroup

	started  atomic.Uint64
	endLock  sync.Mutex
	hasEnded sync.Cond
	ended    uint64
}

// Start runs the thread, inside the gate. Wanted is the flag by which a pause interrupts it.
func (b *Background) Start(wanted *atomic.Bool, run func()) {
	b.Prepare(wanted, run)
	b.Launch()
}

// Prepare is Start, but leaves the thread for the first Launch or Signal, so that a short run never has one.
func (b *Background) Prepare(wanted *atomic.Bool, run func()) {
	b.Wanted = wanted
	b.wake = make(chan struct{}, 1)
	b.hasEnded.L = &b.endLock
	b.Launch = sync.OnceFunc(func() {
		b.running.Go(func() {
			b.timer = time.NewTimer(time.Hour)
			defer b.timer.Stop()
			b.Enter()
			defer b.Leave()
			run()
		})
	})
}

// Stop runs abandon, which may cut a cycle short, as a pause would be run, and waits for the thread to return.
func (b *Background) Stop(abandon func()) {
	b.Shut()
	b.Stopping = true
	abandon()
	b.Open()
	b.Signal()
	b.running.Wait()
}

// Signal ends the thread's present or next Rest. Any goroutine may call it.
func (b *Background) Signal() {
	b.Launch()
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// Rest is how the thread waits outside the gate for a signal, and no longer than the limit unless that is zero.
func (b *Background) Rest(limit time.Duration) {
	b.Leave()
	defer b.Enter()
	b.timer.Stop()
	if limit > 0 {
		b.timer.Reset(limit)
	}
	select {
	case <-b.wake:
	case <-b.timer.C:
	}
}

// Started returns how many cycles have started.
func (b *Background) Started() uint64 { return b.started.Load() }

// CountStart notes that a pause has started a cycle, and wakes the thread.
func (b *Background) CountStart() {
	b.started.Add(1)
	b.Signal()
}

// CountEnd notes that the thread has finished a cycle.
func (b *Background) CountEnd() {
	b.endLock.Lock()
	defer b.endLock.Unlock()
	b.ended++
	b.hasEnded.Broadcast()
}

// AwaitEnd waits for the cycle in progress, if there is one.
func (b *Background) AwaitEnd() {
	b.endLock.Lock()
	defer b.endLock.Unlock()
	for started := b.Started(); b.ended < started; {
		b.hasEnded.Wait()
	}
}
