package thread

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	_ "unsafe" // for fatal
)

// Safepoints are cooperative. To stop the world, Stop sets World.stopping, asks each running thread to poll, and waits
// until all are safe. A thread that is safe already, as in a blocking call, is not disturbed.
//
// Stop writes stopping and then reads each thread's state; LeaveSafe writes its state and then reads stopping. Both are
// sequentially consistent, so at least one side sees the other, and no thread leaves a safe region unnoticed.
// A thread that calls C changes its state so often that it leaves its fence to the other side (fence.go).

// A thread is running, and may hold raw references, or it is safe, and touches neither the heap nor its frames.
const (
	safe = iota
	running
)

// World is the set of threads that a pause stops.
type World struct {
	// turn is held for a whole pause, and to change the set.
	turn     sync.Mutex
	threads  []*Thread
	index    map[*Thread]int
	stopping atomic.Uint32
	// holds counts the calls of Hold in progress.
	holds     int
	monitors  monitorTable
	criticals criticals
	// visit is the operation of the Handshake in progress.
	visit func(*Thread)

	pauses, pausedNanos, syncNanos atomic.Int64
}

// Safepoints are the pauses so far. SyncNanos is the part of their time spent waiting for threads to stop.
type Safepoints struct{ Count, Nanos, SyncNanos int64 }

// Safepoints may be called from any goroutine.
func (w *World) Safepoints() Safepoints {
	return Safepoints{w.pauses.Load(), w.pausedNanos.Load(), w.syncNanos.Load()}
}

// Add adds t, which starts out safe. The caller is the running thread self, or nil. No pause is in progress
// while joined runs.
func (w *World) Add(self, t *Thread, joined func()) {
	w.Exclusive(self, func() {
		if w.index == nil {
			w.index = make(map[*Thread]int)
		}
		t.world = w
		w.index[t] = len(w.threads)
		w.threads = append(w.threads, t)
		joined()
	})
}

// Remove takes t out for good. The caller is the running thread self, which may be t.
func (w *World) Remove(self, t *Thread, left func()) {
	w.Exclusive(self, func() {
		left()
		last := w.threads[len(w.threads)-1]
		w.threads[w.index[t]], w.index[last] = last, w.index[t]
		w.threads[len(w.threads)-1], w.threads = nil, w.threads[:len(w.threads)-1]
		delete(w.index, t)
	})
}

// Exclusive runs f between pauses, with the set of threads fixed. The caller self, or nil, may reach a safepoint
// before f; f must not reach one.
func (w *World) Exclusive(self *Thread, f func()) {
	if !w.turn.TryLock() {
		if self != nil {
			self.EnterSafe()
		}
		w.turn.Lock()
		if self != nil {
			self.state.Store(running)
			if w.holds > 0 {
				self.RequestPoll()
			}
		}
	}
	defer w.turn.Unlock()
	f()
}

// Threads lists the threads, inside Exclusive or Stop.
func (w *World) Threads() []*Thread { return w.threads }

// Stop runs operation while every other thread is safe. The caller is the running thread self, or nil.
func (w *World) Stop(self *Thread, operation func()) {
	w.Exclusive(self, func() {
		start := Now()
		w.stopping.Store(1)
		defer func() {
			if failure := recover(); failure != nil { // the threads must not go on, in a heap that may be half moved
				fatal(fmt.Sprint(failure))
			}
			w.pauses.Add(1)
			w.pausedNanos.Add(Now() - start)
			if w.holds == 0 {
				w.stopping.Store(0)
				futexWake(&w.stopping, math.MaxInt32)
			}
		}()
		fenceFor(w.threads...)
		for _, t := range w.threads {
			if t != self && t.state.Load() == running {
				t.RequestPoll()
			}
		}
		for _, t := range w.threads {
			for spins := 0; t != self && t.state.Load() == running; spins++ {
				if spins > spinLimit {
					futexWait(&t.state, running, 0)
				}
			}
		}
		w.syncNanos.Add(Now() - start)
		operation()
	})
}

// fatal ends the process as a panic does, but runs no deferred call. Go keeps it for such use: go.dev/issue/67401.
//
//go:linkname fatal runtime.throw
func fatal(message string)

// Hold keeps the threads stopped from one pause to the next while f runs. The caller is not a running thread.
// A thread that was waiting for its turn still gets it, and stops at its next poll.
func (w *World) Hold(f func()) {
	w.Stop(nil, func() { w.holds++ })
	defer w.Stop(nil, func() { w.holds-- })
	f()
}

// RequestPoll makes t leave the interpreter's loop at its next call or branch.
func (t *Thread) RequestPoll() { t.Limit.Store(math.MaxUint) }

// Poll withdraws a request to poll, and waits out any pause.
func (t *Thread) Poll() {
	t.Limit.Store(uintptr(t.floor))
	if t.world.stopping.Load() != 0 {
		t.EnterSafe()
		t.LeaveSafe()
	}
	t.runHandshake()
}

// IsSafe reports whether t is in a safe region, where its frames stand still.
func (t *Thread) IsSafe() bool { return t.state.Load() == safe }

// EnterSafe begins a safe region, in which pauses go ahead without t.
//
//go:nosplit
func (t *Thread) EnterSafe() {
	t.setState(safe)
	if t.world.stopping.Load() != 0 {
		futexWake(&t.state, 1)
	}
}

// LeaveSafe ends a safe region, once no pause is in progress.
func (t *Thread) LeaveSafe() {
	t.setState(running)
	for t.world.stopping.Load() != 0 {
		t.EnterSafe()
		futexWait(&t.world.stopping, 1, 0)
		t.setState(running)
	}
	t.runHandshake()
}

// TryLeaveSafe is LeaveSafe that gives up rather than wait. It and EnterSafe may run on C's stack.
//
//go:nosplit
func (t *Thread) TryLeaveSafe() bool {
	t.setState(running)
	if t.world.stopping.Load() != 0 || t.handshake.due.Load() {
		t.EnterSafe()
		return false
	}
	return true
}

// Blocked runs wait in a safe region.
func (t *Thread) Blocked(wait func()) {
	t.EnterSafe()
	defer t.LeaveSafe()
	wait()
}
