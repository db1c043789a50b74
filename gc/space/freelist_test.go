package space

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/gc"
	"govm/gc/heap"
)

// Whatever is taken, given back and swept, in any order, objects and holes tile the space and are counted exactly.
func TestFreeListKeepsObjectsAndHolesApart(t *testing.T) {
	const size, class = 1 << 20, heap.FirstClass
	if err := heap.Reserve(size); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = heap.Release() }()
	*(*heap.Shape)(class.Pointer()) = heap.Shape{Kind: heap.PrimitiveArray}
	marks, reserved := NewBitmap(), heap.Span{Start: heap.Start, End: heap.Start + size}
	rapid.Check(t, func(t *rapid.T) {
		f := FreeList{Tail: Growing{Bump: &Bump{}, Step: heap.PageStep}}
		defer f.Close()
		f.Tail.Init(reserved, heap.PageStep, &gc.Config{}, NewPager(), size)
		var live []heap.Ref
		wordCounts := rapid.OneOf(rapid.IntRange(2, 40), rapid.IntRange(2, 5000))
		sizes := rapid.Map(wordCounts, func(words int) uintptr { return uintptr(words) * 8 })
		adopt := func(at heap.Addr, size uintptr) {
			heap.RecordStart(at, at+heap.Addr(size))
			live = append(live, heap.Format(at, class, int(size-heap.ArrayBase)))
		}
		finishSweep := func() {
			for f.Sweep() {
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"object": func(t *rapid.T) {
				size := sizes.Draw(t, "size")
				if at := f.TakeObject(size); at != 0 {
					adopt(at, size)
				}
			},
			"buffer": func(t *rapid.T) {
				least := sizes.Draw(t, "least")
				most := least + sizes.Draw(t, "more")
				if taken := f.Take(least, most); taken.Start != 0 {
					if got := taken.Size(); got > most || got != least && got < least+heap.MinObjectSize {
						t.Fatalf("took %d bytes for %d to %d", got, least, most)
					}
					adopt(taken.Start, least)
					f.Give(heap.Span{Start: taken.Start + heap.Addr(least), End: taken.End})
				}
			},
			"mark": func(t *rapid.T) {
				finishSweep()
				marks.Clear(reserved)
				live = slices.DeleteFunc(live, func(heap.Ref) bool { return rapid.IntRange(0, 2).Draw(t, "fate") == 0 })
				for _, r := range live {
					marks.Mark(r, r.Size(), false)
				}
				f.BeginSweep(marks)
			},
			"sweep": func(*rapid.T) { f.Sweep() },
		})
		finishSweep()
		var found []heap.Ref
		used := uintptr(0)
		f.Tail.Objects().Walk(func(r heap.Ref) { found, used = append(found, r), used+r.Size() })
		slices.Sort(live)
		if !slices.Equal(found, live) || f.Tail.Used()-f.Holes() != used || f.Listed() != f.Holes() {
			t.Fatalf("found %x, want %x; %d bytes in objects, %d in holes, %d in all",
				found, live, used, f.Holes(), f.Tail.Used())
		}
		for at := reserved.Start; at < f.Tail.Top(); at += heap.CardSize {
			if owner := heap.CardOwner(at); owner.Addr() > at || owner.Addr()+heap.Addr(owner.Size()) <= at {
				t.Fatalf("the card at %#x is recorded for %#x", at, owner.Addr())
			}
		}
	})
}
