package env

import (
	"fmt"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
)

// Field names a primitive instance field of a library class. Declare one as a package variable: it finds its offset
// in the first object that it is used on, without loading anything or reaching a safepoint.
type Field[T heap.Primitive] struct {
	Class, Name string
	offset      atomic.Uintptr
}

// At returns the field in the object r. The pointer goes stale with r.
func (f *Field[T]) At(r heap.Ref) *T { return heap.At[T](r, offsetIn(r, &f.offset, f.Class, f.Name)) }

// RefField is Field for a reference.
type RefField struct {
	Class, Name string
	offset      atomic.Uintptr
}

// Offset returns the field's offset, given an object that has it.
func (f *RefField) Offset(r heap.Ref) uintptr { return offsetIn(r, &f.offset, f.Class, f.Name) }

// Get reads the field in the object r.
func (f *RefField) Get(t *Thread, r heap.Ref) heap.Ref { return t.Load(r, f.Offset(r)) }

// Set writes the field in the object r.
func (f *RefField) Set(t *Thread, r, value heap.Ref) { t.Store(r, f.Offset(r), value) }

// Assign is Set for a value whose making may have moved the object.
func (f *RefField) Assign(t *Thread, object Handle, value Arg) {
	f.Set(t, object.Ref(), value.Value().Ref())
}

func offsetIn(r heap.Ref, cache *atomic.Uintptr, owner, name string) uintptr {
	if offset := cache.Load(); offset != 0 {
		return offset
	}
	for c := class.Of(r); c != nil; c = c.Super {
		if declaresFieldsOf(c, owner) {
			cache.Store(MustField(c, name).Offset)
			return cache.Load()
		}
	}
	panic(fmt.Sprintf("a %s is not a %s", class.Of(r), owner))
}

// MustField returns a field that every supported JDK has in c.
func MustField(c *class.Class, name string) *class.Field {
	f := c.FieldNamed(name)
	if f == nil {
		panic(fmt.Sprintf("this JDK's %s has no field %s", c, name))
	}
	return f
}

// Static returns a static field of a library class, which it initialises.
func (t *Thread) Static(className, name string) *class.Field {
	c := t.Class(className)
	t.Initialize(c)
	return MustField(c, name)
}

// GetField reads any field. A static one ignores the object.
func (t *Thread) GetField(f *class.Field, object heap.Ref) Value {
	if f.IsStatic() {
		object = f.Class.Mirror()
	}
	v := t.Read(object, f.Offset, f.Descriptor[0])
	heap.KeepOrder() // it may be volatile
	return v
}

// SetField writes any field. A static one ignores the object.
func (t *Thread) SetField(f *class.Field, object heap.Ref, v Value) {
	if f.IsStatic() {
		object = f.Class.Mirror()
	}
	heap.KeepOrder()
	t.Write(object, f.Offset, f.Descriptor[0], v)
	if f.Flags.Has(classfile.Volatile) {
		t.Fence.Full()
	}
}

// Read reads a field or an element, given the first letter of its descriptor.
func (t *Thread) Read(r heap.Ref, offset uintptr, kind byte) Value {
	switch {
	case kind != 'L' && kind != '[':
		return ReadPrimitive(r, offset, kind)
	case isReferent(r, offset):
		return Ref(t.LoadReferent(r, true))
	}
	return Ref(t.Load(r, offset))
}

func isReferent(r heap.Ref, offset uintptr) bool {
	return offset == heap.Layout.Referent && r.Shape().Kind >= heap.SoftReference
}

// ReadPrimitive is Read for all but references.
func ReadPrimitive(r heap.Ref, offset uintptr, kind byte) Value {
	switch kind {
	case 'Z', 'B':
		return Int(*heap.At[int8](r, offset))
	case 'C':
		return Int(*heap.At[uint16](r, offset))
	case 'S':
		return Int(*heap.At[int16](r, offset))
	case 'I', 'F':
		return Int(*heap.At[int32](r, offset))
	}
	return Long(*heap.At[int64](r, offset))
}

// Write writes a field or an element, given the first letter of its descriptor.
func (t *Thread) Write(r heap.Ref, offset uintptr, kind byte, v Value) {
	if kind == 'L' || kind == '[' {
		t.Store(r, offset, v.Ref())
	} else {
		WritePrimitive(r, offset, kind, v)
	}
}

// WritePrimitive is Write for all but references.
func WritePrimitive(r heap.Ref, offset uintptr, kind byte, v Value) {
	switch kind {
	case 'Z':
		*heap.At[uint8](r, offset) = uint8(v) & code.ByteMask(code.Boolean)
	case 'B':
		*heap.At[uint8](r, offset) = uint8(v)
	case 'C', 'S':
		*heap.At[uint16](r, offset) = uint16(v)
	case 'I', 'F':
		*heap.At[uint32](r, offset) = uint32(v)
	default:
		*heap.At[uint64](r, offset) = uint64(v)
	}
}

// Element reads an element of a reference array. The caller has checked the index.
func (t *Thread) Element(array heap.Ref, index int) heap.Ref {
	return t.Load(array, heap.ElementOffset(index))
}

// SetElement writes an element of a reference array. The caller has checked the index and the type.
func (t *Thread) SetElement(array Handle, index int, value Arg) {
	t.Store(array.Ref(), heap.ElementOffset(index), value.Value().Ref())
}

// declaresFieldsOf reports whether c has the fields that JDK 17 has in the class named owner.
func declaresFieldsOf(c *class.Class, owner string) bool {
	return c.Name == owner || owner == ThreadClass && c.Name == ThreadHolderClass
}
