package gchealth

// These findings are on a heap that has room, and on stalls that are not the collector's.

import (
	"fmt"
	"math"
	"strings"

	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/output"
)

// WhoAllocates is the advice for a finding that lacks its site.
const WhoAllocates = "gojstack -profile 10s -event alloc PID, to see who allocates"

// humongous is for G1, where an object of half a region or more goes straight to the old generation.
func (r *Report) humongous() *finding.Finding {
	count := 0
	explained := 0
	stopped := 0.0
	for _, e := range r.history.Events {
		isHumongous := strings.Contains(e.Cause, "Humongous")
		if isHumongous {
			stopped += e.Pause
		}
		if e.Cause != "" && !requested(e) && e.Kind != gclog.Phase && e.Kind != gclog.Cycle {
			explained++
			if isHumongous {
				count++
			}
		}
	}
	// A few are harmless, even if an idle program has no others.
	if r.Seconds == nil || 3*count < explained {
		return nil
	}
	isFrequent := count >= 5 && r.perSecond(float64(count)) >= 0.5
	if !isFrequent && (count < 3 || r.perSecond(stopped) < 0.02) {
		return nil
	}
	f := &finding.Finding{
		Kind: "humongous", Confidence: finding.Certain, Title: "Humongous arrays keep the collector busy",
		Try: []string{
			"reuse those buffers or make them smaller, or set -XX:G1HeapRegionSize to over twice their size",
			WhoAllocates,
		},
	}
	f.Note("%d of %d collections were caused by the allocation of an object of half a G1 region or more",
		count, explained)
	r.notePauses(f)
	return f
}

func (r *Report) notePauses(f *finding.Finding) {
	if r.PausedPercent != nil {
		f.Note("Pauses took %.1f%% of the time", *r.PausedPercent)
	}
}

// IsStorm tells a pace of allocation, in bytes a second, that is out of proportion to a heap or to any program.
func IsStorm(rate float64, heap int64) bool {
	return rate >= 800*megabyte || rate >= 100*megabyte && heap > 0 && rate >= 2*float64(heap)
}

// storm needs pauses that hurt too: only a profile tells one wasteful method from a busy program.
func (r *Report) storm() *finding.Finding {
	if r.AllocationRate == nil || !IsStorm(*r.AllocationRate, r.capacity) || *r.Seconds < 2 {
		return nil
	}
	stopped := 0.0
	for _, e := range r.history.Events {
		if !requested(e) {
			stopped += e.Pause
		}
	}
	if r.perSecond(stopped) < 0.2 {
		return nil
	}
	f := &finding.Finding{
		Kind: "allocation_storm", Confidence: finding.Possible,
		Title: "Allocation storm: the program allocates " + rateText(*r.AllocationRate),
		Try:   []string{WhoAllocates, "a larger young generation, for fewer pauses"},
	}
	f.Note("It caused %.1f young collections a second, in a heap of %s",
		r.perSecond(float64(r.YoungCollections)), output.Bytes(r.capacity))
	r.notePauses(f)
	f.Note("A machine that lacks processors stretches the pauses too")
	return f
}

func (r *Report) slowSafepoints() *finding.Finding {
	s := r.history.Safepoints
	if s.Slow < 2 || r.Seconds == nil {
		return nil
	}
	share := r.perSecond(s.InSlow)
	if share < 0.05 || share < 0.2 && 10*s.Slow < s.Count {
		return nil
	}
	f := &finding.Finding{
		Kind:  "slow_safepoints",
		Title: "Slow safepoints: the VM waits up to " + timeText(s.Longest) + " for a thread to stop",
		Try: []string{
			"-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000, or split the long loop",
			"-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100, which names the thread",
		},
	}
	f.Note("%d of %d safepoints took over %s to reach, %s in all, while the other threads stood still",
		s.Slow, s.Count, timeText(gclog.SlowSafepoint), timeText(s.InSlow))
	f.Note("The usual cause is a long counted loop; swapping and a lack of processors look the same")
	return f
}

// throttling is not the VM's fault if other processes of its group use the quota up.
func (r *Report) throttling() *finding.Finding {
	t := r.history.Throttling
	if t == nil || t.Share < 0.2 || t.Used < t.Quota*t.Share*0.6 {
		return nil
	}
	f := &finding.Finding{
		Kind: "cpu_throttling", Confidence: finding.Certain,
		Title: fmt.Sprintf("CPU throttling: the container's quota of %.3g processors holds the program back", t.Quota),
		Try: []string{
			"raise the CPU limit, or set only a request",
			fmt.Sprintf("fewer threads at once: -XX:ActiveProcessorCount=%.0f sizes the VM's pools",
				math.Ceil(t.Quota)),
		},
	}
	f.Note("The kernel stopped it in %.0f%% of its periods, and it used %.2f processors", 100*t.Share, t.Used)
	return f
}
