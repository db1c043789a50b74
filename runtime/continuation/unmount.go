package continuation

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/slots"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// Where the library allows it, a virtual thread that has to wait for a monitor, or in one, gives up its carrier.
// A Waiter of its own stands in the monitor's queue. Whoever chooses that hands the thread to the library's
// unblocker, which has it scheduled. It may also run again for a timeout or an interrupt, so it always starts by
// leaving the queue and trying for the lock.

const virtualClass = "java/lang/VirtualThread"

var (
	virtualState        = env.Field[int32]{Class: virtualClass, Name: "state"}
	virtualNotified     = env.Field[bool]{Class: virtualClass, Name: "notified"}
	virtualListed       = env.Field[bool]{Class: virtualClass, Name: "onWaitingList"}
	virtualTimeout      = env.Field[int64]{Class: virtualClass, Name: "timeout"}
	virtualNext         = env.RefField{Class: virtualClass, Name: "next"}
	virtualContinuation = env.RefField{Class: virtualClass, Name: "cont"}
)

// unmounting has the library's numbers for the states of a virtual thread.
type unmounting struct{ running, blocking, blocked, waiting, wait, timedWaiting, timedWait int32 }

func newUnmounting(t *env.Thread) *unmounting {
	c := t.Class(virtualClass)
	if c.FieldNamed(virtualListed.Name) == nil {
		return nil
	}
	state := func(name string) int32 { return virtualStateNamed(t, name) }
	return &unmounting{
		running: state("RUNNING"), blocking: state("BLOCKING"), blocked: state("BLOCKED"), waiting: state("WAITING"),
		wait: state("WAIT"), timedWaiting: state("TIMED_WAITING"), timedWait: state("TIMED_WAIT"),
	}
}

// virtualStateNamed reads a constant from the class file, so it reaches no safepoint once the class is loaded.
func virtualStateNamed(t *env.Thread, name string) int32 {
	c := t.Class(virtualClass)
	return int32(c.File.Pool.Bits(c.File.ConstantValue(env.MustField(c, name).Member)))
}

func stateOf(virtual heap.Ref) *atomic.Int32 {
	return (*atomic.Int32)(unsafe.Pointer(virtualState.At(virtual)))
}

type virtualWaiter struct {
	thread.Waiter
	virtual heap.Ref
	// inWait is set in Object.wait, and notified once it is known that a notification ended that.
	inWait, notified bool
}

// virtualWaiters are the virtual threads that wait for monitors without a carrier.
type virtualWaiters struct {
	mu  sync.Mutex
	all slots.Table[virtualWaiter]
	// chosen is the first of those that the unblocker has yet to take.
	chosen    heap.Ref
	unblocker atomic.Pointer[env.Thread]
}

var waiters virtualWaiters

// VisitWaiters visits the roots of the virtual threads that wait for monitors without a carrier, in a pause.
func VisitWaiters(visit gc.RootVisitor) {
	visit(&waiters.chosen)
	for _, w := range waiters.all.Items {
		if w != nil {
			visit(&w.Awaited)
			visit(&w.virtual)
		}
	}
}

// TakeUnblocked waits for virtual threads that may now get their monitors, and returns the first of their list.
func TakeUnblocked(t *env.Thread) (first heap.Ref) {
	v := &waiters
	v.unblocker.Store(t)
	t.Await(thread.Forever, func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		first, v.chosen = v.chosen, 0
		return first != 0
	})
	return first
}

func unblock(t *env.Thread, virtual heap.Ref) {
	v := &waiters
	v.mu.Lock()
	if listed := virtualListed.At(virtual); !*listed {
		virtualNext.Set(t, virtual, v.chosen)
		*listed, v.chosen = true, virtual
	}
	v.mu.Unlock()
	if unblocker := v.unblocker.Load(); unblocker != nil {
		unblocker.Wake()
	}
}

// mayUnmount is a quick look: the stack may still turn out to be pinned.
func mayUnmount(t *env.Thread) bool {
	if t.Current == t.Object || t.Pins > 0 {
		return false
	}
	k := prepared.Load()
	return k != nil && k.unmounting != nil && stateOf(t.Current).Load() == k.unmounting.running
}

// prepareUnmount returns nil if the thread has to keep its carrier. It may reach a safepoint.
func prepareUnmount(t *env.Thread) *stackSurvey {
	k := prepared.Load()
	s, pinning := survey(t, k)
	if pinning != NotPinned || !env.Value(*s.entry.Slot(stack.EntryIsVirtual)).Bool() {
		return nil
	}
	if failure := t.Try(func() { allocateChunks(t, k, s) }); !failure.IsNull() {
		return nil
	}
	return s
}

func newWaiter(t *env.Thread, object heap.Ref) *virtualWaiter {
	w, states := &virtualWaiter{virtual: t.Current}, prepared.Load().unmounting
	w.Awaited = object
	w.OnChosen = func(by *thread.Thread) { unblock(env.ThreadOf(&by.Mutator), w.virtual) }
	w.OnNotify = func() {
		*virtualNotified.At(w.virtual) = true
		if state := stateOf(w.virtual); !state.CompareAndSwap(states.wait, states.blocked) {
			state.CompareAndSwap(states.timedWait, states.blocked)
		}
	}
	return w
}

// unmount freezes a thread whose waiter is queued, or is about to be, before any safepoint.
func unmount(t *env.Thread, s *stackSurvey, w *virtualWaiter, state int32) {
	v := &waiters
	v.mu.Lock()
	place := v.all.Add(w)
	v.mu.Unlock()
	stateOf(w.virtual).Store(state)
	freeze(t, s, uint32(place)+1)
}

// LockAtOnce takes a monitor for the frame f, unless the thread should rather give up its carrier than wait.
func LockAtOnce(t *env.Thread, object heap.Ref, f thread.Frame) bool {
	switch {
	case !mayUnmount(t) || t.Holds(object):
		t.Enter(object, f, t.WhileBlocked)
	case t.SpinFor(object):
		t.Push(t.NewLock(object, f))
	default:
		return false
	}
	return true
}

// LockOrUnmount serves an instruction that locks. The frame has the monitor if it Stayed. Otherwise it runs the
// instruction again: at once, or when its thread is next mounted.
func LockOrUnmount(t *env.Thread, object heap.Ref) env.Outcome {
	if LockAtOnce(t, object, t.FP) {
		return env.Stayed
	}
	held := t.Handle(object)
	s := prepareUnmount(t)
	if s == nil {
		t.Lock(held.Ref())
		return env.Stayed
	}
	w := newWaiter(t, held.Ref())
	if !t.Enqueue(&w.Waiter) {
		return env.Jumped
	}
	unmount(t, s, w, prepared.Load().unmounting.blocking)
	return t.ReturnFromFrame(env.Void)
}

// WaitUnmounted begins Object.wait without a carrier, and returns from the entry. If the frame Stayed, the thread
// has to wait on its carrier.
func WaitUnmounted(t *env.Thread, object env.Handle, millis int64) env.Outcome {
	if !mayUnmount(t) || !t.Holds(object.Ref()) || t.Interrupted() {
		return env.Stayed
	}
	s := prepareUnmount(t)
	if s == nil {
		return env.Stayed
	}
	w, states := newWaiter(t, object.Ref()), prepared.Load().unmounting
	w.inWait = true
	*virtualNotified.At(w.virtual), *virtualTimeout.At(w.virtual) = false, millis
	if millis == 0 {
		unmount(t, s, w, states.waiting)
	} else {
		unmount(t, s, w, states.timedWaiting)
	}
	t.BeginWait(&w.Waiter)
	return t.ReturnFromFrame(env.Void)
}

// remount goes on with a thread that has just been thawed, given its header's waiter.
func remount(t *env.Thread, k *continuations, waiter uint32) env.Outcome {
	v := &waiters
	v.mu.Lock()
	w := v.all.Items[waiter-1]
	v.all.Remove(int(waiter - 1))
	v.mu.Unlock()
	wasWaiting := t.Withdraw(&w.Waiter)
	if !w.inWait {
		return env.Jumped // to the instruction that locks
	}
	notified := w.notified || !wasWaiting && *virtualNotified.At(w.virtual)
	for object := t.Handle(w.Awaited); !t.SpinFor(object.Ref()); {
		s := prepareUnmount(t)
		if s == nil {
			t.Relock(object.Ref(), t.WhileBlocked)
			break
		}
		w = newWaiter(t, object.Ref())
		w.inWait, w.notified = true, notified
		if t.Enqueue(&w.Waiter) {
			unmount(t, s, w, k.unmounting.blocking)
			return t.ReturnFromFrame(env.Void) // from the entry
		}
	}
	if !notified {
		javathread.CheckInterrupt(t, "")
	}
	return t.ReturnFromFrame(env.Void) // from Object.wait
}
