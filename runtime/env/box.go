package env

import (
	"slices"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
)

// boxes lists the wrapper classes in the order of class.Primitives.
var boxes = [...]string{
	"java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short",
	"java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double",
}

// Box wraps a primitive, given its descriptor, in a new object.
func (t *Thread) Box(kind byte, v Value) Handle {
	c := t.Class(boxes[strings.IndexByte(class.Primitives, kind)])
	box := t.Allocate(c)
	t.SetField(c.FieldNamed("value"), box.Ref(), v)
	return box
}

// Unbox returns the descriptor and the value of the primitive that an object wraps, or 0 if it wraps none.
func (t *Thread) Unbox(box heap.Ref) (kind byte, v Value) {
	if box == 0 {
		return 0, 0
	}
	c := class.Of(box)
	i := slices.Index(boxes[:], c.Name)
	if i < 0 {
		return 0, 0
	}
	return class.Primitives[i], t.GetField(c.FieldNamed("value"), box)
}
