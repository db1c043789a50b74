package heapwalk

import (
	"govm/runtime/class"
	"govm/runtime/code"
)

// field is a field with the index by which JVMTI names it.
type field struct {
	index  int32
	offset uintptr
	// kind is the first letter of the descriptor, which for a primitive type is also its jvmtiPrimitiveType.
	kind byte
}

// fields are those of one object.
type fields struct{ references, primitives []field }

func (list *fields) add(f *class.Field, index int32) {
	numbered := field{index, f.Offset, f.Descriptor[0]}
	if code.IsReference(f.Descriptor) {
		list.references = append(list.references, numbered)
	} else {
		list.primitives = append(list.primitives, numbered)
	}
}

// layout has the fields of a class's instances, and those of its mirror.
type layout struct{ instance, static fields }

// layoutOf numbers the fields as the specification says: those of all interfaces count first, and then those of each
// class from Object down, static or not, in the order of their declaration.
func (w *walk) layoutOf(c *class.Class) *layout {
	if known := w.layouts[c]; known != nil {
		return known
	}
	l := new(layout)
	w.layouts[c] = l
	var index int32
	for _, implemented := range c.AllInterfaces() {
		index += int32(len(implemented.Fields))
	}
	var number func(owner *class.Class)
	number = func(owner *class.Class) {
		if owner.Super != nil {
			number(owner.Super)
		}
		for i := range owner.Fields {
			switch f := &owner.Fields[i]; {
			case f.Injected:
				continue
			case !f.IsStatic():
				l.instance.add(f, index)
			case owner == c:
				l.static.add(f, index)
			}
			index++
		}
	}
	number(c)
	return l
}
