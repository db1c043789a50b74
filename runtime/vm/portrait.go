package vm

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/meta"
)

// Portrait is a thread, platform or virtual, as one moment finds it.
type Portrait struct {
	Status Status
	// Carrier is set for a virtual thread that is mounted, and Awaited for a thread that waits for a monitor or in one.
	Carrier, Awaited Handle
	// Locations are the visible frames.
	Locations []Location
	Monitors  []HeldMonitor
}

// HeldMonitor is a monitor, and the index of the location that took it. An object that was never allocated is null.
type HeldMonitor struct {
	Object Handle
	Frame  int
}

// Portray describes a java.lang.Thread, and reports whether it is alive.
func (t *Thread) Portray(subject Handle) (p Portrait, alive bool) {
	t.VM.StopTheWorld(t, func() {
		object := subject.Ref()
		if class.Of(object).Name == virtualClass {
			alive = t.portrayVirtual(&p, object)
		} else if other := t.VM.ThreadFor(object); other != nil {
			_, carries := other.virtualEntry()
			if p.Status, alive = other.Status(), true; !carries {
				p.Awaited = t.Handle(other.Awaited)
			}
			t.portrayStack(&p, other, carries)
		}
	})
	return p, alive
}

func (t *Thread) portrayVirtual(p *Portrait, object heap.Ref) (alive bool) {
	continuation := virtualContinuation.Get(t, object)
	for _, carrier := range t.VM.Threads() {
		if entry, found := carrier.virtualEntry(); found && *entry.FP.Ref(entryContinuation) == continuation && entry.FP != carrier.FP {
			p.Status, p.Carrier, p.Awaited = carrier.Status(), t.Handle(carrier.Object), t.Handle(carrier.Awaited)
			t.portrayStack(p, carrier, false)
			return true
		}
	}
	view, waiter := t.view(continuation)
	if waiter != 0 {
		view.Awaited = t.VM.waiters.all.items[waiter-1].Awaited
	}
	p.Status, p.Awaited = t.unmountedStatus(object), t.Handle(view.Awaited)
	t.portrayStack(p, view, false)
	return p.Status != Terminated
}

// unmountedStatus gives Terminated for a thread that has not started too.
func (t *Thread) unmountedStatus(virtual heap.Ref) Status {
	state := stateOf(virtual).Load() &^ t.virtualStateNamed("SUSPENDED")
	for _, known := range [...]struct {
		name   string
		status Status
	}{
		{"PARKED", Parked}, {"TIMED_PARKED", ParkedTimed}, {"BLOCKED", Blocked}, {"BLOCKING", Blocked}, {"WAIT", InObjectWait},
		{"TIMED_WAIT", InTimedObjectWait}, {"NEW", Terminated}, {"TERMINATED", Terminated},
	} {
		if class.Of(virtual).FieldNamed(known.name) != nil && state == t.virtualStateNamed(known.name) {
			return known.status
		}
	}
	return Runnable
}

// portrayStack takes the frames of a carrier, or else those above any virtual thread's entry.
func (t *Thread) portrayStack(p *Portrait, other *Thread, ofCarrier bool) {
	held, wanted := other.Held, !ofCarrier
	for f := range other.Frames() {
		if other.isVirtualEntry(&f) {
			wanted = !wanted
		}
		monitors := other.MonitorsOf(f, held)
		if held -= other.LocksOf(f, held); !wanted {
			continue
		}
		for _, lock := range monitors {
			if lock.Object == 0 || lock.Object != other.Awaited {
				p.Monitors = append(p.Monitors, HeldMonitor{t.Handle(lock.Object), len(p.Locations)})
			}
		}
		if !f.Is(meta.Hidden) {
			p.Locations = append(p.Locations, f.Location())
		}
	}
	t.Keep(p.Locations)
}
