package env

import (
	"iter"

	"govm/gc/heap"
)

// CopyPiece is how many bytes a plain copy or fill handles between polls: about a millisecond's work.
const CopyPiece = 4 << 20

// PollInNative waits out any pause. What Suspend and Stop have asked is left for the next poll in Java code.
func (t *Thread) PollInNative() {
	t.Poll()
	if t.AsyncException != 0 || t.Suspended.Load() {
		t.RequestPoll()
	}
}

// Pieces cuts 0..length into ranges of the given size, with a safepoint between one and the next, so that long work
// holds up no pause. Range over it in a named function: inside a closure the compiler may put the loop's state on
// Go's heap.
func (t *Thread) Pieces(length, size int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < length && yield(from, min(from+size, length)); {
			from += size
			if from < length {
				t.PollInNative()
			}
		}
	}
}

// CopyElements copies between arrays that may overlap, and reaches a safepoint if they are long. The caller has
// checked bounds and types.
func (t *Thread) CopyElements(to Handle, toIndex int, from Handle, fromIndex, count int) {
	const piece = CopyPiece / 8
	backwards := toIndex > fromIndex && to.Ref() == from.Ref()
	for start, end := range t.Pieces(count, piece) {
		if backwards {
			start, end = count-end, count-start
		}
		copyPiece(t, to.Ref(), toIndex+start, from.Ref(), fromIndex+start, end-start)
	}
}

func copyPiece(t *Thread, to heap.Ref, toIndex int, from heap.Ref, fromIndex, count int) {
	shape := from.Shape()
	if shape.Kind == heap.RefArray {
		t.CopyRefs(to, toIndex, from, fromIndex, count)
		return
	}
	memory, shift := heap.Base(), shape.ElementShift&3
	target := memory.Field(to, heap.ArrayBase+uintptr(toIndex)<<shift)
	source := memory.Field(from, heap.ArrayBase+uintptr(fromIndex)<<shift)
	heap.CopyWhole(target, source, uintptr(count)<<shift, 1<<shift)
}
