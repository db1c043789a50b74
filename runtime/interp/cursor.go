package interp

import (
	"math"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/thread"
)

// cursor is the instruction in hand and its frame.
type cursor struct {
	*code.Instr
	fp thread.Frame
}

// before returns the place from which the loop's step comes to target.
func before(m heap.Memory, target heap.Meta) *code.Instr {
	return (*code.Instr)(unsafe.Add(m.Meta(target), -code.InstrSize))
}

func (v cursor) jump(distance int32) *code.Instr { return v.Add(distance).Add(-code.InstrSize) }

func (v cursor) field(m heap.Memory, object heap.Ref) unsafe.Pointer {
	return m.Field(object, uintptr(v.X))
}
func (v cursor) static(m heap.Memory) unsafe.Pointer {
	return m.Field(class(m, v.Y).Mirror, uintptr(v.X))
}

// release comes before a store, which if it is volatile must follow all earlier accesses.
func (v cursor) release(t *thread.Thread) {
	if heap.WeakOrder && v.N&code.Volatile != 0 {
		t.Fence.Full()
	}
}

func word(fp thread.Frame, s code.Slot) *uint64 { return fp.Slot(s) }
func u32(fp thread.Frame, s code.Slot) uint32   { return *(*uint32)(unsafe.Pointer(fp.Slot(s))) }
func i64(fp thread.Frame, s code.Slot) int64    { return int64(*fp.Slot(s)) }
func f64(fp thread.Frame, s code.Slot) *float64 { return (*float64)(unsafe.Pointer(fp.Slot(s))) }
func ref(fp thread.Frame, s code.Slot) heap.Ref { return *fp.Ref(s) }

// A slot is always written whole, since a wide load of a narrow store stalls the processor.
func (v cursor) set(bits uint64)     { *v.fp.Slot(v.A) = bits }
func (v cursor) setInt(n int32)      { v.set(uint64(uint32(n))) }
func (v cursor) setFloat(f float32)  { v.set(uint64(math.Float32bits(f))) }
func (v cursor) setDouble(d float64) { *f64(v.fp, v.A) = d }

func (v cursor) bitsA() uint64    { return *v.fp.Slot(v.A) }
func (v cursor) bitsB() uint64    { return *v.fp.Slot(v.B) }
func (v cursor) bitsC() uint64    { return *v.fp.Slot(v.C) }
func (v cursor) intA() int32      { return int32(u32(v.fp, v.A)) }
func (v cursor) intB() int32      { return int32(u32(v.fp, v.B)) }
func (v cursor) intC() int32      { return int32(u32(v.fp, v.C)) }
func (v cursor) uintA() uint32    { return u32(v.fp, v.A) }
func (v cursor) uintB() uint32    { return u32(v.fp, v.B) }
func (v cursor) uintC() uint32    { return u32(v.fp, v.C) }
func (v cursor) longA() int64     { return i64(v.fp, v.A) }
func (v cursor) longB() int64     { return i64(v.fp, v.B) }
func (v cursor) longC() int64     { return i64(v.fp, v.C) }
func (v cursor) floatB() float32  { return *(*float32)(unsafe.Pointer(v.fp.Slot(v.B))) }
func (v cursor) floatC() float32  { return *(*float32)(unsafe.Pointer(v.fp.Slot(v.C))) }
func (v cursor) doubleA() float64 { return *f64(v.fp, v.A) }
func (v cursor) doubleB() float64 { return *f64(v.fp, v.B) }
func (v cursor) doubleC() float64 { return *f64(v.fp, v.C) }
func (v cursor) refA() heap.Ref   { return ref(v.fp, v.A) }
func (v cursor) refB() heap.Ref   { return ref(v.fp, v.B) }
func (v cursor) refC() heap.Ref   { return ref(v.fp, v.C) }
