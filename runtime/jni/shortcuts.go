package jni

import (
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/meta"
)

// The commonest functions have a shortcut, which runs on C's stack unknown to Go's scheduler, at a third of the cost.
// All code in this file is bare, in the sense of package cc. A shortcut declines whatever would wait or throw, and
// changes nothing before it does.

// quickBody is the part of a shortcut that runs with the thread running.
type quickBody func(e *Env, a arguments, size uintptr) (result uint64, done bool)

// shortcut returns the row's, or nil.
func (r *row) shortcut() cc.Shortcut {
	switch r.name {
	case "ExceptionCheck", "ExceptionOccurred", "ExceptionClear":
		return ifNonePending
	case "ReleasePrimitiveArrayCritical":
		return quickLeaveCritical
	case "GetPrimitiveArrayCritical":
		return running(quickEnterCritical, 0)
	case "GetArrayLength":
		return running(quickLength, 0)
	case "IsSameObject":
		return running(quickIsSame, 0)
	case "DeleteLocalRef":
		return running(quickDelete, 0)
	case "NewLocalRef":
		return running(quickNewLocal, 0)
	case "PushLocalFrame":
		return running(quickPush, 0)
	case "PopLocalFrame":
		return running(quickPop, 0)
	case "IsInstanceOf":
		return running(quickIsInstance, 0)
	case "GetObjectClass":
		return running(quickGetClass, 0)
	case "GetObjectField":
		return running(quickGetObjectField, 0)
	case "GetObjectArrayElement":
		return running(quickGetElement, 0)
	}
	if r.letter == 0 || r.letter == 'L' || r.letter == 'V' {
		return nil
	}
	size, name := sizeOf(r.letter), typeName(r.letter)
	switch r.name {
	case "Get" + name + "Field":
		return running(quickGetField, size)
	case "SetIntField", "SetLongField":
		return running(quickSetField, size)
	case "Get" + name + "ArrayRegion":
		return running(quickGetRegion, size)
	case "Set" + name + "ArrayRegion":
		return running(quickSetRegion, size)
	}
	return nil
}

// quick is a shortcut that needs the heap.
type quick struct {
	body quickBody
	// size is that of the field or the element.
	size uintptr
}

func running(body quickBody, size uintptr) cc.Shortcut { return (&quick{body, size}).run }

//go:nosplit
func (q *quick) run(in *cc.Incoming) bool {
	e := at[Env](in.Pointer(0))
	if !e.Thread.TryLeaveSafe() {
		return false
	}
	result, done := q.body(e, arguments{in}, q.size)
	e.Thread.EnterSafe()
	in.Return(result)
	return done
}

//go:nosplit
func ifNonePending(in *cc.Incoming) bool { return at[Env](in.Pointer(0)).pending == 0 }

//go:nosplit
func quickLeaveCritical(in *cc.Incoming) bool {
	releaseArrayCritical(at[Env](in.Pointer(0)), arguments{in})
	return true
}

// strong returns null for a weak reference whose reading needs a barrier.
//
//go:nosplit
func (o Object) strong() heap.Ref {
	if o.kind() == weakKind && heap.ReferentIsSlow() {
		return 0
	}
	return o.peek()
}

//go:nosplit
func quickEnterCritical(e *Env, a arguments, _ uintptr) (uint64, bool) {
	array := a.object(1).strong()
	if array == 0 || !e.Thread.TryEnterCritical() {
		return 0, false
	}
	a.setFlag(2, false)
	return uint64(addressOf(heap.At[byte](array, heap.ArrayBase))), true
}

//go:nosplit
func quickLength(_ *Env, a arguments, _ uintptr) (uint64, bool) {
	if array := a.object(1).strong(); array != 0 {
		return uint64(array.Length()), true
	}
	return 0, false
}

//go:nosplit
func quickIsSame(e *Env, a arguments, _ uintptr) (uint64, bool) { return isSameObject(e, a), true }

//go:nosplit
func quickDelete(e *Env, a arguments, _ uintptr) (uint64, bool) { return deleteLocalRef(e, a), true }

// quickLocal is Env.Local.
//
//go:nosplit
func (e *Env) quickLocal(r heap.Ref) (uint64, bool) {
	if r == 0 || e.locals.isFull() {
		return 0, r == 0
	}
	return uint64(objectAt(e.locals.addInRoom(r), localKind)), true
}

//go:nosplit
func quickNewLocal(e *Env, a arguments, _ uintptr) (uint64, bool) {
	if object := a.object(1).strong(); object != 0 {
		return e.quickLocal(object)
	}
	return 0, false
}

//go:nosplit
func quickPush(e *Env, a arguments, _ uintptr) (uint64, bool) {
	depth := len(e.pushed)
	if depth == cap(e.pushed) || uint(a.int(1)) > maxLocalCapacity {
		return 0, false
	}
	e.pushed = e.pushed[:depth+1]
	e.pushed[depth] = e.locals.push()
	return ok, true
}

//go:nosplit
func quickPop(e *Env, a arguments, _ uintptr) (uint64, bool) {
	if a.object(1) != 0 {
		return 0, false
	}
	e.popFrame()
	return 0, true
}

//go:nosplit
func quickIsInstance(e *Env, a arguments, _ uintptr) (uint64, bool) {
	object, mirror := a.object(1).strong(), a.object(2).strong()
	if object == 0 || mirror == 0 || mirror.Class() != e.Thread.VM.Known.Class.Meta {
		return 0, false
	}
	record := *heap.At[heap.Meta](mirror, class.MirrorRecordOffset)
	if record == 0 {
		return 0, false
	}
	c := meta.ClassAt(record)
	return truth(meta.ClassAt(object.Class()).Is(c.Key, c.Depth)), true
}

//go:nosplit
func quickGetClass(e *Env, a arguments, _ uintptr) (uint64, bool) {
	if object := a.object(1).strong(); object != 0 {
		return e.quickLocal(meta.ClassAt(object.Class()).Mirror)
	}
	return 0, false
}

// quickLoad returns a local reference for the one at an address, which may be a referent.
//
//go:nosplit
func (e *Env) quickLoad(address uintptr) (uint64, bool) {
	if address == 0 || !heap.SlotsArePlain() {
		return 0, false
	}
	return e.quickLocal(heap.Ref(atomic.LoadUint32(at[uint32](address))))
}

//go:nosplit
func quickGetObjectField(e *Env, a arguments, _ uintptr) (uint64, bool) {
	return e.quickLoad(quickField(a))
}

//go:nosplit
func quickGetElement(e *Env, a arguments, _ uintptr) (uint64, bool) {
	array, index := a.object(1).strong(), a.int(2)
	if array == 0 || index < 0 || index >= array.Length() {
		return 0, false
	}
	return e.quickLoad(addressOf(heap.At[byte](array, heap.ElementOffset(index))))
}

// quickField returns the address of the instance field that the arguments name, or 0.
//
//go:nosplit
func quickField(a arguments) uintptr {
	object, offset := a.object(1).strong(), FieldID(a.Int[2]).instanceOffset()
	if object == 0 || offset == 0 {
		return 0
	}
	return addressOf(heap.At[byte](object, offset))
}

//go:nosplit
func quickGetField(_ *Env, a arguments, size uintptr) (uint64, bool) {
	switch field := quickField(a); {
	case field == 0:
		return 0, false
	case size == 8:
		return *at[uint64](field), true
	case size == 4:
		return uint64(*at[uint32](field)), true
	case size == 2:
		return uint64(*at[uint16](field)), true
	default:
		return uint64(*at[uint8](field)), true
	}
}

//go:nosplit
func quickSetField(_ *Env, a arguments, size uintptr) (uint64, bool) {
	switch field := quickField(a); {
	case field == 0:
		return 0, false
	case size == 8:
		*at[uint64](field) = a.Int[3]
	default:
		*at[uint32](field) = uint32(a.Int[3])
	}
	return 0, true
}

// quickRegion returns the part of an array that the arguments name and C's buffer for it, or nil.
//
//go:nosplit
func quickRegion(a arguments, size uintptr) (region, buffer []byte) {
	array := a.object(1).strong()
	start, length := a.int(2), a.int(3)
	if array == 0 || start < 0 || length <= 0 || start+length > array.Length() || a.Int[4] == 0 ||
		size != 1<<array.Shape().ElementShift {
		return nil, nil
	}
	first := heap.At[byte](array, heap.ArrayBase+uintptr(start)*size)
	size *= uintptr(length)
	return unsafe.Slice(first, size), unsafe.Slice(at[byte](a.Pointer(4)), size)
}

//go:nosplit
func quickGetRegion(_ *Env, a arguments, size uintptr) (uint64, bool) {
	region, buffer := quickRegion(a, size)
	return 0, copy(buffer, region) != 0
}

//go:nosplit
func quickSetRegion(_ *Env, a arguments, size uintptr) (uint64, bool) {
	region, buffer := quickRegion(a, size)
	return 0, copy(region, buffer) != 0
}
