package inspect

import (
	"cmp"
	"slices"

	"govm/gc/heap"
	"govm/internal/cycle"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/stack"
)

// Thread is a Java thread as a pause finds it.
type Thread struct {
	*env.Thread
	// Number is what Thread.getId returns.
	Number int64
	// Blocker is what the thread waits for, in the way that Wait says. Owner is the thread that has it, or nil.
	Blocker heap.Ref
	Wait    Wait
	Owner   *Thread
	// Synchronizers are the ownable synchronizers that it holds, once FindSynchronizers has run.
	Synchronizers []heap.Ref
}

// Wait is a way of waiting for an object.
type Wait uint8

// The ways.
const (
	NotWaiting Wait = iota
	// Entering is the wait for a monitor.
	Entering
	// Waiting is Object.wait until the thread is woken, and Reentering the rest of it.
	Waiting
	Reentering
	// Parking is LockSupport.park with a blocker.
	Parking
)

// Monitor is an entry into an object's monitor.
type Monitor struct {
	stack.Entered
	// Frame counts from the innermost, which is 0. It is -1 if the VM entered the monitor outside any frame.
	Frame int
}

const ownableClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

var exclusiveOwner = env.RefField{Class: ownableClass, Name: "exclusiveOwnerThread"}

// Threads lists the live threads in the order of their numbers.
func (w *World) Threads() []*Thread {
	var threads []*Thread
	owners := make(map[heap.Ref]*Thread)
	for _, t := range w.threads {
		thread := &Thread{Thread: t, Number: *env.ThreadNumber.At(t.Object)}
		if thread.Number == 0 || t.Status() == env.Terminated { // its constructor is still running, or it has ended
			continue
		}
		thread.Blocker, thread.Wait = blockerOf(t)
		for _, lock := range t.Locks[:t.Held] {
			if lock.Object != t.Awaited {
				owners[lock.Object] = thread
			}
		}
		threads = append(threads, thread)
	}
	ownable, byObject := w.vm.Boot.Find(ownableClass), byObject(threads)
	for _, t := range threads {
		if t.Wait != Parking {
			t.Owner = owners[t.Blocker]
		} else if ownable != nil && class.Of(t.Blocker).Is(ownable) {
			t.Owner = byObject[exclusiveOwner.Get(w.reader, t.Blocker)]
		}
	}
	slices.SortFunc(threads, func(a, b *Thread) int { return cmp.Compare(a.Number, b.Number) })
	return threads
}

func byObject(threads []*Thread) map[heap.Ref]*Thread {
	index := make(map[heap.Ref]*Thread, len(threads))
	for _, t := range threads {
		index[t.Object] = t
	}
	return index
}

func blockerOf(t *env.Thread) (heap.Ref, Wait) {
	switch status := t.Status(); {
	case t.Awaited != 0 && !t.Holds(t.Awaited):
		return t.Awaited, Entering
	case t.Awaited != 0 && status == env.Blocked:
		return t.Awaited, Reentering
	case t.Awaited != 0:
		return t.Awaited, Waiting
	case status == env.Parked || status == env.ParkedTimed:
		if blocker := env.ThreadParkBlocker.Get(t, t.Object); blocker != 0 {
			return blocker, Parking
		}
	}
	return 0, NotWaiting
}

// Monitors lists the thread's entries into monitors, newest first. They include those that Object.wait has
// released, whose object is the Blocker.
func (t *Thread) Monitors() []Monitor {
	monitors := make([]Monitor, 0, t.Held)
	frame, end := 0, t.Held
	for f := range t.Frames() {
		for _, object := range slices.Backward(t.MonitorsOf(f, end)) {
			monitors = append(monitors, Monitor{object, frame})
		}
		frame, end = frame+1, end-t.LocksOf(f, end)
	}
	for _, lock := range slices.Backward(t.Locks[:end]) {
		monitors = append(monitors, Monitor{stack.Entered{Object: lock.Object}, -1})
	}
	return monitors
}

// FindSynchronizers fills in the threads' Synchronizers. It walks the whole heap.
func (w *World) FindSynchronizers(threads []*Thread) {
	ownable := w.vm.Boot.Find(ownableClass)
	if ownable == nil {
		return
	}
	classes, owners := w.classes(), byObject(threads)
	isOwnable := newPerClass[bool](classes)
	for _, c := range classes {
		isOwnable[c.Record.ID] = c.File != nil && c.Is(ownable)
	}
	w.vm.Collector.Walk(func(object heap.Ref) {
		if !*isOwnable.of(object) {
			return
		}
		if owner := owners[exclusiveOwner.Get(w.reader, object)]; owner != nil {
			owner.Synchronizers = append(owner.Synchronizers, object)
		}
	})
}

// Deadlocks returns the cycles of threads in which each needs a lock that the next one holds. A cycle without a
// Parking thread is one of monitors alone.
func Deadlocks(threads []*Thread) [][]*Thread {
	return cycle.Find(threads, func(t *Thread) *Thread {
		if t.Wait == Waiting {
			return nil
		}
		return t.Owner
	})
}
