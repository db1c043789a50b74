package space_test

import (
	"testing"
	"time"

	"govm/gc"
	"govm/gc/gctest"
	"govm/gc/heap"
	"govm/gc/space"
)

func TestThePagerDoesNotBackWhatWasDiscarded(t *testing.T) {
	const size, kept, last = 64 << 20, 1 << 20, 1 << 20
	if err := heap.Reserve(size + last); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = heap.Release() }()
	pager := space.NewPager()
	defer pager.Close()
	resident := func(s heap.Span) uintptr { return gctest.Resident(t, gc.Space{Start: s.Start, MaxCapacity: s.Size()}) }

	whole := heap.Span{Start: heap.Start, End: heap.Start + size}
	pager.Request(whole)
	pager.Discard(heap.Span{Start: whole.Start + kept, End: whole.End})
	later := heap.Span{Start: whole.End, End: whole.End + last}
	pager.Request(later)
	for deadline := time.Now().Add(time.Minute); resident(later) < last; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the later request was not served")
		}
	}
	if got := resident(whole); got != kept {
		t.Errorf("%d bytes are resident, want %d", got, kept)
	}
}
