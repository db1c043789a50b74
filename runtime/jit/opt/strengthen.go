package opt

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// strengthenCasts serves generic code, which casts to an interface before it calls. That takes a search. Where the
// block goes on to demand a class that implements the interface, the cast tests for that class at once.
func strengthenCasts(f *function) {
	if !f.options.Speculate {
		return
	}
	for _, b := range f.Blocks {
		for i, cast := range b.Values {
			if cast.Op != ssa.Guard || cast.Cond != ssa.Castable || !cast.Subject.IsInterface() {
				continue
			}
			later := b.Values[i+1:]
			if call := slices.IndexFunc(later, func(v *ssa.Value) bool { return v.Op == ssa.Call }); call >= 0 {
				later = later[:call] // which may throw for just the objects that would fail
			}
			for _, v := range later {
				if c := demandedClass(v, cast.Args[0].Base()); c != nil && c.Is(cast.Subject) {
					cast.Subject, cast.Reason = c, abi.Unreached
					break
				}
			}
		}
	}
}

// demandedClass returns the class that an object has to be of to pass v, or nil.
func demandedClass(v, object *ssa.Value) *class.Class {
	if v.Op != ssa.Guard {
		return nil
	}
	switch tested := v.Args[0].Base(); {
	case v.Cond == ssa.Castable && tested == object && !v.Subject.IsInterface():
		return v.Subject
	case v.Cond == ssa.Eq && tested.Op == ssa.ClassOf && tested.Args[0].Base() == object && v.Args[1].Op == ssa.Const:
		return class.At(heap.Meta(v.Args[1].Aux))
	}
	return nil
}
