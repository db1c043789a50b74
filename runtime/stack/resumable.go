package stack

// Walk is a walk of a stack that stops and goes on, while the stack's frames stay as they are.
type Walk struct {
	// Stack is a thread's own, or a copy of a continuation's.
	Stack *Stack
	next  Frame
	// held is where the locks of next end in the lock stack.
	held int
}

// NewWalk starts at the top frame.
func (t *Stack) NewWalk() *Walk { return &Walk{Stack: t, next: t.TopFrame(), held: t.Held} }

// Done reports whether the walk is past the last frame.
func (w *Walk) Done() bool { return w.next.FP == w.Stack.Top() || w.Stack.endsCurrent(&w.next) }

// Frame returns the frame in hand.
func (w *Walk) Frame() Frame { return w.next }

// Location returns where the frame in hand stands.
func (w *Walk) Location() Location { return w.next.Location() }

// Monitors lists the monitors that the frame in hand has entered.
func (w *Walk) Monitors() []Entered { return w.Stack.MonitorsOf(w.next, w.held) }

// Step goes on to the caller.
func (w *Walk) Step() {
	w.held -= w.Stack.LocksOf(w.next, w.held)
	for w.Stack.stepOut(&w.next); !w.Done() && w.next.MethodMeta() == 0; {
		w.Stack.stepOut(&w.next)
	}
}
