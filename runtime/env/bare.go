package env

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// These functions are bare, in the sense of package cc, so that JNI can use them on C's stack. They reach no safepoint,
// and give up where their namesakes would call the collector, look something up or throw.

// TryLoad reads a reference, which is a field or an element.
func TryLoad(r heap.Ref, offset uintptr) (_ heap.Ref, ok bool) {
	if isReferent(r, offset) {
		return 0, false
	}
	return heap.Decode(atomic.LoadUint32(heap.At[uint32](r, offset)))
}

// TryStore writes a reference.
func TryStore(r heap.Ref, offset uintptr, value heap.Ref) bool {
	slot := heap.At[uint32](r, offset)
	if heap.StoreIsSlow(slot) {
		return false
	}
	heap.Publish(slot, uint32(value))
	heap.Base().AfterStore(slot)
	return true
}

func (t *Thread) tryAllocate(c heap.Meta, size uintptr, length int) heap.Ref {
	if t.VM.Events.Allocated.HasSubscribers() {
		return 0
	}
	if at := t.TryAllocate(size); at != 0 {
		return heap.Format(at, c, length)
	}
	return 0
}

// TryNew returns an instance of an initialised class, on which no constructor has run, or null.
func (t *Thread) TryNew(c *class.Class) heap.Ref { return t.tryAllocate(c.Meta, c.InstanceSize, 0) }

// TryNewArray returns a zeroed array, or null.
func (t *Thread) TryNewArray(element *meta.Class, length int) heap.Ref {
	if element.Array == 0 || uint(length) > maxArrayLength {
		return 0
	}
	return t.tryAllocate(element.Array, heap.ArraySize(length, meta.ClassAt(element.Array).ElementShift), length)
}

// TryAt returns the field in the object r, or nil before the first use of At.
func (f *Field[T]) TryAt(r heap.Ref) *T {
	if offset := f.offset.Load(); offset != 0 {
		return heap.At[T](r, offset)
	}
	return nil
}

// TryContent views a String, which may be null.
func TryContent(s heap.Ref) (_ Content, ok bool) {
	offset := StringValue.offset.Load()
	if s == 0 || offset == 0 || stringCoder.TryAt(s) == nil {
		return Content{}, false
	}
	bytes, ok := TryLoad(s, offset)
	if !ok || bytes == 0 {
		return Content{}, false
	}
	return Content{heap.Elements[byte](bytes), *stringCoder.TryAt(s) != 0}, true
}

// TryNewString returns a String, or null. The caller fills in its Content's bytes, of which there are size.
func (t *Thread) TryNewString(size int, wide bool) (s heap.Ref, content []byte) {
	offset := StringValue.offset.Load()
	bytes := t.TryNewArray(t.VM.Primitive('B').Record, size)
	s = t.TryNew(t.VM.Known.String)
	if bytes == 0 || s == 0 || offset == 0 || stringCoder.TryAt(s) == nil || !TryStore(s, offset, bytes) {
		return 0, nil
	}
	*stringCoder.TryAt(s) = uint8(Bool(wide))
	return s, heap.Elements[byte](bytes)
}

// TryPlaceCall reports whether CallDirectly may follow, once u has the arguments.
func (t *Thread) TryPlaceCall(u *Upcall, method heap.Meta) bool {
	slots, ok := t.TryTopFrameSlots()
	*u = t.placeUpcall(slots)
	isCompiled := code.InstrAt(meta.MethodAt(method).Entry).Op == code.Compiled
	return ok && isCompiled && uintptr(u.frame()-8) >= t.Limit.Load() && t.upcalls < maxUpcalls
}

// CallDirectly is Call on C's stack. If the method has not finished, FinishCall must come next.
func (t *Thread) CallDirectly(u *Upcall, method heap.Meta) (result Value, finished bool) {
	t.beginUpcall(u, method)
	t.VM.Engine.RunDirectly(t, abi.StubEnter)
	if t.Reason != abi.ExitReturned {
		return Void, false
	}
	t.endUpcall(u)
	return Value(t.Result), true
}
