package gclog

import (
	"strconv"
	"strings"
	"time"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// SampleEvery gives most collections a sample to themselves.
const SampleEvery = 5 * time.Millisecond

// Watcher builds a history from frequent samples of a VM's counters.
type Watcher struct {
	History
	// last is the latest sample that was taken outside a pause.
	last perfdata.Index
	// safepoints and reaching are the counters on safepoints, as the latest sample of all had them.
	safepoints, reaching int64
	// quota is nil unless it is watched.
	quota *quota
}

const (
	youngCollector = iota
	fullCollector
	concurrentCollector
	eden = "sun.gc.generation.0.space.0."
)

func collector(counters perfdata.Index, which int, name string) int64 {
	return counters["sun.gc.collector."+strconv.Itoa(which)+"."+name].GetNumber()
}

// Add takes a sample and the seconds since the watch began.
func (w *Watcher) Add(sample *pb.Counters, seconds float64) {
	now := perfdata.NewIndex(sample)
	w.End = seconds
	if w.last == nil {
		for which := concurrentCollector; which >= youngCollector; which-- {
			w.recognise(now["sun.gc.collector."+strconv.Itoa(which)+".name"].GetText())
		}
		w.NoAllocation = w.Concurrent()
		if w.NoAllocation {
			w.Note("The counters of %s tell little: a log written with -Xlog:gc* tells more.", w.Collector)
		}
	}
	w.countSafepoints(now)
	if w.inPause(now) {
		return
	}
	if w.last == nil {
		w.Start = seconds
	} else {
		w.compare(now, seconds)
	}
	w.last = now
}

// Finish returns the history.
func (w *Watcher) Finish() *History {
	if w.last == nil {
		w.Start = w.End
		w.Note("The VM was in a pause at every sample: it is stuck in one, or does little but collect.")
	}
	w.measureThrottling()
	return &w.History
}

// inPause tells that the counters are half updated.
func (w *Watcher) inPause(counters perfdata.Index) bool {
	for which := range concurrentCollector + 1 {
		if collector(counters, which, "lastExitTime") < collector(counters, which, "lastEntryTime") {
			return true
		}
	}
	cause := counters["sun.gc.cause"].GetText()
	return w.Collector != "Z" && cause != "" && cause != "No GC"
}

func (w *Watcher) compare(now perfdata.Index, seconds float64) {
	change := func(areas ...string) (c Change) {
		for _, area := range areas {
			c.Before, c.After = c.Before+w.last[area+"used"].GetNumber(), c.After+now[area+"used"].GetNumber()
			c.Capacity, c.Known = c.Capacity+now[area+"capacity"].GetNumber(), c.Known || now[area+"used"] != nil
		}
		return c
	}
	whole := Event{
		Young: change(eden, "sun.gc.generation.0.space.1.", "sun.gc.generation.0.space.2."),
		Old:   change("sun.gc.generation.1.space.0."), Metaspace: change("sun.gc.metaspace."),
	}
	oldShrank := whole.Old.After < whole.Old.Before
	noFull := collector(now, fullCollector, "time") == collector(w.last, fullCollector, "time")
	if w.Collector == "G1" && !countsCycles(now) && oldShrank && !w.recently(Cycle) && noFull {
		w.Events = append(w.Events, Event{Time: seconds, Kind: Cycle})
	}
	cause, first := now["sun.gc.lastCause"].GetText(), len(w.Events)
	for _, which := range [...]int{concurrentCollector, youngCollector, fullCollector} {
		w.addPauses(which, now, Event{Time: seconds, Cause: cause}, oldShrank)
	}
	added := w.Events[first:]
	if len(added) == 0 {
		if n := first - 1; w.Concurrent() && n >= 0 { // the last cycle is still freeing memory
			w.Events[n].Heap.After = min(w.Events[n].Heap.After, whole.Young.After+whole.Old.After)
		}
		return
	}
	e := &added[len(added)-1]
	// Eden was full for each collection that an allocation caused, whatever the last sample saw.
	edenSize := w.last[eden+"capacity"].GetNumber()
	if !w.Concurrent() && containsAny(cause, "Allocation Failure", "Evacuation Pause", "Ergonomics") {
		fills := max(collector(now, youngCollector, "invocations")-collector(w.last, youngCollector, "invocations"), 1)
		if e.Kind == Young || e.Kind == Full {
			whole.Young.Before += max(edenSize-w.last[eden+"used"].GetNumber(), 0)
			e.Allocated = (fills - 1) * edenSize
		}
	}
	if e.Kind == Young || e.Kind == Full { // what Eden holds now is new
		whole.Young.After -= now[eden+"used"].GetNumber()
	}
	e.Heap = Change{
		whole.Young.Before + whole.Old.Before,
		whole.Young.After + whole.Old.After,
		whole.Young.Capacity + whole.Old.Capacity,
		true,
	}
	e.Metaspace = whole.Metaspace
	if !w.Concurrent() {
		e.Young, e.Old = whole.Young, whole.Old
	}
	if w.Collector == "G1" {
		e.Old.Capacity = 0 // it is whatever the young generation leaves
	}
	if most := now["sun.gc.policy.maxTenuringThreshold"]; most != nil && e.Kind == Young && !w.Concurrent() {
		e.Threshold = int(now["sun.gc.policy.tenuringThreshold"].GetNumber())
		e.MaxThreshold = new(int(most.GetNumber()))
	}
}

func (w *Watcher) addPauses(which int, now perfdata.Index, e Event, oldShrank bool) {
	const mostPerSample = 100_000 // more is a damaged counter
	before := collector(w.last, which, "invocations")
	count := min(collector(now, which, "invocations")-before, mostPerSample)
	if count <= 0 {
		return
	}
	ticks := max(collector(now, which, "time")-collector(w.last, which, "time"), 0)
	e.Pause, e.Paused = float64(ticks)/float64(max(now["sun.os.hrt.frequency"].GetNumber(), 1))/float64(count), true
	if count > 1 && !w.Concurrent() {
		w.Note("Pauses that fell between two samples count as their mean.")
	}
	if w.Collector == "Shenandoah" { // it counts and times each phase, concurrent or not
		w.Events = append(w.Events, Event{Time: e.Time, Kind: Cycle, Cause: e.Cause})
		return
	}
	for i := range count {
		switch {
		case w.Collector == "Z":
			e.Kind = stepOf(before+i+1, 3, map[int]Kind{youngCollector: Young, concurrentCollector: Cycle}[which])
		case which == concurrentCollector:
			e.Kind = stepOf(before+i+1, 2, Cycle)
		case which == youngCollector:
			e.Kind = Young
		case w.Collector == "CMS" && !countsCycles(now) &&
			(strings.HasPrefix(e.Cause, "CMS ") || !oldShrank && e.Cause != "System.gc()"):
			e.Kind = Phase
			if e.Cause == "CMS Final Remark" {
				e.Kind = Cycle
			}
		default:
			e.Kind = Full
		}
		w.Events = append(w.Events, e)
		if e.Kind == Young && i < count-1 && w.Collector != "Z" { // the counters keep only the last one's cause
			w.Events[len(w.Events)-1].Cause = ""
		}
	}
}

// countsCycles is false for HotSpot 8, which has no counter for the pauses of a concurrent cycle.
func countsCycles(counters perfdata.Index) bool {
	return counters["sun.gc.collector.2.invocations"] != nil
}

// stepOf makes the last of a cycle's pauses stand for the cycle.
func stepOf(number, perCycle int64, last Kind) Kind {
	if number%perCycle == 0 {
		return last
	}
	return Phase
}

// recently looks back over as many pauses as may be mixed after one cycle.
func (w *Watcher) recently(kind Kind) bool {
	for _, e := range w.Events[max(0, len(w.Events)-8):] {
		if e.Kind == kind {
			return true
		}
	}
	return false
}
