package thread

import (
	"slices"

	"govm/gc/heap"
)

// A monitor that C enters belongs to no frame, and may be held after the native has returned. Frames expect their own
// entries on top of the lock stack, so its entry goes to the bottom. It pins a virtual thread, whose entries would
// otherwise be mistaken for its carrier's.

// unframed is the depth of such an entry, which no frame has.
const unframed = 2

// EnterUnframed is Enter on behalf of no frame.
func (t *Thread) EnterUnframed(object heap.Ref, blocked func(wait func())) {
	t.Enter(object, t.FP, blocked)
	locks := t.Locks[:t.Held]
	object = locks[t.Held-1].Object
	first := t.firstEntry(object)
	locks[first] = locks[first].Reentry()
	copy(locks[1:], locks)
	locks[0] = Lock{object, unframed}
	if t.Current != t.Object {
		t.Pins++
	}
}

// ExitUnframed undoes EnterUnframed, and reports whether there was one to undo.
func (t *Thread) ExitUnframed(object heap.Ref) bool {
	i := t.firstEntry(object)
	if i < 0 || t.Locks[i].Depth() != unframed {
		return false
	}
	t.Held = len(slices.Delete(t.Locks[:t.Held], i, i+1))
	if next := t.firstEntry(object); next >= 0 {
		t.Locks[next].place &^= reentered
	} else {
		t.release(object)
	}
	if t.Current != t.Object && t.Pins > 0 {
		t.Pins--
	}
	return true
}

// ExitUnframedAll gives up the monitors that C has left entered.
func (t *Thread) ExitUnframedAll() {
	for t.Held > 0 && t.Locks[0].Depth() == unframed {
		t.ExitUnframed(t.Locks[0].Object)
	}
}

func (t *Thread) firstEntry(object heap.Ref) int {
	return slices.IndexFunc(t.Locks[:t.Held], func(l Lock) bool { return l.Object == object })
}
