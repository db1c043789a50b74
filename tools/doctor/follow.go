package doctor

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
	"govm/tools/gchealth"
	"govm/tools/profile"
	"govm/tools/record"
	"govm/tools/threads"
	"govm/tools/vitals"
)

// follow gathers what the watch has made worth its cost.
func (w *watch) follow(ctx context.Context) {
	if w.Threads == nil || w.unreachable != nil {
		w.askKernel(ctx)
		return
	}
	findings := w.Threads.Findings()
	var collector *gchealth.Report
	if w.Collections != nil {
		collector = gchealth.Examine(w.Source, w.Collections)
		findings = append(findings, collector.Findings...)
	}
	if firstOf(findings, "explicit_gc") != nil {
		w.findCollectionCaller(ctx, collector)
	}
	var events []profile.Event
	if firstOf(findings, causedByAllocation()...) != nil || w.allocatesFast(collector) {
		events = append(events, profile.Alloc)
	}
	if firstOf(findings, "convoy") != nil {
		events = append(events, profile.Lock)
	}
	// To start Flight Recorder takes HotSpot a second of CPU time, and its compiled code. Thread dumps find a hot spot
	// for far less.
	byDumps := record.IsLocalHotSpot(w.jvm) && len(events) == 0 && !w.draws && w.loopsHaveSafepoints()
	if !byDumps && record.IsLocalHotSpot(w.jvm) && !w.hasRoomForRecorder(collector) {
		w.note("No recording: Flight Recorder needs memory, and the VM has too little to spare.")
		events, byDumps = nil, true
	}
	length := min(max(w.length*3/10, time.Second), 10*time.Second)
	for _, event := range events {
		w.takeProfile(ctx, event, length)
	}
	switch busy := len(w.Threads.Busy()) > 0; {
	case byDumps && busy:
		w.sampleByDumps(ctx, length)
	case !byDumps && (busy || w.draws && w.Threads.CPU() > 0.2):
		w.profileCPU(ctx, length)
	}
}

// loopsHaveSafepoints tells whether a dump can catch a thread in a counted loop. HotSpot leaves their safepoints out
// under its other collectors, and before release 10.
func (w *watch) loopsHaveSafepoints() bool {
	return w.Last != nil && w.release() >= 10 && slices.Contains([]string{"G1", "Z", "Shenandoah"}, w.Last.Family())
}

// release is 1 for Java 8.
func (w *watch) release() int {
	release, _, _ := strings.Cut(w.Last.JavaVersion, ".")
	number, _ := strconv.Atoi(release)
	return number
}

// profileCPU tries again for longer if the machine is so crowded that there are few samples.
func (w *watch) profileCPU(ctx context.Context, length time.Duration) {
	w.takeProfile(ctx, profile.CPU, length)
	p := w.profileOf(profile.CPU)
	if p == nil || len(w.Threads.Busy()) == 0 {
		return
	}
	hot, _ := p.HotSpots(w.Threads.Busy())
	if count, _ := p.Total(); len(hot) == 0 && count < 2*profile.EnoughSamples {
		w.Profiles = slices.DeleteFunc(w.Profiles, func(taken *profile.Profile) bool { return taken == p })
		w.takeProfile(ctx, profile.CPU, 3*length)
	}
}

// sampleByDumps stops the program for at most a hundredth of the watch, going by the dumps so far. If that allows too
// few, those dumps are all the evidence.
func (w *watch) sampleByDumps(ctx context.Context, length time.Duration) {
	const share, wanted = 100, 3 * profile.EnoughSamples
	each := max(w.stoppedFor("thread dumps")/time.Duration(len(w.Threads.Dumps())), time.Microsecond)
	count := min(w.length/share/each, wanted)
	if count < profile.EnoughSamples {
		return
	}
	w.ask(ctx, request{
		what: "dumps for a CPU profile", stops: true,
		run: func(ctx context.Context, jvm connect.JVM) error {
			p, err := threads.Sample(ctx, jvm, profile.CPU, length, length/count)
			if p != nil {
				w.Profiles = append(w.Profiles, p)
			}
			return err
		},
	})
}

// askKernel is for a VM that does not tell what its threads do.
func (w *watch) askKernel(ctx context.Context) {
	running := strings.Join(threads.Running(ctx, w.jvm.Process, time.Second), ", ")
	switch f := firstOf(w.Troubles, "unresponsive"); {
	case running == "":
	case f != nil:
		f.Title += ", while only " + running + " runs"
		f.Note("If that is the program's, it keeps the VM from a safepoint, as a long counted loop does")
	default:
		w.note("The kernel shows that %s hardly ever rests.", running)
	}
}

// causedByAllocation lists the collector's findings whose next question is who allocates.
func causedByAllocation() []string {
	return []string{"humongous", "allocation_storm", "early_promotion", "small_heap"}
}

// firstOf is the first finding of one of the kinds, or nil.
func firstOf(findings []finding.Finding, kinds ...string) *finding.Finding {
	if i := slices.IndexFunc(findings, func(f finding.Finding) bool { return slices.Contains(kinds, f.Kind) }); i >= 0 {
		return &findings[i]
	}
	return nil
}

// allocatesFast takes the threads' counts too, since the counters of some collectors do not show allocation.
func (e *Evidence) allocatesFast(collector *gchealth.Report) bool {
	var rate float64
	var heap int64
	if e.Threads != nil {
		rate = e.Threads.AllocationRate()
	}
	if collector != nil && collector.AllocationRate != nil {
		rate = max(rate, *collector.AllocationRate)
	}
	if collector != nil && collector.HeapCapacityBytes != nil {
		heap = *collector.HeapCapacityBytes
	}
	if e.Last != nil {
		heap = e.Last.Heap.Max
	}
	return gchealth.IsStorm(rate, heap)
}

func (w *watch) hasRoomForRecorder(collector *gchealth.Report) bool {
	const needed = 16 << 20
	if collector == nil {
		return true
	}
	var live int64
	if collector.LiveLastBytes != nil {
		live = *collector.LiveLastBytes
	}
	return w.Last.Heap.Max-live >= needed && firstOf(collector.Findings, "metaspace_growth") == nil
}

// javaPatience allows for a crowded machine, where the VM answers by running Java code for the first time: to record,
// or to list virtual threads.
const javaPatience = 30 * time.Second

func (w *watch) takeProfile(ctx context.Context, event profile.Event, length time.Duration) {
	wanted := record.Request{Event: event, Length: length, NoDumps: true}
	w.ask(ctx, request{
		what: string(event) + " profile", patience: javaPatience,
		run: func(ctx context.Context, jvm connect.JVM) error {
			p, err := record.Take(ctx, jvm, wanted)
			if err == nil {
				w.Profiles = append(w.Profiles, p)
			}
			return err
		},
	})
}

// findCollectionCaller tries the cheapest way first.
func (w *watch) findCollectionCaller(ctx context.Context, collector *gchealth.Report) {
	w.Caught = w.Last.CollectionCaller()
	if _, found := threads.CollectionCaller(append(w.Threads.Dumps(), w.Caught)...); found {
		return
	}
	if record.IsLocalHotSpot(w.jvm) && w.release() >= 17 && w.hasRoomForRecorder(collector) {
		w.ask(ctx, request{
			what: "recording of System.gc()", patience: javaPatience,
			run: func(ctx context.Context, jvm connect.JVM) (err error) {
				w.Caught, err = record.AwaitCollectionCaller(ctx, jvm, w.length*4/10)
				return err
			},
		})
	}
	if w.Caught == nil {
		w.catchCollectionCaller(ctx)
	}
}

// catchCollectionCaller asks for a dump whenever the counters show a System.gc() at work. The dump then comes right
// after the collection, when its caller may not have got away yet.
func (w *watch) catchCollectionCaller(ctx context.Context) {
	const mostTries = 8
	found := false
	waiting, cancel := context.WithTimeout(ctx, w.length*6/10)
	defer cancel()
	take := func(ctx context.Context, jvm connect.JVM) (err error) {
		w.Caught, err = jvm.Threads(ctx, attach.ThreadOptions{})
		return err
	}
	tries := 0
	_ = w.sampleCounters(waiting, time.Millisecond, func(sample *pb.Counters) bool { // it ends by its timeout
		if vitals.Of(sample).Cause != "System.gc()" {
			return true
		}
		tries++
		if !w.ask(ctx, request{what: "thread dumps", stops: true, run: take}) {
			return false
		}
		_, found = threads.CollectionCaller(w.Caught)
		return !found && tries < mostTries
	})
	if !found {
		w.Caught = nil
		w.note("No thread was caught in System.gc().")
	}
}
