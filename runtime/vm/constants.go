package vm

import (
	"govm/gc/heap"
	"govm/runtime/class"
)

var mirrorConstants = RefField{Class: "java/lang/Class", Name: "<constants>"}

// constant reads one of the references that c's linked instructions hold. They live in an array in its mirror,
// so that they die with the class.
func (t *Thread) constant(c *class.Class, index int) heap.Ref {
	return t.Element(mirrorConstants.Get(t, c.Mirror()), index)
}

// addConstant returns one more than the index of a new constant of c, or 0 for null.
func (t *Thread) addConstant(c *class.Class, value Arg) int {
	for spare := (Handle{}); value.Value() != Null; {
		index, needed := t.tryAddConstant(c, value, spare.Ref())
		if needed == 0 {
			return index + 1
		}
		spare = t.NewArray(t.ArrayOf(t.VM.known.object), needed)
	}
	return 0
}

// tryAddConstant adds a constant if there is room in the array or in spare, and else says how much is needed.
func (t *Thread) tryAddConstant(c *class.Class, value Arg, spare heap.Ref) (index, needed int) {
	c.Mu.Lock()
	defer c.Mu.Unlock()
	array := mirrorConstants.Get(t, c.Mirror())
	if array == 0 || array.Length() == c.Constants {
		if spare == 0 || spare.Length() <= c.Constants {
			return 0, max(4, 2*c.Constants)
		}
		t.CopyRefs(spare, 0, array, 0, c.Constants)
		mirrorConstants.Set(t, c.Mirror(), spare)
		array = spare
	}
	t.Store(array, heap.ElementOffset(c.Constants), value.Value().Ref())
	c.Constants++
	return c.Constants - 1, 0
}
