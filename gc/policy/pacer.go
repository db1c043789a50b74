package policy

import (
	"time"

	"govm/gc"
)

const (
	// samplePeriod is the shortest time over which the allocation rate is measured.
	samplePeriod = 20 * time.Millisecond
	// A sample counts once more for each longSample that it spans, and mostWeight times at most.
	longSample, mostWeight = 200 * time.Millisecond, 8
	// startDelay allows for the time that the collector's thread takes to get a processor.
	startDelay = 10 * time.Millisecond
	// leastShare says by what part of the heap a generation must have grown for its filling to start a cycle.
	leastShare = 64
	// A proactive major cycle is worth 2% of the time, once a tenth of the heap has been allocated or long has passed.
	proactiveRatio, proactiveIdle, tenth = 49, 5 * time.Minute, 10
	// A proactive minor cycle is worth 4%, once so much has been allocated. It keeps the memory in use small.
	proactiveMinorRatio, proactiveEden = 24, 64 << 20
)

// Observation is the heap at one moment.
type Observation struct {
	// Time and Allocated count from the heap's start.
	Time                        time.Duration
	Allocated, Used, Old, Limit uintptr
}

func (o *Observation) free() uintptr  { return o.Limit - min(o.Used, o.Limit) }
func (o *Observation) young() uintptr { return o.Used - min(o.Old, o.Used) }

// history is what a pacer knows of the collections of one generation.
type history struct {
	// duration is in seconds, and size is that of the generation when they began.
	duration, size Average
	began, ended   Observation
}

func (h *history) add(began, ended Observation, size uintptr) {
	h.began, h.ended = began, ended
	h.duration.Add((ended.Time - began.Time).Seconds())
	h.size.Add(float64(size))
}

// predict returns how many seconds a collection of a generation of that size may well take.
func (h *history) predict(size uintptr) float64 {
	const smallest = 1 << 20 // the time for less says nothing about more
	return h.duration.Padded()*max(float64(size)/max(h.size.Mean, smallest), 1) + startDelay.Seconds()
}

// rested returns the seconds since the last collection.
func (h *history) rested(now Observation) float64 { return (now.Time - h.ended.Time).Seconds() }

// Pacer starts Z's cycles, early enough for each to end before the heap is full.
type Pacer struct {
	gc.ZConfig
	// rate is in bytes per second, and promoted is the share of them that grows old.
	rate, promoted Average
	sampled        Observation
	young, old     history
}

// expectedRate samples the allocation rate, and returns one that the program is unlikely to exceed.
func (p *Pacer) expectedRate(now Observation) float64 {
	if period := now.Time - p.sampled.Time; period >= samplePeriod {
		// A sample that spans a long cycle counts for more, or an old burst would keep cycles running back to back.
		for range min(1+period/longSample, mostWeight) {
			p.rate.Add(float64(now.Allocated-p.sampled.Allocated) / period.Seconds())
		}
		p.sampled = now
	}
	return p.rate.Padded() + (p.ZAllocationSpikeTolerance-1)*p.rate.Mean
}

// MinorDue returns why a minor cycle should start now, or nothing.
func (p *Pacer) MinorDue(now Observation) gc.Cause {
	eden, rested := now.Allocated-p.young.began.Allocated, p.young.rested(now)
	needed := p.expectedRate(now) * p.young.predict(now.young())
	filling := eden > now.Limit/leastShare
	switch {
	case p.ZCollectionIntervalMinor > 0 && rested >= p.ZCollectionIntervalMinor:
		return gc.Timer
	case p.ZCollectionIntervalOnly:
	case filling && p.young.duration.count > 0 && needed >= float64(now.free()):
		return gc.AllocationRate
	case filling && eden+eden/2 >= now.free(): // the rest is for the survivors' copies, and for a spike
		return gc.HighUsage
	case p.ZProactive && eden >= proactiveEden && rested >= proactiveMinorRatio*p.young.duration.Mean:
		return gc.Proactive
	}
	return ""
}

// MajorDue returns why a major cycle should start now, or nothing.
func (p *Pacer) MajorDue(now Observation) gc.Cause {
	interval := p.ZCollectionIntervalMajor
	if interval <= 0 {
		interval = p.ZCollectionInterval
	}
	rested, left := p.old.rested(now), p.old.ended.Old
	grown, room := now.Old-min(left, now.Old), now.Limit-min(now.Old, now.Limit)
	needed := p.expectedRate(now) * p.promoted.Mean * p.old.predict(now.Old)
	filling := grown > now.Limit/leastShare
	busyOrIdle := now.Allocated >= p.old.began.Allocated+now.Limit/tenth || rested >= proactiveIdle.Seconds()
	switch {
	case interval > 0 && rested >= interval:
		return gc.Timer
	case p.ZCollectionIntervalOnly:
	case p.old.duration.count == 0 && now.Allocated >= min(now.Limit/tenth, proactiveEden):
		return gc.Warmup // while it costs little to learn how long a cycle takes
	case filling && grown >= room/4 && needed >= float64(room):
		return gc.AllocationRate
	case filling && grown >= room:
		return gc.HighUsage
	case p.ZProactive && p.old.duration.count > 0 && busyOrIdle && rested >= proactiveRatio*p.old.duration.Padded():
		return gc.Proactive
	}
	return ""
}

// CollectedYoung notes a minor cycle, or the first part of a major one.
func (p *Pacer) CollectedYoung(began, ended Observation) {
	if eden := began.Allocated - p.young.began.Allocated; eden != 0 {
		p.promoted.Add(min(float64(ended.Old-began.Old)/float64(eden), 1))
	}
	p.young.add(began, ended, began.young())
}

// CollectedMajor notes a whole major cycle.
func (p *Pacer) CollectedMajor(began, ended Observation) {
	p.old.add(began, ended, max(began.Old, ended.Old))
}
