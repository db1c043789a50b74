package thread

import (
	"sync"
	"sync/atomic"

	"govm/gc/work"
)

// A handshake visits each thread without a global pause. A thread's due flag is cleared only after its visit, and a
// thread checks the flag as it leaves a safe region, so it cannot touch its frames while another visits them.

// handshakeState is a thread's part in a Handshake.
type handshakeState struct {
	due atomic.Bool
	// running is held by whoever runs the visit: the thread itself, or the caller of Handshake.
	running sync.Mutex
}

// Handshake runs visit once for each thread while that thread's frames stand still, and stops no other for it:
// a running thread does it itself at its next poll, and the caller does it for a safe one. Visit must not reach a
// safepoint, and the caller is not a running thread.
func (w *World) Handshake(visit func(*Thread)) {
	w.Exclusive(nil, func() {
		w.visit = visit
		for _, t := range w.threads {
			t.handshake.due.Store(true)
		}
		fenceFor(w.threads...)
		for _, t := range w.threads {
			if !t.IsSafe() {
				t.RequestPoll()
			}
		}
		for _, t := range w.threads {
			for wait := work.Backoff(0); t.handshake.due.Load(); wait.Pause() {
				if t.IsSafe() {
					t.runHandshake()
				}
			}
		}
	})
}

// runHandshake returns once t has no visit due. So a thread that calls it as it leaves a safe region waits for a
// visitor.
func (t *Thread) runHandshake() {
	if !t.handshake.due.Load() {
		return
	}
	t.handshake.running.Lock()
	defer t.handshake.running.Unlock()
	if t.handshake.due.Load() {
		t.world.visit(t)
		t.handshake.due.Store(false)
	}
}

// Survey calls ifSafe for each thread that is safe, while its frames stand still, and ifRunning for the others. It
// waits for no thread. Neither may reach a safepoint, and the caller is not a running thread.
func (w *World) Survey(ifSafe, ifRunning func(*Thread)) {
	w.Exclusive(nil, func() {
		for _, t := range w.threads {
			t.handshake.running.Lock()
			t.handshake.due.Store(true)
			fenceFor(t)
			isSafe := t.IsSafe()
			if isSafe {
				ifSafe(t)
			}
			t.handshake.due.Store(false)
			t.handshake.running.Unlock()
			if !isSafe {
				ifRunning(t)
			}
		}
	})
}
