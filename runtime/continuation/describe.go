package continuation

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/meta"
	"govm/runtime/stack"
)

// ThreadState is a thread, platform or virtual, as one moment finds it.
type ThreadState struct {
	Status env.Status
	// Carrier is set for a virtual thread that is mounted, and Awaited for a thread that waits for a monitor or in one.
	Carrier, Awaited env.Handle
	// Locations are the visible frames.
	Locations []stack.Location
	Monitors  []HeldMonitor
}

// HeldMonitor is a monitor, and the index of the location that took it. An object that was never allocated is null.
type HeldMonitor struct {
	Object env.Handle
	Frame  int
}

// DescribeThread describes a java.lang.Thread, and reports whether it is alive.
func DescribeThread(t *env.Thread, subject env.Handle) (state ThreadState, alive bool) {
	t.VM.StopTheWorld(t, func() {
		var found Whereabouts
		found, alive = Locate(t, subject.Ref())
		state.Status = found.Status
		if found.Stack == nil {
			return
		}
		if IsVirtual(subject.Ref()) && !found.IsCopy {
			state.Carrier = t.Handle(found.Stack.Object)
		}
		if !found.IsCarrier {
			state.Awaited = t.Handle(found.Stack.Awaited)
		}
		describeStack(t, &state, found.Stack, found.IsCarrier)
	})
	return state, alive
}

// Whereabouts says where the frames of a thread, platform or virtual, are.
type Whereabouts struct {
	// Stack has the frames. Those of a carrier lie below its virtual thread's entry, and any other's above.
	Stack  *env.Thread
	Status env.Status
	// IsCarrier is set for a platform thread that carries a virtual one. IsCopy is set for a virtual thread that is not
	// mounted, whose Stack is only for reading.
	IsCarrier, IsCopy bool
}

// Frames yields the thread's frames from the top. Those that traces hide are among them.
func (w Whereabouts) Frames(yield func(stack.Frame) bool) {
	wanted := !w.IsCarrier
	for f := range w.Stack.Frames() {
		if w.Stack.IsVirtualEntry(&f) {
			wanted = !wanted
		} else if wanted && !yield(f) {
			return
		}
	}
}

// HasStarted reports whether a virtual thread has ever been started.
func HasStarted(t *env.Thread, virtual heap.Ref) bool {
	return stateOf(virtual).Load() != virtualStateNamed(t, "NEW")
}

// IsVirtual reports whether a java.lang.Thread runs in a continuation.
func IsVirtual(object heap.Ref) bool { return class.Of(object).Name == virtualClass }

// IsAlive reports whether a virtual thread has started and not ended.
func IsAlive(t *env.Thread, virtual heap.Ref) bool {
	return unmountedStatus(t, virtual) != env.Terminated
}

// Locate finds a java.lang.Thread, and reports whether it is alive. The world is stopped, or it is t's current thread.
func Locate(t *env.Thread, object heap.Ref) (found Whereabouts, alive bool) {
	if IsVirtual(object) {
		found = locateVirtual(t, object)
		return found, found.Status != env.Terminated
	}
	other := javathread.ThreadFor(object)
	if other == nil {
		return found, false
	}
	_, carries := other.VirtualEntry()
	return Whereabouts{Stack: other, Status: other.Status(), IsCarrier: carries}, true
}

func locateVirtual(t *env.Thread, object heap.Ref) Whereabouts {
	if object == t.Current {
		return Whereabouts{Stack: t, Status: t.Status()}
	}
	continuation := virtualContinuation.Get(t, object)
	for _, carrier := range javathread.Threads(t.VM) {
		entry, found := carrier.VirtualEntry()
		if found && *entry.FP.Ref(stack.EntryContinuation) == continuation && entry.FP != carrier.FP {
			return Whereabouts{Stack: carrier, Status: carrier.Status()}
		}
	}
	view, waiter := viewStack(t, continuation)
	if waiter != 0 {
		view.Awaited = waiters.all.Items[waiter-1].Awaited
	}
	return Whereabouts{Stack: view, Status: unmountedStatus(t, object), IsCopy: true}
}

// unmountedStatus gives Terminated for a thread that has not started too.
func unmountedStatus(t *env.Thread, virtual heap.Ref) env.Status {
	state := stateOf(virtual).Load() &^ virtualStateNamed(t, "SUSPENDED")
	for _, known := range [...]struct {
		name   string
		status env.Status
	}{
		{"PARKED", env.Parked}, {"TIMED_PARKED", env.ParkedTimed},
		{"BLOCKED", env.Blocked}, {"BLOCKING", env.Blocked},
		{"WAIT", env.InObjectWait}, {"TIMED_WAIT", env.InTimedObjectWait},
		{"NEW", env.Terminated}, {"TERMINATED", env.Terminated},
	} {
		if class.Of(virtual).FieldNamed(known.name) != nil && state == virtualStateNamed(t, known.name) {
			return known.status
		}
	}
	return env.Runnable
}

// describeStack takes the frames of a carrier, or else those above any virtual thread's entry.
func describeStack(t *env.Thread, state *ThreadState, other *env.Thread, ofCarrier bool) {
	held, wanted := other.Held, !ofCarrier
	for f := range other.Frames() {
		if other.IsVirtualEntry(&f) {
			wanted = !wanted
		}
		monitors := other.MonitorsOf(f, held)
		held -= other.LocksOf(f, held)
		if !wanted {
			continue
		}
		for _, lock := range monitors {
			if lock.Object == 0 || lock.Object != other.Awaited {
				state.Monitors = append(state.Monitors, HeldMonitor{t.Handle(lock.Object), len(state.Locations)})
			}
		}
		if !f.Is(meta.Hidden) {
			state.Locations = append(state.Locations, f.Location())
		}
	}
	t.Keep(state.Locations)
}
