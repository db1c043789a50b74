package tags

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"govm/gc/heap"
)

// The objects here are numbers, with few hashes among them, and a collection moves or frees each.
func TestTagsFollowTheirObjectsUntilThoseDie(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		var made int64
		want, died := map[heap.Ref]int64{}, 0
		for range rapid.IntRange(1, 5).Draw(t, "collections") {
			for _, hash := range rapid.SliceOf(rapid.Int32Range(1, 3)).Draw(t, "hashes") {
				made++
				table.add(entry{object: heap.Ref(made << 8), hash: hash, tag: made})
				want[heap.Ref(made<<8)] = made
			}
			table.visit(func(object *heap.Ref) {
				tag := want[*object]
				delete(want, *object)
				if rapid.Bool().Draw(t, "dies") {
					*object = 0
					died++
					return
				}
				*object++
				want[*object] = tag
			}, true)
		}

		chained := map[heap.Ref]int64{}
		for _, at := range table.first {
			for ; at != 0; at = table.entries[at-1].next {
				chained[table.entries[at-1].object] = table.entries[at-1].tag
			}
		}
		if diff := cmp.Diff(want, chained) + cmp.Diff(want, maps.Collect(table.All)); diff != "" {
			t.Fatalf("tags (-want +got):\n%s", diff)
		}
		if freed := table.takeFreed(); len(freed) != died {
			t.Fatalf("%d tags were freed, want %d", len(freed), died)
		}
	})
}
