package env

import (
	"govm/gc/heap"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
)

// RemovedObjects are the objects that escape analysis has removed at a site, made after all.
type RemovedObjects []Handle

// AllocateRemoved allocates a site's objects, and leaves their fields zero.
func AllocateRemoved(t *Thread, described []abi.Object) (objects RemovedObjects) {
	mark := t.Unreported.Mark()
	for _, object := range described {
		size := object.Class.InstanceSize
		if object.Class.Element != nil {
			size = heap.ArraySize(object.Length, object.Class.Record.ElementShift)
		}
		objects = append(objects, t.Handle(t.AllocateRaw(object.Class, size, object.Length)))
	}
	t.Unreported.CreditToProgram(mark)
	return objects
}

// Fill gives the objects the fields that they have in a frame at their site. It reaches no safepoint.
func (objects RemovedObjects) Fill(t *Thread, f jit.Frame) {
	for i, object := range objects {
		if cached := cachedBox(t, f, &f.Objects[i]); cached != 0 {
			*object.Slot = cached
		}
	}
	for i, object := range objects {
		for _, field := range f.Objects[i].Fields {
			t.Write(object.Ref(), field.Offset, field.Kind, Value(objects.Read(f, field.Value)>>field.Shift))
		}
	}
}

// Read returns any of the frame's values.
func (objects RemovedObjects) Read(f jit.Frame, l abi.Location) uint64 {
	if l.Kind() == abi.InObjects {
		return uint64(objects[l.Index()].Ref())
	}
	return f.Read(l)
}

// cachedBox returns the object that valueOf would have given for a removed box, or null if that is a new one.
func cachedBox(t *Thread, f jit.Frame, object *abi.Object) heap.Ref {
	if !object.IsBox {
		return 0
	}
	field := object.Fields[0]
	value := int64(f.Read(field.Value))
	if field.Kind != 'J' {
		value = int64(int32(value))
	}
	cache := heap.Ref(f.Read(object.Cache))
	if index := uint64(value - object.FirstCached); index < uint64(cache.Length()) {
		return t.Element(cache, int(index))
	}
	return 0
}
