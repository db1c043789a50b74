package gchealth

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/output"
)

const megabyte = 1 << 20

// diagnose puts a cause before its effects: a leak also fills the heap, and a full heap also promotes early.
func (r *Report) diagnose() []finding.Finding {
	findings := []finding.Finding{}
	leak, nearlyFull := r.leak(), r.nearlyFullHeap()
	var promotion, allocationPressure *finding.Finding
	if leak != nil {
		nearlyFull = nil
	} else if nearlyFull == nil {
		promotion = r.earlyPromotion()
		if promotion == nil {
			allocationPressure = r.allocationPressure()
		}
	}
	all := []*finding.Finding{
		r.unreadLog(), r.throttling(), r.metaspaceGrowth(), leak, r.humongous(), nearlyFull, promotion, r.explicit(),
		allocationPressure, r.slowSafepoints(),
	}
	for _, f := range all {
		if f != nil {
			f.Confidence = cmp.Or(f.Confidence, finding.Likely)
			findings = append(findings, *f)
		}
	}
	if storm := r.storm(); storm != nil && len(findings) == 0 {
		findings = append(findings, *storm)
	}
	if len(findings) == 0 && r.PausedPercent != nil && *r.PausedPercent >= 10 {
		r.history.Note("Pauses took much of the time, though the heap has room: " +
			"the young generation is small, or the machine lacks processors.")
	}
	return findings
}

// unreadLog keeps a log that was read only in part from passing for that of a healthy VM.
func (r *Report) unreadLog() *finding.Finding {
	unread := r.history.Unread
	total := unread + len(r.history.Events)
	if unread < 2 || unread < total/10 {
		return nil
	}
	f := &finding.Finding{
		Kind:  "unread_log",
		Title: "Much of the log could not be read: the figures are too low, and faults may be hidden",
		Try:   []string{"have the VM write the log to a file of its own, with -Xlog:gc*:FILE or -Xloggc:FILE"},
	}
	f.Note("%d of the %d entries that look like collections are damaged, or in an unknown layout", unread, total)
	return f
}

func (r *Report) countIf(matches func(gclog.Event) bool) (n int) {
	for _, e := range r.history.Events {
		if matches(e) {
			n++
		}
	}
	return n
}

// over says how a series changed.
func (r *Report) over(s series) string {
	text := fmt.Sprintf("from %s to %s", output.Bytes(s[0].Y), output.Bytes(s.last()))
	if r.Seconds == nil {
		return text
	}
	return fmt.Sprintf("%s in %s, by %s a minute", text, timeText(s.span()), output.Bytes(60*s.slope()))
}

// flagSize rounds up to a size that people would write.
func flagSize(bytes float64) string {
	step := math.Exp2(max(math.Floor(math.Log2(max(bytes/megabyte, 1)))-2, 0))
	return fmt.Sprintf("%.0fm", math.Ceil(max(bytes/megabyte, 1)/step)*step)
}

func (r *Report) leak() *finding.Finding {
	rise := r.live
	if len(rise) == 0 {
		return nil
	}
	// At the heap's limit a leak levels off, and the collector struggles on.
	full := r.countIf(r.leftHeapFull) > 0
	top := slices.IndexFunc(rise, func(p point) bool { return p.Y >= 0.95*rise.last() })
	if full && rise[:top+1].span() >= rise.span()/3 {
		rise = rise[:top+1]
	}
	rise = rise.climb(func(start float64) float64 {
		if r.ConcurrentCycles > r.FullCollections { // which leave some garbage behind
			return max(6*megabyte, start/10, min(start/2, float64(r.capacity)/10))
		}
		return max(2*megabyte, start/10)
	})
	if rise == nil {
		return nil
	}
	f := &finding.Finding{Kind: "leak", Title: "Leak: the live set keeps growing", Try: []string{
		"gojmap -analyze PID, to see what holds the objects", "-XX:+HeapDumpOnOutOfMemoryError, to keep the evidence",
	}}
	f.Note("What survives collections of the whole heap grew %s", r.over(rise))
	if full {
		f.Note("It now fills the heap of %s", output.Bytes(r.capacity))
	}
	f.Note("A program that is still loading its data looks the same")
	return f
}

// leftHeapFull tells whether a collection of the whole heap left little room, with the heap as large as it ever was.
func (r *Report) leftHeapFull(e gclog.Event) bool {
	if !collectsOld(e) || !e.Heap.Known || e.Heap.Capacity == 0 || e.Heap.Capacity < r.capacity/10*9 {
		return false
	}
	if e.Kind == gclog.Cycle { // which has not freed its garbage yet
		byTime := func(p point, time float64) int { return cmp.Compare(p.X, time) }
		i, found := slices.BinarySearchFunc(r.live, e.Time, byTime)
		return found && r.live[i].Y >= 0.75*float64(e.Heap.Capacity)
	}
	fixedOld := e.Old.Capacity > 0 && r.history.Collector != "G1"
	return e.Heap.After >= e.Heap.Capacity/100*70 || fixedOld && e.Old.After >= e.Old.Capacity/10*9
}

func (r *Report) nearlyFullHeap() *finding.Finding {
	var times []float64
	for _, e := range r.history.Events {
		if r.leftHeapFull(e) && !requested(e) {
			times = append(times, e.Time)
		}
	}
	if len(times) < 3 || len(r.live) == 0 {
		return nil
	}
	// An OutOfMemoryError may have freed nearly all since then.
	live := r.live.peak(times[0], times[len(times)-1])
	f := r.smallHeap(max(3*live, 1.5*float64(r.capacity)))
	evidence := fmt.Sprintf("%d collections of the whole heap left little room: up to %s of %s was alive",
		len(times), output.Bytes(live), output.Bytes(r.capacity))
	f.Evidence = slices.Insert(f.Evidence, 0, evidence)
	return f
}

// allocationPressure is a heap that has room for the live set, but not for the pace of allocation.
func (r *Report) allocationPressure() *finding.Finding {
	stopped := 0.0
	for _, e := range r.history.Events {
		if requested(e) || strings.HasPrefix(e.Cause, "Metadata") {
			continue
		}
		// Young pauses weigh less, because a machine that lacks processors stretches them too.
		stopped += e.Pause
		if e.Kind == gclog.Full {
			stopped += 4 * e.Pause
		}
	}
	busy := r.Seconds != nil && *r.Seconds >= 2 && r.Pauses >= 10 && r.perSecond(stopped) >= 0.6
	if !busy && r.failures() < max(3, (r.YoungCollections+r.ConcurrentCycles)/100) {
		return nil
	}
	return r.smallHeap(2 * float64(r.capacity))
}

func (r *Report) failures() int {
	return r.history.Stalls + r.countIf(func(e gclog.Event) bool { return e.Failed })
}

func (r *Report) smallHeap(wanted float64) *finding.Finding {
	f := &finding.Finding{Kind: "small_heap", Title: "The heap is too small", Try: []string{"-Xmx" + flagSize(wanted)}}
	if r.capacity == 0 {
		f.Try[0] = "twice the present -Xmx"
	}
	if r.PausedPercent != nil {
		f.Note("Pauses took %.1f%% of the time, and %d were full collections", *r.PausedPercent, r.FullCollections)
	}
	if n := r.failures(); n > 0 {
		f.Note("Times that the collector ran out of room, or a thread had to wait for it: %d", n)
	}
	return f
}

func (r *Report) earlyPromotion() *finding.Finding {
	promoted, allocated := r.promoted.last(), r.allocated.last()
	if len(r.promoted) < 8 || allocated == 0 || promoted < 0.05*allocated {
		return nil
	}
	// A program that loads its data promotes too, but then stops.
	middle := len(r.promoted) / 2
	if promoted-r.promoted[middle].Y < promoted/5 {
		return nil
	}
	var young, survivors, threshold, maxThreshold series
	for _, e := range r.history.Events {
		if e.Kind == gclog.Young && e.Heap.Known {
			young = append(young, point{Y: float64(max(e.Young.Before, e.Heap.Before-e.Heap.After))})
			survivors = append(survivors, point{Y: float64(e.Young.After + max(e.Old.After-e.Old.Before, 0))})
			if e.MaxThreshold != nil {
				threshold = append(threshold, point{Y: float64(e.Threshold)})
				maxThreshold = append(maxThreshold, point{Y: float64(*e.MaxThreshold)})
			}
		}
	}
	died := r.diedOld()
	aged := len(threshold) > 0 && threshold.median() > 2 && threshold.median() == maxThreshold.median()
	if len(r.live) > 0 && died < promoted/4 ||
		len(r.live) == 0 && (aged || promoted < 0.1*allocated || r.promoted.span() < 2) {
		return nil
	}
	f := &finding.Finding{
		Kind:  "early_promotion",
		Title: "Early promotion: short-lived objects reach the old generation",
	}
	f.Note("%.0f%% of what was allocated was promoted: %s in %d young collections",
		min(100*promoted/allocated, 100), output.Bytes(promoted), len(r.promoted))
	if len(r.live) > 0 {
		f.Note("%s of that was soon dead, as %d collections of the whole heap showed",
			output.Bytes(min(died, promoted)), r.FullCollections+r.ConcurrentCycles)
	} else {
		f.Note("No collection has shown yet whether it dies there; if it does not, it is a leak or data being loaded")
	}
	if len(threshold) > 0 {
		f.Note("The tenuring threshold was mostly %.0f, of at most %.0f", threshold.median(), maxThreshold.median())
		if maxThreshold.median() <= 2 {
			f.Try = append(f.Try, "-XX:MaxTenuringThreshold=15")
		}
	}
	// With SurvivorRatio=4, a survivor space is a sixth of the young generation, and is meant to be half full.
	size := max(2*young.median(), min(12*survivors.median(), 8*young.median()))
	advice := "-Xmn" + flagSize(size) + " -XX:SurvivorRatio=4"
	if r.capacity > 0 && size > float64(r.capacity)/2 {
		advice += " -Xmx" + flagSize(float64(r.capacity)+size)
	}
	if r.history.Collector == "G1" {
		f.Try = append(f.Try, "no -Xmn, and a higher -XX:MaxGCPauseMillis, so that G1 may grow the young generation")
	}
	f.Try = append(f.Try, advice)
	return f
}

// diedOld is how much was promoted up to the last measure of the live set, and is not part of it.
func (r *Report) diedOld() (died float64) {
	if len(r.live) == 0 {
		return 0
	}
	end, start := r.live[len(r.live)-1], 0.0
	for _, p := range r.promoted {
		if p.X <= end.X {
			died = p.Y
		}
	}
	if i := slices.IndexFunc(r.history.Events, func(e gclog.Event) bool { return e.Heap.Known }); i >= 0 {
		start = min(float64(r.history.Events[i].Heap.After), r.live[0].Y)
	}
	return died - max(end.Y-start, 0)
}

// requested tells whether the program or a tool asked for the collection.
func requested(e gclog.Event) bool {
	return e.Cause == "System.gc()" || e.Cause == "Diagnostic Command" || strings.HasPrefix(e.Cause, "Heap ")
}

func (r *Report) explicit() *finding.Finding {
	count, stopped := 0, 0.0
	for _, e := range r.history.Events {
		if e.Cause != "System.gc()" {
			continue
		}
		// With ExplicitGCInvokesConcurrent, G1 gives the cause to the young pause that starts the cycle.
		stopped += e.Pause
		if collectsOld(e) || e.Kind == gclog.Young && r.history.Collector == "G1" {
			count++
		}
	}
	anyFull := r.countIf(func(e gclog.Event) bool { return e.Kind == gclog.Full && e.Cause == "System.gc()" }) > 0
	if count < 3 || !anyFull && (r.Seconds == nil || r.perSecond(float64(count)) < 1.0/60) {
		return nil
	}
	f := &finding.Finding{Kind: "explicit_gc", Title: "Explicit collections: something calls System.gc()"}
	f.Confidence = finding.Certain
	f.Try = []string{
		"remove the call, or -XX:+DisableExplicitGC if nothing relies on it to free direct buffers",
	}
	f.Note("It caused %d of the %d collections", count, r.YoungCollections+r.ConcurrentCycles+r.FullCollections)
	if anyFull {
		f.Note("They stopped the program for %s", timeText(stopped))
	}
	if anyFull && (r.history.Collector == "G1" || r.history.Collector == "CMS") {
		f.Try = append(f.Try, "-XX:+ExplicitGCInvokesConcurrent")
	}
	return f
}

func (r *Report) metaspaceGrowth() *finding.Finding {
	var triggers series
	for _, e := range r.history.Events {
		// Parallel logs a young and a full collection for one trigger, and G1 only a young one.
		if strings.HasPrefix(e.Cause, "Metadata") &&
			(collectsOld(e) || r.history.Collector == "G1" && e.Kind == gclog.Young) {
			triggers = append(triggers, point{X: e.Time})
		}
	}
	h := r.history
	// A large program's start brings a handful, early on.
	triggered := len(triggers) >= 5 && triggers.span() >= (h.End-h.Start)/2
	rise := r.metaspace.climb(func(start float64) float64 { return max(4*megabyte, start/10) })
	if rise == nil && !triggered {
		return nil
	}
	f := &finding.Finding{Kind: "metaspace_growth", Title: "Metaspace growth: classes keep being loaded", Try: []string{
		"gojmap -analyze PID, which names leaked class loaders",
	}}
	if rise != nil {
		f.Note("Metaspace grew %s", r.over(rise))
		limit := flagSize(max(4*r.metaspace.last(), 64*megabyte))
		f.Try = append(f.Try, "-XX:MaxMetaspaceSize="+limit+", so that it fails before the machine does")
	}
	if len(triggers) > 0 {
		f.Note("It caused %d collections", len(triggers))
		size := flagSize(max(2*r.metaspace.last(), 128*megabyte))
		f.Try = append(f.Try, "-XX:MetaspaceSize="+size+", to put those off")
	}
	f.Note("A program that is still starting looks the same")
	return f
}
