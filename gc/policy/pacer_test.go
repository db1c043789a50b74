package policy_test

import (
	"slices"
	"testing"
	"time"

	"govm/gc"
	"govm/gc/policy"
)

// pace runs a program that allocates so many bytes a millisecond beside 100 MB of live data, in a heap of 1000 MB whose
// cycles take 100 ms. It returns the cycles' causes and the heap's highest use.
func pace(config gc.ZConfig, rate uintptr, duration time.Duration) (causes []gc.Cause, peak uintptr) {
	const live, took = 100 << 20, 100
	p, now := policy.Pacer{ZConfig: config}, policy.Observation{Used: live / 2, Limit: 1000 << 20}
	run := func(milliseconds uintptr) {
		now.Time += time.Duration(milliseconds) * time.Millisecond
		now.Allocated, now.Used = now.Allocated+rate*milliseconds, now.Used+rate*milliseconds
		peak = max(peak, now.Used)
	}
	for now.Time < duration {
		run(5)
		if cause := p.Due(now); cause != "" {
			run(took)
			now.Used, causes = live+rate*took, append(causes, cause)
			p.Collected(now, took*time.Millisecond)
		}
	}
	return causes, peak
}

func TestPacerWarmsUpAndThenKeepsAheadOfAllocation(t *testing.T) {
	config := gc.DefaultConfig().ZConfig
	causes, peak := pace(config, 1<<20, 20*time.Second)
	want := []gc.Cause{gc.Warmup, gc.Warmup, gc.Warmup, gc.AllocationRate}
	if !slices.Equal(causes[:4], want) || len(slices.Compact(causes)) != 2 || peak < 800<<20 || peak > 1000<<20 {
		t.Errorf("causes %v and a peak of %d MB", causes, peak>>20)
	}
	config.ZAllocationSpikeTolerance = 5
	if _, wary := pace(config, 1<<20, 20*time.Second); wary > peak-200<<20 {
		t.Errorf("a higher tolerance left a peak of %d MB", wary>>20)
	}
}

func TestPacerRulesForSlowPrograms(t *testing.T) {
	for _, c := range []struct {
		config gc.ZConfig
		rate   uintptr
		last   gc.Cause
	}{
		{gc.ZConfig{ZProactive: true}, 20 << 10, gc.Proactive},
		{gc.ZConfig{}, 20 << 10, gc.HighUsage},
		{gc.ZConfig{ZCollectionInterval: 10}, 0, gc.Timer},
	} {
		if causes, _ := pace(c.config, c.rate, 2*time.Minute); causes[len(causes)-1] != c.last {
			t.Errorf("%+v: causes %v, want %s last", c.config, causes, c.last)
		}
	}
}

func TestPacerLeavesAFullIdleHeapAlone(t *testing.T) {
	var p policy.Pacer
	full := policy.Observation{Time: time.Second, Allocated: 100 << 20, Used: 100 << 20, Limit: 100 << 20}
	p.Due(full)
	p.Collected(full, time.Millisecond)
	if cause := p.Due(full); cause != "" {
		t.Errorf("another cycle for %s", cause)
	}
}
