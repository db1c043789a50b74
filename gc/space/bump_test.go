package space

import (
	"testing"

	"govm/gc"
	"govm/gc/heap"
)

func TestTrimKeepsObjectsAndLeavesZeros(t *testing.T) {
	const size, kept = 32 << 20, 1<<20 + 64
	if err := heap.Reserve(size); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = heap.Release() }()
	var b Bump
	b.Init(heap.Span{Start: heap.Start, End: heap.Start + size}, size, &gc.Config{}, NewPager(), size)
	all := b.Take(size, size).Start.Bytes(size)
	for i := range all {
		all[i] = 1
	}
	b.SetTop(heap.Start + kept)
	b.Trim()
	if all[kept-1] != 1 || all[size-1] != 0 {
		t.Errorf("after a trim the last object ends in %d and the space in %d, want 1 and 0", all[kept-1], all[size-1])
	}
	b.Zero(b.Take(size-kept, size-kept))
	for i, value := range all[kept:] {
		if value != 0 {
			t.Fatalf("byte %d of a new object is not zero", i)
		}
	}
}
