package loader

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

var mirrorConstants = env.RefField{Class: "java/lang/Class", Name: "<constants>"}

// Constant reads one of the references that c's linked instructions hold. They live in an array in its mirror,
// so that they die with the class.
func Constant(t *env.Thread, c *class.Class, index int) heap.Ref {
	return t.Element(mirrorConstants.Get(t, c.Mirror()), index)
}

// AddConstant returns one more than the index of a new constant of p's class, or 0 for null. It lasts as long as p.
func AddConstant(t *env.Thread, p *class.Pool, value env.Arg) int {
	for spare := (env.Handle{}); value.Value() != env.Null; {
		index, needed := tryAddConstant(t, p, value, spare.Ref())
		if needed == 0 {
			return index + 1
		}
		spare = t.NewArray(t.ArrayOf(t.VM.Known.Object), needed)
	}
	return 0
}

// tryAddConstant adds a constant if there is room in the array or in spare, and else says how much is needed.
func tryAddConstant(t *env.Thread, p *class.Pool, value env.Arg, spare heap.Ref) (index, needed int) {
	c := p.Class
	c.Mu.Lock()
	defer c.Mu.Unlock()
	array := mirrorConstants.Get(t, c.Mirror())
	index = c.Constants
	if h := c.History; h != nil && len(h.FreeConstants) > 0 {
		last := len(h.FreeConstants) - 1
		index, h.FreeConstants = h.FreeConstants[last], h.FreeConstants[:last]
	}
	if array == 0 || array.Length() == index {
		if spare == 0 || spare.Length() <= c.Constants {
			return 0, max(4, 2*c.Constants)
		}
		t.CopyRefs(spare, 0, array, 0, c.Constants)
		mirrorConstants.Set(t, c.Mirror(), spare)
		array = spare
	}
	t.Store(array, heap.ElementOffset(index), value.Value().Ref())
	c.Constants = max(c.Constants, index+1)
	if p.Later != nil {
		p.Constants = append(p.Constants, index)
	}
	return index, 0
}
