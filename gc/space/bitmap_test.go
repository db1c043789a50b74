package space

import (
	"testing"

	"pgregory.net/rapid"

	"govm/gc/heap"
)

func TestBitmapAgreesWithAListOfObjects(t *testing.T) {
	if err := heap.Reserve(16 << 20); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = heap.Release() })
	bitmap := NewBitmap()
	words := rapid.OneOf(rapid.IntRange(2, 8), rapid.IntRange(60, 130), rapid.IntRange(2, 10_000))
	rapid.Check(t, func(t *rapid.T) {
		whole := heap.Span{Start: heap.Start, End: heap.Start + 16<<20}
		bitmap.Clear(whole)
		at, marked := heap.Start, uintptr(0)
		for range rapid.IntRange(1, 50).Draw(t, "objects") {
			gap := heap.Span{Start: at, End: at + heap.Addr(words.Draw(t, "gap"))*8}
			object := heap.Span{Start: gap.End, End: gap.End + heap.Addr(words.Draw(t, "size"))*8}
			r, shared := object.Start.Ref(), rapid.Bool().Draw(t, "shared")
			if !bitmap.Mark(r, object.Size(), shared) || bitmap.Mark(r, object.Size(), shared) {
				t.Fatal("an object is marked exactly once")
			}
			at, marked = object.End, marked+object.Size()
			if run := bitmap.NextRun(heap.Span{Start: gap.Start, End: whole.End}); run != object {
				t.Fatalf("the run is %+v, want %+v", run, object)
			}
			if got := bitmap.MarkedBytes(heap.Span{Start: heap.Start, End: at}); got != marked {
				t.Fatalf("%d bytes are marked, want %d", got, marked)
			}
			straddles := object.Start/ChunkSize != (at-1)/ChunkSize
			if straddles != (bitmap.Straddler(at-1) == object) {
				t.Fatalf("the straddler is %+v after %+v", bitmap.Straddler(at-1), object)
			}
		}
	})
}
