package policy

import (
	"testing"

	"govm/gc"
)

func TestInitiation(t *testing.T) {
	seen := func(growth float64) (a Average) {
		a.Add(growth)
		return a
	}
	for name, c := range map[string]struct {
		Initiation
		used      uintptr
		promotion float64
		want      bool
	}{
		"above the fraction":          {Initiation{Percent: 70, PercentOnly: true}, 71, 0, true},
		"only the fraction":           {Initiation{Percent: 70, PercentOnly: true}, 70, 50, false},
		"the first cycle":             {Initiation{Percent: 92}, 51, 0, true},
		"a later one, with slow use":  {Initiation{Percent: 92, Growth: seen(5)}, 70, 5, false},
		"a later one, with quick use": {Initiation{Percent: 92, Growth: seen(15)}, 70, 5, true},
	} {
		if got := c.Due(gc.Space{Used: c.used, Capacity: 100, MaxCapacity: 100}, c.promotion); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestDutyRisesAsFreeSpaceRunsOut(t *testing.T) {
	for taken, want := range map[uintptr]int{0: 10, 25: 50, 50: 100, 200: 100} {
		if got := DutyPercent(10, taken, 100); got != want {
			t.Errorf("with %d taken the duty is %d, want %d", taken, got, want)
		}
	}
}

func TestEdenLimitFollowsSurvival(t *testing.T) {
	const mb = 1 << 20
	for copied, want := range map[uintptr]uintptr{0: 128, 32: 64, 64: 32, 200: 16} {
		if got := EdenLimit(64*mb, copied*mb, 2) / mb; got != want {
			t.Errorf("after copying %d MB the limit is %d MB, want %d", copied, got, want)
		}
	}
}
