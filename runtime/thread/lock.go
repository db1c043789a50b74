package thread

import (
	"slices"

	"govm/gc/heap"
)

// Lock is an entry of a thread's lock stack. The mark word only says that an object is locked; the lock stacks
// say by whom.
type Lock struct {
	Object heap.Ref
	// place is the Depth of the frame that took the lock, and in its low bit whether the thread held it already.
	place uint32
}

const reentered = 1

// Depth is the depth of the frame that took the lock.
func (l Lock) Depth() uint32 { return l.place &^ reentered }

// NewLock returns the entry for a lock that the frame f takes.
func (t *Thread) NewLock(object heap.Ref, f Frame) Lock { return Lock{object, uint32(t.top - f)} }

// Reentry returns the entry for a lock that the thread holds already.
func (l Lock) Reentry() Lock { return Lock{l.Object, l.place | reentered} }

// At returns the entry for another frame's depth. A compiled frame's entries have the depth 0.
func (l Lock) At(depth uint32) Lock { return Lock{l.Object, depth | l.place&reentered} }

// IsReentry reports whether a lower entry holds the same object.
func (l Lock) IsReentry() bool { return l.place&reentered != 0 }

// Holds reports whether t holds the object's monitor.
func (t *Thread) Holds(object heap.Ref) bool { return t.find(object) >= 0 }

func (t *Thread) find(object heap.Ref) int {
	i := t.Held - 1
	for i >= 0 && t.Locks[i].Object != object {
		i--
	}
	return i
}

// Enter takes the object's monitor for the frame f. If it has to sleep, it does so inside blocked.
// It may reach a safepoint.
func (t *Thread) Enter(object heap.Ref, f Frame, blocked func(wait func())) {
	lock := t.NewLock(object, f)
	if t.Holds(object) {
		lock = lock.Reentry()
	} else {
		t.Awaited = object
		t.acquire(blocked)
		lock.Object, t.Awaited = t.Awaited, 0
	}
	t.Push(lock)
}

// TryEnter is Enter for the top frame that gives up rather than wait or allocate. It may run on C's stack.
func (t *Thread) TryEnter(object heap.Ref) bool {
	lock := t.NewLock(object, t.FP)
	switch {
	case t.Held == len(t.Locks):
		return false
	case t.Holds(object):
		lock = lock.Reentry()
	case !tryLock(object):
		return false
	}
	t.Locks[t.Held] = lock
	t.Held++
	return true
}

// TryExit undoes TryEnter, unless another thread has to be woken.
func (t *Thread) TryExit() bool {
	if lock := t.Locks[t.Held-1]; !lock.IsReentry() && !tryUnlock(lock.Object) {
		return false
	}
	t.Held--
	return true
}

// Push adds an entry for a monitor that t has.
func (t *Thread) Push(lock Lock) {
	t.Locks = append(t.Locks[:t.Held], lock)
	t.Locks = t.Locks[:cap(t.Locks)]
	t.Held++
}

// Exit gives up the object's monitor once, and reports whether t held it.
func (t *Thread) Exit(object heap.Ref) bool {
	i := t.find(object)
	if i < 0 {
		return false
	}
	lock := t.Locks[i]
	t.Held = len(slices.Delete(t.Locks[:t.Held], i, i+1))
	if !lock.IsReentry() {
		t.release(object)
	}
	return true
}
