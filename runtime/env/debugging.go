package env

import "govm/gc/heap"

// Debugging is a thread's part in debugging. Package debug derives it from what is asked of the thread's current
// java.lang.Thread. Others change it only in a pause.
type Debugging struct {
	// Attention is set while anything is asked of the thread. It is all that a run without a debugger looks at.
	Attention bool
	// Interprets is set while the thread must neither go on in compiled code nor enter any.
	Interprets bool
	Tracing    Tracing
	// Suspends is set if it is the debugger that has set Suspended.
	Suspends bool
	// InTransition is set while a virtual thread is being mounted or unmounted, and Unsuspendable while it holds a lock
	// that its carrier needs.
	InTransition, Unsuspendable bool
	// Linking counts the instructions that the thread is linking. It does not step through the code which that runs.
	Linking int
	// Reported is an exception whose throw has been reported, and that has since left an upcall.
	Reported heap.Ref
	// Requests is nil if nothing was ever asked of the current java.lang.Thread.
	Requests DebugRequests
}

// DebugRequests is what package debug keeps for a java.lang.Thread.
type DebugRequests interface{ IsSuspended() bool }

// Tracing is a set of the events for which a thread has to run plain bodies only.
type Tracing uint8

// The events.
const (
	TraceSteps Tracing = 1 << iota
	TraceEntries
	TraceExits
)

// ReturnFromNative is ReturnFromFrame for the end of a native, at which a debugger may hold the thread.
func (t *Thread) ReturnFromNative(result Value) Outcome {
	if t.Debug.Attention {
		return t.VM.Engine.ReturnObserved(t, result)
	}
	return t.ReturnFromFrame(result)
}

// SetInTransition says that t begins or has ended the mounting or unmounting of a virtual thread.
func (t *Thread) SetInTransition(begins bool) {
	if hook := t.VM.Hooks.InTransition; hook != nil {
		hook(t, begins)
	}
}
