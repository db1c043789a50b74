package rawmonitor

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"govm/runtime/jvmti"
)

type monitor struct {
	// held is locked for as long as there is an owner, who alone uses depth and waiters.
	held    sync.Mutex
	owner   atomic.Int32
	depth   int
	waiters []*waiter
}

// waiter is a thread in the wait set.
type waiter struct {
	// isDone is set by a notification, or by the thread when it gives up. Whichever is second does not count.
	isDone atomic.Bool
	wake   func()
}

func (m *monitor) enter(self caller) {
	if m.owner.Load() == self.id {
		m.depth++
	} else {
		m.acquire(self, 1)
	}
}

func (m *monitor) acquire(self caller, depth int) {
	m.held.Lock()
	for self.isSuspended() {
		m.held.Unlock()
		self.awaitResumption()
		m.held.Lock()
	}
	m.owner.Store(self.id)
	m.depth = depth
}

func (m *monitor) release() {
	m.owner.Store(0)
	m.held.Unlock()
}

func (m *monitor) requireOwner(self caller) {
	jvmti.Require(m.owner.Load() == self.id, jvmti.ErrNotMonitorOwner)
}

func (m *monitor) exit(self caller) {
	m.requireOwner(self)
	m.depth--
	if m.depth == 0 {
		m.release()
	}
}

// abandon fails if another thread has the monitor.
func (m *monitor) abandon(self caller) {
	if m.owner.Load() != 0 {
		m.requireOwner(self)
		m.release()
	}
}

// wait takes a timeout of 0 for none.
func (m *monitor) wait(self caller, timeout time.Duration) {
	m.requireOwner(self)
	w, sleep := self.prepareWait()
	m.waiters = append(m.waiters, w)
	depth := m.depth
	m.release()
	sleep(timeout)
	isInterrupted := !w.isDone.Swap(true) && self.takeInterrupt()
	m.acquire(self, depth)
	m.waiters = slices.DeleteFunc(m.waiters, func(other *waiter) bool { return other == w })
	jvmti.Require(!isInterrupted, jvmti.ErrInterrupt)
}

func (m *monitor) notify(self caller, all bool) {
	m.requireOwner(self)
	for len(m.waiters) > 0 {
		w := m.waiters[0]
		m.waiters = m.waiters[1:]
		if w.isDone.Swap(true) {
			continue
		}
		w.wake()
		if !all {
			return
		}
	}
}
