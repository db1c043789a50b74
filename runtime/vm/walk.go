package vm

import "govm/gc/heap"

// Walk is a walk of a stack that stops and goes on, while the stack's frames stay as they are.
type Walk struct {
	t    *Thread
	next Frame
}

// NewWalk starts at the top of a continuation that has yielded, or for null at the top of t's own stack.
func (t *Thread) NewWalk(continuation heap.Ref) *Walk {
	if continuation != 0 {
		t, _ = t.view(continuation)
	}
	return &Walk{t: t, next: t.top()}
}

// Done reports whether the walk is past the last frame.
func (w *Walk) Done() bool { return w.next.FP == w.t.Top() || w.t.endsCurrent(&w.next) }

// Location returns where the frame in hand stands.
func (w *Walk) Location() Location { return w.next.Location() }

// Step goes on to the caller.
func (w *Walk) Step() {
	for w.t.stepOut(&w.next); !w.Done() && w.next.method() == 0; {
		w.t.stepOut(&w.next)
	}
}
