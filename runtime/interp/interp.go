// Package interp is the interpreter's inner loop. Run is a leaf function: it calls nothing, so Go keeps its
// state in registers, and it returns to its caller for anything slow.
package interp

import (
	"math"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Exit is why Run returned. The instruction at the thread's PC has had no effect.
type Exit uint8

// The reasons.
const (
	// Slow: the instruction needs the runtime.
	Slow Exit = iota
	// PollEntry and PollLoop: at the start of a method or after a branch backward, the frame is below the thread's
	// Limit or the thread's Budget has run out.
	PollEntry
	PollLoop
	NullPointer
	OutOfBounds
	DivideByZero
)

// Offsets are the library's field offsets that the loop needs.
type Offsets struct {
	Constants                       uintptr // in a mirror
	Form, Entry, Resolved, VMTarget uintptr // the path from a MethodHandle to its method record
}

// Layout is filled by the runtime before the first instruction that needs it is run.
var Layout Offsets

func ofBool(v bool) uint64 {
	if v {
		return 1
	}
	return 0
}

func length(m heap.Memory, array heap.Ref) uint32 {
	return *(*uint32)(m.Field(array, heap.LengthOffset))
}

func element(m heap.Memory, array heap.Ref, index uint32, size uintptr) unsafe.Pointer {
	return unsafe.Add(m.Field(array, heap.ArrayBase), uintptr(index)*size)
}

func class(m heap.Memory, at uint32) *meta.Class { return (*meta.Class)(m.Meta(heap.Meta(at))) }

func classOf(m heap.Memory, r heap.Ref) *meta.Class {
	return (*meta.Class)(m.Meta(*(*heap.Meta)(m.Field(r, heap.ClassOffset))))
}

func method(m heap.Memory, at heap.Meta) *meta.Method { return (*meta.Method)(m.Meta(at)) }

func mark(m heap.Memory, r heap.Ref) *uint64 { return (*uint64)(m.Field(r, 0)) }

// follow loads a reference under any collector. It gives null for null, and where the load barrier has work to do.
func follow(m heap.Memory, r heap.Ref, offset uintptr) heap.Ref {
	if r == 0 {
		return 0
	}
	if target, ok := heap.Decode(*(*uint32)(m.Field(r, offset))); ok {
		return target
	}
	return 0
}

// toInt and toLong convert as Java does: NaN is 0, and the rest saturates.
func toInt(v float64) int32 {
	switch {
	case v >= math.MaxInt32:
		return math.MaxInt32
	case v > math.MinInt32:
		return int32(v)
	case v <= math.MinInt32:
		return math.MinInt32
	}
	return 0
}

func toLong(v float64) int64 {
	switch {
	case v >= math.MaxInt64:
		return math.MaxInt64
	case v > math.MinInt64:
		return int64(v)
	case v <= math.MinInt64:
		return math.MinInt64
	}
	return 0
}

func compare(a, b float64, unordered uint32) uint64 {
	switch {
	case a < b:
		return math.MaxUint32
	case a > b:
		return 1
	case a == b:
		return 0
	}
	return uint64(unordered)
}

// quotient divides by the constant whose reciprocal an IDivK or IRemK holds.
func quotient(n int32, pc *code.Instr) int32 { return int32(int64(n)*int64(pc.Y)>>(pc.N&63)) - n>>31 }

// unsafeAddress returns the place that the first arguments of an Unsafe access name.
func unsafeAddress(m heap.Memory, fp thread.Frame) unsafe.Pointer {
	return m.Field(ref(fp, arg1), uintptr(i64(fp, arg2)))
}

// The slots of a method's arguments.
const (
	arg0 code.Slot = -1 - iota
	arg1
	arg2
	arg3
	arg4
)
