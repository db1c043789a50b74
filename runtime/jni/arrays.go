package jni

import (
	"strings"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
)

const outOfBounds = "java/lang/ArrayIndexOutOfBoundsException"

// The modes of the functions that release elements, other than 0, which copies them back and frees them.
const (
	commitOnly = 1
	freeOnly   = 2
)

func getArrayLength(e *Env, a arguments) uint64 { return uint64(e.nonNull(a.object(1)).Length()) }

func newObjectArray(e *Env, a arguments) uint64 {
	t, element := e.Thread, e.Class(a.object(2))
	t.Initialize(element.Leaf())
	array := t.NewArray(t.ArrayOf(element), a.int(1))
	if initial := e.Ref(a.object(3)); initial != 0 {
		for i := range a.int(1) {
			t.Store(array.Ref(), heap.ElementOffset(i), initial)
		}
	}
	return e.local(array)
}

// indexed returns the array and the index that the arguments name.
func (e *Env) indexed(a arguments) (array heap.Ref, index int) {
	array, index = e.nonNull(a.object(1)), a.int(2)
	if index < 0 || index >= array.Length() {
		e.Thread.Throwf(outOfBounds, "Index %d out of bounds for length %d", index, array.Length())
	}
	return array, index
}

func getObjectArrayElement(e *Env, a arguments) uint64 {
	return uint64(e.Local(e.Thread.Element(e.indexed(a))))
}

func setObjectArrayElement(e *Env, a arguments) uint64 {
	array, index := e.indexed(a)
	value, c := e.Ref(a.object(3)), class.Of(array)
	if value != 0 && !env.InstanceOf(value, c.Element) {
		inner := strings.Repeat("[]", strings.Count(c.Name, "[")-1)
		e.Thread.Throwf("java/lang/ArrayStoreException", "type mismatch: can not store %s to %s[%d]%s",
			class.Of(value), c.Leaf(), index, inner)
	}
	e.Thread.Store(array, heap.ElementOffset(index), value)
	return 0
}

func newArray(letter byte) body {
	return func(e *Env, a arguments) uint64 { return e.local(e.Thread.NewPrimitiveArray(letter, a.int(1))) }
}

// bytesOf views a primitive array. The slice goes stale with the array.
func bytesOf(array heap.Ref) []byte {
	return unsafe.Slice(heap.At[byte](array, heap.ArrayBase), array.Length()<<array.Shape().ElementShift)
}

func getElements(e *Env, a arguments) uint64 {
	elements := bytesOf(e.nonNull(a.object(1)))
	return a.giveElements(e.newCopy(uintptr(len(elements))), elements)
}

// giveElements fills a block, unless that is 0, and returns it.
func (a arguments) giveElements(block uintptr, elements []byte) uint64 {
	if block != 0 {
		copy(view[byte](block, len(elements)), elements)
		a.setFlag(2, len(elements) != 0)
	}
	return uint64(block)
}

func releaseElements(e *Env, a arguments) uint64 {
	if a.int(3) == freeOnly || a.takeElements(e.nonNull(a.object(1))) {
		e.freeCopy(a.Pointer(2))
	}
	return 0
}

// takeElements copies C's block back if the mode says so, and reports whether the block is to be freed.
func (a arguments) takeElements(array heap.Ref) bool {
	if elements := bytesOf(array); a.int(3) != freeOnly {
		copy(elements, view[byte](a.Pointer(2), len(elements)))
	}
	return a.int(3) != commitOnly
}

// newCopy returns memory for C's copy of a string or an array, or 0.
func (e *Env) newCopy(size uintptr) uintptr {
	if e.Thread.VM.CheckJNI {
		return newGuarded(size)
	}
	return cc.Malloc(max(size, 1))
}

func (e *Env) freeCopy(block uintptr) {
	if e.Thread.VM.CheckJNI {
		e.freeGuarded(block)
	} else {
		cc.Free(block)
	}
}

// region returns the part of an array that the arguments name.
func (e *Env) region(a arguments) []byte {
	array := e.nonNull(a.object(1))
	start, length := a.int(2), a.int(3)
	if length < 0 {
		e.Thread.Throwf(outOfBounds, "Length %d is negative", length)
	}
	if start < 0 || start+length > array.Length() {
		e.Thread.Throwf(outOfBounds, "Array region %d..%d out of bounds for length %d",
			start, start+length, array.Length())
	}
	shift := array.Shape().ElementShift
	return bytesOf(array)[start<<shift:][:length<<shift]
}

func getRegion(e *Env, a arguments) uint64 {
	region := e.region(a)
	copy(view[byte](a.Pointer(4), len(region)), region)
	return 0
}

func setRegion(e *Env, a arguments) uint64 {
	region := e.region(a)
	copy(region, view[byte](a.Pointer(4), len(region)))
	return 0
}

func getArrayCritical(e *Env, a arguments) uint64 {
	e.nonNull(a.object(1))
	if t := e.Thread; t.Overdrawn && !t.IsCritical() {
		t.VM.Collector.SettleOverdraft(&t.Mutator)
	}
	e.Thread.EnterCritical() // which may wait for a collection
	a.setFlag(2, false)
	return uint64(addressOf(heap.At[byte](e.Ref(a.object(1)), heap.ArrayBase)))
}

// releaseArrayCritical ends the section in any mode, as on HotSpot.
func releaseArrayCritical(e *Env, _ arguments) uint64 {
	if e.Thread.Criticals > 0 {
		e.Thread.LeaveCritical()
	}
	return 0
}
