package intrinsics

import (
	"iter"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
)

// piece is how many elements a body handles between polls: under a millisecond's work, and whole cipher blocks.
const piece = 1 << 17

func pieces(t *env.Thread, length int) iter.Seq2[int, int] { return t.Pieces(length, piece) }

// span is a range of an array that stays good across safepoints. T need not be the array's own element type:
// strings keep chars in a byte[].
type span[T heap.Primitive] struct {
	array          env.Handle
	offset, length int
}

// whole returns all of the array in argument i, or an invalid span for null.
func whole[T heap.Primitive](a env.Args, i int) span[T] {
	array := a.Ref(i)
	if array == 0 {
		return span[T]{length: -1}
	}
	return span[T]{a.Handle(i), 0, array.Length() << (array.Shape().ElementShift & 3) / int(unsafe.Sizeof(*new(T)))}
}

// part narrows s. The result is invalid if it does not lie within s.
func (s span[T]) part(offset, length int32) span[T] {
	if offset|length < 0 || int(offset)+int(length) > s.length {
		return span[T]{length: -1}
	}
	return span[T]{s.array, s.offset + int(offset), int(length)}
}

func (s span[T]) invalid() bool { return s.length < 0 }

// view goes stale at a safepoint.
func (s span[T]) view(from, to int) []T {
	start := heap.ArrayBase + uintptr(s.offset+from)*unsafe.Sizeof(*new(T))
	return unsafe.Slice(heap.At[T](s.array.Ref(), start), to-from)
}

func (s span[T]) all() []T { return s.view(0, s.length) }

func bytesOf[T heap.Primitive](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}
