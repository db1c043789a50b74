package policy

import (
	"slices"
	"testing"
)

func TestEvacuationsAreSkippedOnlyWhileAllSurvives(t *testing.T) {
	var f Filling
	var skipped []int
	for _, survived := range []uintptr{100, 95, 90, 100, 100, 100, 50, 100, 100} {
		f.Note(100, survived)
		count := 0
		for f.Skips() {
			count++
		}
		skipped = append(skipped, count)
	}
	if want := []int{0, 1, 3, 5, 7, 7, 0, 0, 1}; !slices.Equal(skipped, want) {
		t.Errorf("skipped %v, want %v", skipped, want)
	}
}
