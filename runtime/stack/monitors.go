package stack

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
)

// LocksOf returns how many of the entries in t's lock stack below the index end are f's.
func (t *Stack) LocksOf(f Frame, end int) (count int) {
	if f.Scope != nil {
		return f.Scope.Locked()
	}
	for count < end && t.Locks[end-count-1].Depth() >= t.Depth(f.FP) {
		count++
	}
	return count
}

// Entered is a monitor that a frame has entered.
type Entered struct {
	// Object is null if escape analysis has kept it from being allocated. Only then is Class set,
	// with the object's Index among those of the site.
	Object heap.Ref
	Class  *class.Class
	Index  int
}

// MonitorsOf lists the entries that LocksOf counts, in the order taken, and among them the monitors that compiled
// code has entered without an entry.
func (t *Stack) MonitorsOf(f Frame, end int) (objects []Entered) {
	for _, lock := range t.Locks[end-t.LocksOf(f, end) : end] {
		objects = append(objects, Entered{Object: lock.Object})
	}
	if f.Scope == nil {
		return objects
	}
	values := f.values()[len(f.Scope.Slots):]
	at := 0
	for _, isElided := range f.Scope.Elided {
		if isElided {
			where := values[0]
			values = values[1:]
			if where.Kind() == abi.InObjects {
				removed := Entered{Class: f.Compiled.Objects[where.Index()].Class, Index: where.Index()}
				objects = slices.Insert(objects, at, removed)
			} else {
				objects = slices.Insert(objects, at, Entered{Object: heap.Ref(f.Compiled.Read(where))})
			}
		}
		at++
	}
	return objects
}

// ValuesOf counts a scope's own part of a site's values.
func ValuesOf(scope *abi.Scope) int { return len(scope.Slots) + len(scope.Elided) - scope.Locked() }
