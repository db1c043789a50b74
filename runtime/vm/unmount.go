package vm

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/thread"
)

// Where the library allows it, a virtual thread that has to wait for a monitor, or in one, gives up its carrier.
// A Waiter of its own stands in the monitor's queue. Whoever chooses that hands the thread to the library's
// unblocker, which has it scheduled. It may also run again for a timeout or an interrupt, so it always starts by
// leaving the queue and trying for the lock.

const virtualClass = "java/lang/VirtualThread"

var (
	virtualState        = Field[int32]{Class: virtualClass, Name: "state"}
	virtualNotified     = Field[bool]{Class: virtualClass, Name: "notified"}
	virtualListed       = Field[bool]{Class: virtualClass, Name: "onWaitingList"}
	virtualTimeout      = Field[int64]{Class: virtualClass, Name: "timeout"}
	virtualNext         = RefField{Class: virtualClass, Name: "next"}
	virtualContinuation = RefField{Class: virtualClass, Name: "cont"}
)

// unmounting has the library's numbers for the states of a virtual thread.
type unmounting struct{ running, blocking, blocked, waiting, wait, timedWaiting, timedWait int32 }

func (t *Thread) newUnmounting() *unmounting {
	c := t.Class(virtualClass)
	if c.FieldNamed(virtualListed.Name) == nil {
		return nil
	}
	state := t.virtualStateNamed
	return &unmounting{
		running: state("RUNNING"), blocking: state("BLOCKING"), blocked: state("BLOCKED"), waiting: state("WAITING"),
		wait: state("WAIT"), timedWaiting: state("TIMED_WAITING"), timedWait: state("TIMED_WAIT"),
	}
}

// virtualStateNamed reads a constant from the class file, so it reaches no safepoint once the class is loaded.
func (t *Thread) virtualStateNamed(name string) int32 {
	c := t.Class(virtualClass)
	return int32(c.File.Pool.Bits(c.File.ConstantValue(mustField(c, name).Member)))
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
	all slots[virtualWaiter]
	// chosen is the first of those that the unblocker has yet to take.
	chosen    heap.Ref
	unblocker atomic.Pointer[Thread]
}

func (v *virtualWaiters) visit(visit gc.RootVisitor) {
	visit(&v.chosen)
	for _, w := range v.all.items {
		if w != nil {
			visit(&w.Awaited)
			visit(&w.virtual)
		}
	}
}

// TakeUnblocked waits for virtual threads that may now get their monitors, and returns the first of their list.
func (t *Thread) TakeUnblocked() (first heap.Ref) {
	v := &t.VM.waiters
	v.unblocker.Store(t)
	t.Await(thread.Forever, func() bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		first, v.chosen = v.chosen, 0
		return first != 0
	})
	return first
}

func (t *Thread) unblock(virtual heap.Ref) {
	v := &t.VM.waiters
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
func (t *Thread) mayUnmount() bool {
	if t.Current == t.Object || t.Pins > 0 {
		return false
	}
	k := t.VM.continuations.Load()
	return k != nil && k.unmounting != nil && stateOf(t.Current).Load() == k.unmounting.running
}

// prepareUnmount returns nil if the thread has to keep its carrier. It may reach a safepoint.
func (t *Thread) prepareUnmount() *stackSurvey {
	k := t.VM.continuations.Load()
	s, pinning := t.survey(k)
	if pinning != NotPinned || !Value(*s.entry.Slot(entryIsVirtual)).Bool() {
		return nil
	}
	if failure := t.Try(func() { t.makeRoom(k, s) }); !failure.IsNull() {
		return nil
	}
	return s
}

func (t *Thread) newWaiter(object heap.Ref) *virtualWaiter {
	w, states := &virtualWaiter{virtual: t.Current}, t.VM.continuations.Load().unmounting
	w.Awaited = object
	w.OnChosen = func(by *thread.Thread) { threadOf(&by.Mutator).unblock(w.virtual) }
	w.OnNotify = func() {
		*virtualNotified.At(w.virtual) = true
		if state := stateOf(w.virtual); !state.CompareAndSwap(states.wait, states.blocked) {
			state.CompareAndSwap(states.timedWait, states.blocked)
		}
	}
	return w
}

// unmount freezes a thread whose waiter is queued, or is about to be, before any safepoint.
func (t *Thread) unmount(s *stackSurvey, w *virtualWaiter, state int32) {
	v := &t.VM.waiters
	v.mu.Lock()
	place := v.all.add(w)
	v.mu.Unlock()
	stateOf(w.virtual).Store(state)
	t.freeze(s, uint32(place)+1)
}

// lockAtOnce takes a monitor for the frame f, unless the thread should rather give up its carrier than wait.
func (t *Thread) lockAtOnce(object heap.Ref, f thread.Frame) bool {
	switch {
	case !t.mayUnmount() || t.Holds(object):
		t.Enter(object, f, t.whileBlocked)
	case t.SpinFor(object):
		t.Push(t.NewLock(object, f))
	default:
		return false
	}
	return true
}

// lockOrUnmount serves an instruction that locks. If it returns false, the thread is to run that again, now or
// when it is next mounted.
func (t *Thread) lockOrUnmount(object heap.Ref) bool {
	if t.lockAtOnce(object, t.FP) {
		return true
	}
	held := t.Handle(object)
	s := t.prepareUnmount()
	if s == nil {
		t.Lock(held.Ref())
		return true
	}
	if w := t.newWaiter(held.Ref()); t.Enqueue(&w.Waiter) {
		t.unmount(s, w, t.VM.continuations.Load().unmounting.blocking)
		t.returnFromFrame(Void)
	}
	return false
}

// WaitUnmounted begins Object.wait without a carrier, if it can. The native then returns at once, from the entry.
func (t *Thread) WaitUnmounted(object Handle, millis int64) bool {
	if !t.mayUnmount() || !t.Holds(object.Ref()) || t.Interrupted() {
		return false
	}
	s := t.prepareUnmount()
	if s == nil {
		return false
	}
	w, states := t.newWaiter(object.Ref()), t.VM.continuations.Load().unmounting
	w.inWait = true
	*virtualNotified.At(w.virtual), *virtualTimeout.At(w.virtual) = false, millis
	if millis == 0 {
		t.unmount(s, w, states.waiting)
	} else {
		t.unmount(s, w, states.timedWaiting)
	}
	t.BeginWait(&w.Waiter)
	return true
}

// remount goes on with a thread that has just been thawed, given its header's waiter.
func (t *Thread) remount(k *continuations, waiter uint32) {
	v := &t.VM.waiters
	v.mu.Lock()
	w := v.all.items[waiter-1]
	v.all.remove(int(waiter - 1))
	v.mu.Unlock()
	wasWaiting := t.Withdraw(&w.Waiter)
	if !w.inWait {
		t.jumped = true
		return
	}
	notified := w.notified || !wasWaiting && *virtualNotified.At(w.virtual)
	for object := t.Handle(w.Awaited); !t.SpinFor(object.Ref()); {
		s := t.prepareUnmount()
		if s == nil {
			t.Relock(object.Ref(), t.whileBlocked)
			break
		}
		w = t.newWaiter(object.Ref())
		w.inWait, w.notified = true, notified
		if t.Enqueue(&w.Waiter) {
			t.unmount(s, w, k.unmounting.blocking)
			return
		}
	}
	if !notified {
		t.CheckInterrupt("")
	}
}
