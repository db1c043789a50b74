package loader

import (
	"sync"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
)

// A debugger sets a class's breakpoints when it hears that the class is prepared. So no other thread may initialise the
// class, and go on to run it, until the subscribers have returned.

// announcement is a ClassPrepared event in progress.
type announcement struct {
	by    *env.Thread
	ended chan struct{}
}

// announcements maps each class to its *announcement.
var announcements sync.Map

// markLinked ends the linking of c.
func markLinked(t *env.Thread, c *class.Class) {
	prepared := &t.VM.Events.ClassPrepared
	if !prepared.HasSubscribers() {
		c.Linked.Store(true)
		return
	}
	own := &announcement{t, make(chan struct{})}
	if _, isTaken := announcements.LoadOrStore(c, own); isTaken {
		return
	}
	defer close(own.ended)
	defer announcements.Delete(c)
	if !c.Linked.Swap(true) {
		prepared.Publish(event.ThreadClass{Thread: &t.Thread, Class: c})
	}
}

// awaitAnnouncement returns once no other thread is announcing c.
func awaitAnnouncement(t *env.Thread, c *class.Class) {
	if !t.VM.Events.ClassPrepared.HasSubscribers() {
		return
	}
	if other, ok := announcements.Load(c); ok && other.(*announcement).by != t {
		t.Blocked(func() { <-other.(*announcement).ended })
	}
}
