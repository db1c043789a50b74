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
		object := subject.Ref()
		if class.Of(object).Name == virtualClass {
			alive = describeVirtual(t, &state, object)
		} else if other := javathread.ThreadFor(object); other != nil {
			_, carries := other.VirtualEntry()
			state.Status, alive = other.Status(), true
			if !carries {
				state.Awaited = t.Handle(other.Awaited)
			}
			describeStack(t, &state, other, carries)
		}
	})
	return state, alive
}

func describeVirtual(t *env.Thread, state *ThreadState, object heap.Ref) (alive bool) {
	continuation := virtualContinuation.Get(t, object)
	for _, carrier := range javathread.Threads(t.VM) {
		entry, found := carrier.VirtualEntry()
		if found && *entry.FP.Ref(stack.EntryContinuation) == continuation && entry.FP != carrier.FP {
			state.Status = carrier.Status()
			state.Carrier, state.Awaited = t.Handle(carrier.Object), t.Handle(carrier.Awaited)
			describeStack(t, state, carrier, false)
			return true
		}
	}
	view, waiter := viewStack(t, continuation)
	if waiter != 0 {
		view.Awaited = waiters.all.Items[waiter-1].Awaited
	}
	state.Status, state.Awaited = unmountedStatus(t, object), t.Handle(view.Awaited)
	describeStack(t, state, view, false)
	return state.Status != env.Terminated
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
