package thread

import (
	"sync"
	"sync/atomic"

	"govm/gc/work"
)

// errand is a thread's part in a Handshake.
type errand struct {
	due atomic.Bool
	// running is held by whoever runs the errand.
	running sync.Mutex
}

// Handshake runs visit once for each thread while that thread's frames stand still, and stops no other for it:
// a running thread does it itself at its next poll, and the caller does it for a safe one. Visit must not reach a
// safepoint, and the caller is not a running thread.
func (w *World) Handshake(visit func(*Thread)) {
	w.Exclusive(nil, func() {
		w.visit = visit
		for _, t := range w.threads {
			if t.errand.due.Store(true); !t.IsSafe() {
				t.RequestPoll()
			}
		}
		for _, t := range w.threads {
			for wait := work.Backoff(0); t.errand.due.Load(); wait.Pause() {
				if t.IsSafe() {
					t.runErrand()
				}
			}
		}
	})
}

// runErrand returns once t has no errand. So a thread that calls it as it leaves a safe region waits for a visitor.
func (t *Thread) runErrand() {
	if !t.errand.due.Load() {
		return
	}
	t.errand.running.Lock()
	defer t.errand.running.Unlock()
	if t.errand.due.Load() {
		t.world.visit(t)
		t.errand.due.Store(false)
	}
}
