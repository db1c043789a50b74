package jni

import (
	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/meta"
)

// The shortcuts for arrays. All code here is bare.

func quickLength(_ *Env, a arguments, _ byte) (uint64, bool) {
	if array := a.object(1).strong(); array != 0 {
		return uint64(array.Length()), true
	}
	return 0, false
}

// quickNew is Env.Local for an object whose allocation may have failed.
func (e *Env) quickNew(object heap.Ref) (uint64, bool) { return e.quickLocal(object, object != 0) }

func quickNewArray(e *Env, a arguments, letter byte) (uint64, bool) {
	return e.quickNew(e.Thread.TryNewArray(e.Thread.VM.Primitive(letter).Record, a.int(1)))
}

func quickNewObjectArray(e *Env, a arguments, _ byte) (uint64, bool) {
	c := e.quickRecord(a.object(2))
	if c == nil || c.Sort&meta.IsArray != 0 || c.Initializer.Load() != meta.Initialized || a.object(3) != 0 {
		return 0, false
	}
	return e.quickNew(e.Thread.TryNewArray(c, a.int(1)))
}

// quickElement returns where the element is that the arguments name, or null.
func quickElement(a arguments) (array heap.Ref, offset uintptr) {
	array, index := a.object(1).strong(), a.int(2)
	if array == 0 || index < 0 || index >= array.Length() {
		return 0, 0
	}
	return array, heap.ElementOffset(index)
}

func quickGetElement(e *Env, a arguments, _ byte) (uint64, bool) {
	if array, offset := quickElement(a); array != 0 {
		return e.quickLocal(env.TryLoad(array, offset))
	}
	return 0, false
}

func quickSetElement(_ *Env, a arguments, _ byte) (uint64, bool) {
	array, offset := quickElement(a)
	value, found := a.object(3).tryRef()
	if array == 0 || !found || !isInstance(value, meta.ClassAt(meta.ClassAt(array.Class()).Element)) {
		return 0, false
	}
	return 0, env.TryStore(array, offset, value)
}

// quickRegion returns the part of an array that the arguments name and C's buffer for it, or nil.
func quickRegion(a arguments) (region, buffer []byte) {
	array := a.object(1).strong()
	start, length := a.int(2), a.int(3)
	if array == 0 || start < 0 || length <= 0 || start+length > array.Length() || a.Int[4] == 0 {
		return nil, nil
	}
	shift := array.Shape().ElementShift
	return bytesOf(array)[start<<shift:][:length<<shift], view[byte](a.Pointer(4), length<<shift)
}

func quickGetRegion(_ *Env, a arguments, _ byte) (uint64, bool) {
	region, buffer := quickRegion(a)
	return 0, copy(buffer, region) != 0
}

func quickSetRegion(_ *Env, a arguments, _ byte) (uint64, bool) {
	region, buffer := quickRegion(a)
	return 0, copy(region, buffer) != 0
}

func quickGetElements(_ *Env, a arguments, _ byte) (uint64, bool) {
	array := a.object(1).strong()
	if array == 0 {
		return 0, false
	}
	elements := bytesOf(array)
	return a.giveElements(cc.Malloc(uintptr(max(len(elements), 1))), elements), true
}

func quickReleaseElements(_ *Env, a arguments, _ byte) (uint64, bool) {
	array := a.object(1).strong()
	if array != 0 && a.takeElements(array) {
		cc.Free(a.Pointer(2))
	}
	return 0, array != 0
}

func quickEnterCritical(e *Env, a arguments, _ byte) (uint64, bool) {
	array := a.object(1).strong()
	if array == 0 || e.Thread.Overdrawn || !e.Thread.TryEnterCritical() {
		return 0, false
	}
	a.setFlag(2, false)
	return uint64(addressOf(heap.At[byte](array, heap.ArrayBase))), true
}

func quickLeaveCritical(in *cc.Incoming) bool {
	releaseArrayCritical(at[Env](in.Pointer(0)), arguments{in})
	return true
}
