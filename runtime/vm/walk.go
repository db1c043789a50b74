package vm

import "govm/gc/heap"

// Walk is a walk of a stack that stops and goes on, while the stack's frames stay as they are.
type Walk struct {
	t    *Thread
	next Frame
	// held is where the locks of next end in the lock stack.
	held int
}

// NewWalk starts at the top of a continuation that has yielded, or for null at the top of t's own stack.
func (t *Thread) NewWalk(continuation heap.Ref) *Walk {
	if continuation != 0 {
		t, _ = t.view(continuation)
	}
	return &Walk{t: t, next: t.top(), held: t.Held}
}

// Done reports whether the walk is past the last frame.
func (w *Walk) Done() bool { return w.next.FP == w.t.Top() || w.t.endsCurrent(&w.next) }

// Frame returns the frame in hand.
func (w *Walk) Frame() Frame { return w.next }

// Location returns where the frame in hand stands.
func (w *Walk) Location() Location { return w.next.Location() }

// Monitors lists the monitors that the frame in hand has entered.
func (w *Walk) Monitors() []Entered { return w.t.MonitorsOf(w.next, w.held) }

// Step goes on to the caller.
func (w *Walk) Step() {
	w.held -= w.t.LocksOf(w.next, w.held)
	for w.t.stepOut(&w.next); !w.Done() && w.next.method() == 0; {
		w.t.stepOut(&w.next)
	}
}
