package z

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/gc/heap"
)

func TestRangesAgreeWithAListOfGranules(t *testing.T) {
	const granules = 40
	rapid.Check(t, func(t *rapid.T) {
		free, used := ranges{{Start: heap.Start, End: heap.Start + granules*granule}}, [granules]bool{}
		var taken []heap.Span
		set := func(s heap.Span, value bool) {
			for at := s.Start; at < s.End; at += granule {
				used[granuleOf(at-heap.Start)] = value
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				count, highest := rapid.IntRange(1, 12).Draw(t, "count"), rapid.Bool().Draw(t, "highest")
				var want heap.Span
				for i := 0; i+count <= granules; i++ {
					start := heap.Start + heap.Addr(i)*granule
					if !slices.Contains(used[i:i+count], true) && (highest || want.Start == 0) {
						want = heap.Span{Start: start, End: start + heap.Addr(count)*granule}
					}
				}
				if got := free.take(uintptr(count)*granule, uintptr(count)*granule, highest); got != want {
					t.Fatalf("took %#x, want %#x", got, want)
				}
				set(want, true)
				if want.Start != 0 {
					taken = append(taken, want)
				}
			},
			"add": func(t *rapid.T) {
				if len(taken) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(taken)-1).Draw(t, "which")
				free.add(taken[i])
				set(taken[i], false)
				taken = slices.Delete(taken, i, i+1)
			},
		})
	})
}
