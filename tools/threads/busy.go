package threads

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/finding"
)

// history is one thread in each of the dumps but the first.
type history struct {
	usage
	seen []*pb.Thread
}

func (h *history) last() *pb.Thread { return h.seen[len(h.seen)-1] }

// histories puts the thread that used most first.
func (s *Series) histories() (histories []*history) {
	type identity struct{ id, nativeID int64 }
	known := map[identity]*history{}
	for _, step := range s.steps[1:] {
		for _, t := range step.dump.Threads {
			h := known[identity{t.Id, t.NativeId}]
			if h == nil {
				h = &history{}
				known[identity{t.Id, t.NativeId}], histories = h, append(histories, h)
			}
			h.cpu += step.used[t].cpu
			h.queued += step.used[t].queued
			h.seen = append(h.seen, t)
		}
	}
	slices.SortStableFunc(histories, func(a, b *history) int { return cmp.Compare(b.cpu, a.cpu) })
	return histories
}

// isNearlyAlways allows for one look in ten.
func (h *history) isNearlyAlways(matches func(*pb.Thread) bool) bool {
	misses := 0
	for _, t := range h.seen {
		if !matches(t) {
			misses++
		}
	}
	return misses <= len(h.seen)/10
}

// restless are the threads that hardly ever rested. On a crowded machine, one that works in bursts queues for long
// after each rest, and so has to show more.
func (s *Series) restless() []*history {
	return slices.DeleteFunc(s.histories(), func(h *history) bool {
		least := 0.7
		if h.queued > h.cpu && s.Length() > 2*time.Second {
			least = 0.85
		}
		runs := func(t *pb.Thread) bool { return t.State == pb.Thread_RUNNABLE && len(framesOf(t)) > 0 }
		return len(h.seen) < len(s.steps)-1 || h.busy(s.Length()) < least || !h.isNearlyAlways(runs)
	})
}

// staysIn is the method of the program in which the thread was at nearly every look, or "".
func (h *history) staysIn() string {
	for _, candidate := range h.seen[:min(len(h.seen), 2)] {
		method := methodOf(siteOf(candidate))
		if h.isNearlyAlways(func(t *pb.Thread) bool { return methodOf(siteOf(t)) == method }) {
			return method
		}
	}
	return ""
}

// isMostlyIn looks at the innermost frames.
func (h *history) isMostlyIn(matches func(*pb.Frame) bool) bool {
	looks := 0
	for _, t := range h.seen {
		if matches(innermost(t)) {
			looks++
		}
	}
	return 2*looks > len(h.seen)
}

func isSystemCall(f *pb.Frame) bool {
	return f.GetNative() && containsAny(f.ClassName, "sun.nio.", "java.net.", "java.io.", "epoll")
}

// Busy names the threads that ran Java code all the time, the busiest first.
func (s *Series) Busy() (names []string) {
	for _, h := range s.restless() {
		if !h.isMostlyIn((*pb.Frame).GetNative) {
			names = append(names, h.last().Name)
		}
	}
	return names
}

func (s *Series) spinning() (findings []finding.Finding) {
	if len(s.steps) < 3 {
		return nil
	}
	var methods []string
	spinners := map[string][]*history{}
	for _, h := range s.restless() {
		// One that mostly queues while it makes system calls is serving, on a crowded machine.
		serves := h.isMostlyIn(isSystemCall) && h.cpu < s.Length()*7/10
		if method := h.staysIn(); method != "" && !serves && !slices.Contains(s.Profiled, h.last().Name) {
			if spinners[method] == nil {
				methods = append(methods, method)
			}
			spinners[method] = append(spinners[method], h)
		}
	}
	for _, method := range methods {
		findings = append(findings, s.spinFinding(method, spinners[method]))
	}
	return findings
}

func (s *Series) spinFinding(method string, spinners []*history) finding.Finding {
	h := spinners[0]
	first, last := h.seen[0], h.last()
	f := finding.Finding{
		Kind: kindSpinning, Confidence: finding.Likely,
		Title: fmt.Sprintf("Spinning thread: %s stays in %s", quoted(last.Name), method),
		Try:   []string{"unless that is a long computation, end the loop or make it block"},
	}
	f.Note("It used %.0f%% of a processor, and ran in that method through %d looks, last %s",
		100*float64(h.cpu)/float64(s.Length()), len(h.seen), whereabouts(last))
	if h.queued > h.cpu/4 {
		f.Note("For most of the other time it queued for a processor")
	}
	if last.AllocatedBytes != nil && last.GetAllocatedBytes() == first.GetAllocatedBytes() {
		f.Note("Its count of allocated bytes stood still")
	}
	var others []string
	for _, other := range spinners[1:] {
		others = append(others, other.last().Name)
	}
	if len(others) > 0 {
		f.Note("The same holds for %s", some(others))
	}
	return f
}

// CPU is how many processors the threads used.
func (s *Series) CPU() float64 {
	var total time.Duration
	for _, h := range s.histories() {
		total += h.cpu
	}
	return float64(total) / float64(max(s.Length(), 1))
}

// AllocationRate is in bytes a second, or 0 if the VM does not count them by thread. It leaves out up to half of the
// time, for which a thread queued on a crowded machine.
func (s *Series) AllocationRate() (rate float64) {
	before, length := byID(s.steps[0].dump), s.Length()
	for _, h := range s.histories() {
		now := h.last().GetAllocatedBytes()
		allocated := now - min(before[h.last().Id].GetAllocatedBytes(), now)
		rate += float64(allocated) / max(length-h.queued, length/2, time.Millisecond).Seconds()
	}
	return rate
}

// Caller is a thread within a call.
type Caller struct {
	Thread string
	// Place names the program's method, and Whereabouts gives its line.
	Place, Whereabouts string
}

// CollectionCaller finds a thread that is in System.gc(). A dump may be nil.
func CollectionCaller(dumps ...*pb.ThreadDump) (_ Caller, found bool) {
	for _, dump := range dumps {
		for _, t := range dump.GetThreads() {
			if methodOf(innermost(t)) == "java.lang.Runtime.gc" {
				return Caller{t.Name, placeOf(t), whereabouts(t)}, true
			}
		}
	}
	return Caller{}, false
}
