package policy_test

import (
	"slices"
	"testing"
	"time"

	"govm/gc"
	"govm/gc/policy"
)

// paced is what a pacer did about a program.
type paced struct {
	minors, majors []gc.Cause
	peak           uintptr
}

// pace runs a program that allocates so many bytes a millisecond, of which a tenth grows old and dies, in a heap of
// 1000 MB. A minor cycle takes 100 ms, and a major one 300 ms.
func pace(config gc.ZConfig, rate uintptr, duration time.Duration) (result paced) {
	p, now := policy.Pacer{ZConfig: config}, policy.Observation{Limit: 1000 << 20}
	run := func(milliseconds uintptr) {
		now.Time += time.Duration(milliseconds) * time.Millisecond
		now.Allocated, now.Used = now.Allocated+rate*milliseconds, now.Used+rate*milliseconds
		result.peak = max(result.peak, now.Used)
	}
	collectYoung := func() {
		began := now
		run(100)
		young := began.Used - began.Old
		now.Used, now.Old = now.Used-young+young/10, now.Old+young/10
		p.CollectedYoung(began, now)
	}
	for now.Time < duration {
		run(5)
		began := now
		if cause := p.MajorDue(now); cause != "" {
			collectYoung()
			run(200)
			now.Used, now.Old = now.Used-now.Old, 0
			p.CollectedMajor(began, now)
			result.majors = append(result.majors, cause)
		} else if cause := p.MinorDue(now); cause != "" {
			collectYoung()
			result.minors = append(result.minors, cause)
		}
	}
	return result
}

func TestPacerWarmsUpAndThenKeepsAheadOfAllocation(t *testing.T) {
	config := gc.DefaultConfig().ZConfig
	usual := pace(config, 1<<20, time.Minute)
	if usual.majors[0] != gc.Warmup || len(usual.majors) < 5 || len(usual.minors) < 5*len(usual.majors) ||
		usual.peak > 1000<<20 {
		t.Errorf("%d minor cycles, major ones for %v, and a peak of %d MB",
			len(usual.minors), usual.majors, usual.peak>>20)
	}
	config.ZAllocationSpikeTolerance = 5
	if wary := pace(config, 1<<20, time.Minute); len(wary.minors) <= len(usual.minors) {
		t.Errorf("%d minor cycles with a higher tolerance, and %d without", len(wary.minors), len(usual.minors))
	}
}

func TestPacerRulesForSlowPrograms(t *testing.T) {
	for _, c := range []struct {
		config       gc.ZConfig
		rate         uintptr
		minor, major gc.Cause
	}{
		{gc.ZConfig{ZProactive: true}, 20 << 10, gc.Proactive, gc.Proactive},
		{gc.ZConfig{}, 50 << 10, gc.HighUsage, gc.HighUsage},
		{gc.ZConfig{ZCollectionInterval: 10, ZCollectionIntervalMinor: 1}, 0, gc.Timer, gc.Timer},
	} {
		got := pace(c.config, c.rate, 3*time.Minute)
		if !slices.Contains(got.minors, c.minor) || !slices.Contains(got.majors, c.major) {
			t.Errorf("%+v: causes %v and %v, want %s and %s", c.config, got.minors, got.majors, c.minor, c.major)
		}
	}
	got := pace(gc.ZConfig{ZCollectionIntervalOnly: true}, 1<<20, time.Second)
	if got.minors != nil || got.majors != nil {
		t.Errorf("without an interval: %+v", got)
	}
}

func TestPacerLeavesAFullIdleHeapAlone(t *testing.T) {
	var p policy.Pacer
	const size = 100 << 20
	full := policy.Observation{Time: time.Second, Allocated: size, Used: size, Old: size, Limit: size}
	p.CollectedYoung(full, full)
	p.CollectedMajor(full, full)
	if cause := p.MajorDue(full) + p.MinorDue(full); cause != "" {
		t.Errorf("another cycle for %s", cause)
	}
}
