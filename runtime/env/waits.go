package env

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/event"
	"govm/runtime/thread"
)

// Identify returns the identity of a java.lang.Thread, given the kernel's id for it if it has one.
func Identify(reader *Thread, object heap.Ref, systemID int32) event.Identity {
	identity := event.Identity{JavaID: *ThreadNumber.At(object), SystemID: systemID}
	if name := ThreadName.Get(reader, object); name != 0 { // its constructor may still be running
		identity.Name = reader.String(name)
	}
	return identity
}

// CurrentIdentity returns the identity of t, or of the virtual thread that it carries.
func CurrentIdentity(t *Thread) event.Identity {
	switch t.Current {
	case 0:
		return event.Identity{Name: t.NativeName, SystemID: t.TID.Load()}
	case t.Object:
		return Identify(t, t.Object, t.TID.Load())
	}
	return Identify(t, t.Current, 0)
}

// Contention is what is noted of a wait to enter a monitor, while that has subscribers.
type Contention struct {
	since int64
	owner atomic.Pointer[event.Identity]
}

// Begin is for a thread that is about to wait for the object. It reaches no safepoint.
func (c *Contention) Begin(t *Thread, object heap.Ref) {
	c.since = 0
	events := t.VM.Events
	if events.MonitorContended.HasSubscribers() || events.MonitorEntered.HasSubscribers() {
		c.since = thread.Now()
		events.MonitorContended.Publish(event.Wait{Thread: t.Base(), Object: object, Since: c.since})
	}
}

// Released is for the thread that has given the monitor up, before it wakes the one that waits.
func (c *Contention) Released(by *thread.Thread) {
	if owner := ThreadOf(&by.Mutator); owner.VM.Events.MonitorEntered.HasSubscribers() {
		c.owner.Store(new(CurrentIdentity(owner)))
	}
}

// End is for the thread that has waited. It reaches no safepoint.
func (c *Contention) End(t *Thread, object heap.Ref) {
	if c.since != 0 {
		wait := event.Wait{Thread: t.Base(), Object: object, Since: c.since, Owner: c.owner.Swap(nil)}
		t.VM.Events.MonitorEntered.Publish(wait)
	}
}

const ownableClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

var exclusiveOwner = RefField{Class: ownableClass, Name: "exclusiveOwnerThread"}

// BeginPark describes a park that the current thread is about to begin, for EndPark.
func BeginPark(t *Thread) event.Wait {
	wait := event.Wait{Since: thread.Now()}
	blocker := ThreadParkBlocker.Get(t, t.Current)
	if blocker == 0 {
		return wait
	}
	for c := class.Of(blocker); c != nil; c = c.Super {
		if c.Name != ownableClass {
			continue
		}
		if owner := exclusiveOwner.Get(t, blocker); owner != 0 {
			wait.Owner = new(Identify(t, owner, 0))
		}
	}
	return wait
}

// EndPark publishes a park.
func EndPark(t *Thread, wait event.Wait) {
	wait.Thread, wait.Object = t.Base(), ThreadParkBlocker.Get(t, t.Current)
	t.VM.Events.Parked.Publish(wait)
}
