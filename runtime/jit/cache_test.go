package jit

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"govm/runtime/event"
	"govm/runtime/jit/abi"
)

const testGranules = 64

// churned returns a compiler with no memory, whose cache has had code placed and freed at random.
func churned(t *rapid.T) *Compiler {
	c := &Compiler{Options: Options{Events: new(event.Stream)}, cache: cache{
		mapping: mapping{run: make([]byte, abi.StubsSize+testGranules*granule)}, used: abi.StubsSize,
		free:   []extent{{abi.StubsSize, testGranules * granule}},
		owners: make([]atomic.Pointer[[granulesInPage]*Blob], 1),
	}}
	for _, size := range rapid.SliceOfN(rapid.IntRange(-3*granule, 8*granule), 0, 80).Draw(t, "sizes") {
		if size <= 0 {
			gone := rapid.IntRange(0, testGranules-1).Draw(t, "granule")*granule + abi.StubsSize
			c.free(func(b *Blob) bool { return b.offset <= gone && gone < b.offset+b.size })
		} else if place, err := c.cache.allocate(size); err == nil {
			c.blobs = append(c.blobs, &Blob{extent: place})
		}
	}
	return c
}

// longestRun returns the size of the largest gap between the blobs.
func longestRun(blobs []*Blob) (size int) {
	marks := []byte(strings.Repeat("-", testGranules))
	for _, b := range blobs {
		copy(marks[(b.offset-abi.StubsSize)/granule:], strings.Repeat(" ", b.size/granule))
	}
	for run := range strings.FieldsSeq(string(marks)) {
		size = max(size, len(run)*granule)
	}
	return size
}

func sizeOf(blobs []*Blob) (size int) {
	for _, b := range blobs {
		size += b.size
	}
	return size
}

func TestFreeSpaceIsSplitAndMerged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := churned(t)
		if longest := longestRun(c.blobs); longest > 0 && !c.cache.hasRoom(longest) || c.cache.hasRoom(longest+1) {
			t.Errorf("the largest gap has %d bytes, and the free list is %v", longest, c.cache.free)
		}
		if want := abi.StubsSize + sizeOf(c.blobs); c.cache.used != want {
			t.Errorf("%d bytes are used, want %d", c.cache.used, want)
		}
	})
}

func TestTheCheapestGapIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := churned(t)
		size := longestRun(c.blobs) + granule*rapid.IntRange(1, 16).Draw(t, "lack")
		isPinned := func(b *Blob) bool { return b.offset/granule%7 == 0 }
		isGap := func(gone []*Blob) bool {
			rest := slices.DeleteFunc(slices.Clone(c.blobs), func(b *Blob) bool { return slices.Contains(gone, b) })
			return !slices.ContainsFunc(gone, isPinned) && longestRun(rest) >= size
		}
		got := c.cheapestGap(size, isPinned)
		if got != nil && !isGap(got) {
			t.Fatalf("evicting %d blobs makes no gap of %d bytes", len(got), size)
		}
		slices.SortFunc(c.blobs, func(a, b *Blob) int { return a.offset - b.offset })
		for to := range len(c.blobs) + 1 {
			for from := range to {
				if other := c.blobs[from:to]; isGap(other) && (got == nil || sizeOf(other) < sizeOf(got)) {
					t.Fatalf("evicts %d bytes, where %d would do", sizeOf(got), sizeOf(other))
				}
			}
		}
	})
}
