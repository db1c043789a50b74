package policy

import (
	"time"

	"govm/gc"
)

const (
	// The first cycles start at each tenth of the heap, to learn how long one takes.
	warmupCycles, tenth = 3, 10
	// samplePeriod is the shortest time over which the allocation rate is measured.
	samplePeriod = 20 * time.Millisecond
	// A sample counts once more for each longSample that it spans, and mostWeight times at most.
	longSample, mostWeight = 200 * time.Millisecond, 8
	// startDelay allows for the time that the collector's thread takes to get a processor.
	startDelay = 10 * time.Millisecond
	// highUsagePercent is the occupancy at which even a slow allocator needs a cycle.
	highUsagePercent = 95
	// A proactive cycle is worth 2% of the time, once the heap has grown by a tenth or has not been collected for long.
	proactiveRatio, proactiveIdle = 49, 5 * time.Minute
)

// Observation is the heap at one moment.
type Observation struct {
	// Time and Allocated count from the heap's start.
	Time                   time.Duration
	Allocated, Used, Limit uintptr
}

// Pacer starts Z's cycles, early enough for each to end before the heap is full.
type Pacer struct {
	gc.ZConfig
	// rate is in bytes per second, and duration in seconds.
	rate, duration Average
	warmups        int
	// sampled, asked and collected are the observations of the last sample, call of Due and end of a cycle.
	sampled, asked, collected Observation
	// seen is how much had been allocated when the last cycle began.
	seen uintptr
}

// Due returns why a cycle should start now, or nothing.
func (p *Pacer) Due(now Observation) gc.Cause {
	if period := now.Time - p.sampled.Time; period >= samplePeriod {
		// A sample that spans a long cycle counts for more, or an old burst would keep cycles running back to back.
		for range min(1+period/longSample, mostWeight) {
			p.rate.Add(float64(now.Allocated-p.sampled.Allocated) / period.Seconds())
		}
		p.sampled = now
	}
	p.asked = now
	idle := now.Time - p.collected.Time
	// The rules for a filling heap would never rest if a cycle that freed nothing could set them off again.
	filling := now.Allocated != p.seen
	grewOrIdled := now.Used >= p.collected.Used+now.Limit/tenth || idle >= proactiveIdle
	switch {
	case p.ZCollectionInterval > 0 && idle.Seconds() >= p.ZCollectionInterval:
		return gc.Timer
	case filling && p.warmsUp(now):
		return gc.Warmup
	case filling && p.duration.count > 0 && float64(now.Used)+p.neededForCycle() >= float64(now.Limit):
		return gc.AllocationRate
	case filling && now.Used >= now.Limit/100*highUsagePercent:
		return gc.HighUsage
	case p.ZProactive && p.warmups == warmupCycles && grewOrIdled &&
		idle.Seconds() >= proactiveRatio*p.duration.Padded():
		return gc.Proactive
	}
	return ""
}

// warmsUp reports whether a cycle that starts now is the next of the warm-up, whatever its cause.
func (p *Pacer) warmsUp(now Observation) bool {
	return p.warmups < warmupCycles && now.Used >= now.Limit/tenth*uintptr(p.warmups+1)
}

// neededForCycle returns how much the program may well allocate before a cycle that starts now has ended.
func (p *Pacer) neededForCycle() float64 {
	rate := p.rate.Padded() + (p.ZAllocationSpikeTolerance-1)*p.rate.Mean
	return rate * (p.duration.Padded() + startDelay.Seconds())
}

// Collected notes the end of a cycle, which began right after the last call of Due.
func (p *Pacer) Collected(now Observation, took time.Duration) {
	p.duration.Add(took.Seconds())
	p.collected, p.seen = now, p.asked.Allocated
	if p.warmsUp(p.asked) {
		p.warmups++
	}
}
