package class

import (
	"slices"
	"sync"

	"govm/runtime/classfile"
)

// hierarchy guards the lists of subclasses.
var hierarchy sync.Mutex

// JoinHierarchy makes c known to its superclass. It comes before c's first instance.
func (c *Class) JoinHierarchy() {
	hierarchy.Lock()
	defer hierarchy.Unlock()
	if c.Super != nil && c.Super.Super != nil {
		c.Super.subclasses = append(c.Super.subclasses, c)
	}
}

// LeaveHierarchy removes the given dead classes from their superclasses' lists.
func LeaveHierarchy(dead []*Class) {
	hierarchy.Lock()
	defer hierarchy.Unlock()
	isDead := func(c *Class) bool { return c.Mirror() == 0 }
	swept := make(map[*Class]bool)
	for _, c := range dead {
		if c.Super != nil && !swept[c.Super] {
			swept[c.Super] = true
			c.Super.subclasses = slices.DeleteFunc(c.Super.subclasses, isDead)
		}
	}
}

// Runs reports whether a call of m on an instance of exactly c runs target, or cannot happen.
func (c *Class) Runs(m, target *Method) bool {
	return c.Target(m) == target || c.Flags.Has(classfile.Abstract)
}

// OnlyTarget returns the method that a virtual call of m runs on any instance of c so far, or nil if there are
// several, or too many classes to ask.
func (c *Class) OnlyTarget(m *Method) (target *Method) {
	const maxClasses = 48
	if c.Super == nil || c.File == nil || c.IsInterface() {
		return nil
	}
	hierarchy.Lock()
	defer hierarchy.Unlock()
	for all, i := []*Class{c}, 0; i < len(all); i++ {
		sub := all[i]
		if len(all)+len(sub.subclasses)+len(sub.savedSubclasses()) > maxClasses {
			return nil
		}
		for _, id := range sub.savedSubclasses() {
			all = append(all, withID(id))
		}
		all = append(all, sub.subclasses...)
		if sub.Flags.Has(classfile.Abstract) {
			continue
		}
		selected := sub.Target(m)
		if selected == nil || target != nil && selected != target {
			return nil
		}
		target = selected
	}
	return target
}
