package policy

import (
	"slices"
	"testing"
	"time"

	"govm/gc"
)

func TestDynamicThresholdUsesTheRunningTotal(t *testing.T) {
	ages := gc.Ages{1: 600, 2: 600, 9: 600}
	cases := []struct{ desired, highest, want int }{
		{500, 15, 1}, {1024, 15, 2}, {1200, 15, 9}, {1800, 15, 15}, {1200, 4, 4}, {0, 0, 0},
	}
	for _, c := range cases {
		if got := DynamicThreshold(&ages, uintptr(c.desired), c.highest); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestGuarantee(t *testing.T) {
	g := Guarantee{TakeRisks: true}
	g.Promoted.Add(100)
	g.Promoted.Add(100)
	if !g.Holds(100, 5000) || g.Holds(99, 5000) || !g.Holds(50, 50) {
		t.Error("the free space must cover the usual promotion, or all of young")
	}
	g.TakeRisks = false
	if g.Holds(4999, 5000) {
		t.Error("without risks the free space must cover all of young")
	}
}

func TestFreeRatioGrowsAtOnceAndShrinksInSteps(t *testing.T) {
	f := FreeRatio{Least: 100, Most: 10_000, Step: 10, Gradual: true}
	flags := gc.Manageable{MinHeapFreeRatio: 40, MaxHeapFreeRatio: 70}
	var got []uintptr
	capacity := uintptr(100)
	for _, used := range []uintptr{600, 9000, 300, 300, 300, 300, 0} {
		capacity = f.Capacity(used, capacity, flags)
		got = append(got, capacity)
	}
	if want := []uintptr{1000, 10_000, 10_000, 9100, 5860, 1000, 100}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// settle returns Eden's size in a program that allocates 1 MB a millisecond, and whose pauses depend on that size.
func settle(a Adaptive, pause func(megabytes float64) time.Duration) float64 {
	eden, now := uintptr(16<<20), time.Duration(0)
	for range 300 {
		megabytes := float64(eden) / (1 << 20)
		now += time.Duration(megabytes*float64(time.Millisecond)) + pause(megabytes)
		a.NoteYoung(pause(megabytes), now, 0)
		eden = min(a.Eden(eden), 4<<30)
	}
	return float64(eden) / (1 << 20)
}

func TestAdaptiveSettlesNearItsGoals(t *testing.T) {
	constant := func(float64) time.Duration { return time.Millisecond }
	if eden := settle(Adaptive{CostGoal: 0.01}, constant); eden < 70 || eden > 200 {
		t.Errorf("Eden is %.0f MB, where 99 meet the throughput goal", eden)
	}
	proportional := func(megabytes float64) time.Duration {
		return time.Duration(megabytes * float64(time.Millisecond) / 10)
	}
	if eden := settle(Adaptive{CostGoal: 0.01, PauseGoal: 5 * time.Millisecond}, proportional); eden < 30 || eden > 60 {
		t.Errorf("Eden is %.0f MB, where 50 meet the pause goal", eden)
	}
}

func TestOverheadNeedsFiveFutileCollectionsInARow(t *testing.T) {
	o := Overhead{TimePercent: 98, FreePercent: 2}
	for i, free := range []uintptr{1, 1, 1, 1, 2, 1, 1, 1, 1, 1} {
		if got := o.Exceeded(0.99, free, 100); got != (i == 9) {
			t.Errorf("collection %d: %v", i, got)
		}
	}
	if o.Exceeded(0.9, 0, 100) {
		t.Error("a program that gets a tenth of the time is within the limit")
	}
}

func TestThresholdFallsFastWhenAgeingFreesNothing(t *testing.T) {
	for aged, want := range map[uintptr]int{1000: 2, 100: 6} {
		var a Adaptive
		tenuring := gc.Tenuring{Threshold: 7, MaxThreshold: 15}
		for i, ages := range []gc.Ages{{1: 1000}, {1: 1000, 2: aged}} {
			a.NoteYoung(time.Millisecond, time.Duration(i+1)*time.Second, 0)
			tenuring.Ages = ages
			tenuring.Threshold = a.Threshold(&tenuring, false)
		}
		if tenuring.Threshold != want {
			t.Errorf("with %d of 1000 bytes still alive the threshold is %d, want %d", aged, tenuring.Threshold, want)
		}
	}
}
