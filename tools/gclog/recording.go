package gclog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"govm/tools/input"
	"govm/tools/jfr"
)

// recorded is what a recording's events say of one collection.
type recorded struct {
	Event
	// name is the collector's, such as G1New. It is empty if the recording has only a part of the collection.
	name   string
	mixed  bool
	pauses []Event
}

// recording gathers the collections of a file of Flight Recorder.
type recording struct {
	History
	// Times count from the first chunk's start, until the VM's own start is known.
	start, vmStart time.Time
	collections    map[int64]*recorded
	maxThreshold   *int
}

func readRecording(text *input.Text) (*History, error) {
	defer text.Close()
	r := &recording{collections: map[int64]*recorded{}}
	damage, err := jfr.Read(text, r.readChunk)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Name, err)
	}
	for _, c := range r.collections {
		r.Events = append(r.Events, r.eventsOf(c)...)
	}
	r.Notes = damage.Notes()
	if len(r.Events) == 0 {
		notes := strings.Join(append([]string{""}, r.Notes...), " ")
		return nil, fmt.Errorf("%s is a flight recording, but has no collection in it.%s", text.Name, notes)
	}
	slices.SortFunc(r.Events, func(a, b Event) int { return cmp.Or(cmp.Compare(a.Time, b.Time), int(a.Kind-b.Kind)) })
	r.Start = min(r.Start, r.Events[0].Time)
	// What was allocated before the first collection is known only if the recording began with the VM.
	const bootTime = 3 * time.Second
	if uptime := r.start.Sub(r.vmStart); uptime >= 0 && uptime < bootTime {
		r.Start -= uptime.Seconds()
	} else if len(r.Events) > 1 {
		r.Start = r.Events[0].Time
	} else {
		r.NoAllocation = true
	}
	r.countFromVMStart()
	return &r.History, nil
}

func (r *recording) countFromVMStart() {
	if r.vmStart.IsZero() {
		return
	}
	shift := r.start.Sub(r.vmStart).Seconds()
	r.Start += shift
	r.End += shift
	for i := range r.Events {
		r.Events[i].Time += shift
	}
}

func (r *recording) readChunk(chunk *jfr.Chunk) {
	if r.start.IsZero() {
		r.start = chunk.Start()
	}
	r.End = max(r.End, chunk.End().Sub(r.start).Seconds())
	seconds := func(ticks jfr.Value) float64 { return chunk.Duration(ticks.Int()).Seconds() }
	endOf := func(event jfr.Value) float64 {
		began := chunk.Start().Sub(r.start) + chunk.Offset(event.Get("startTime").Int())
		return began.Seconds() + seconds(event.Get("duration"))
	}
	on := func(name string, read func(*recorded, jfr.Value)) {
		chunk.On(name, func(event jfr.Value) {
			id := event.Get("gcId").Int()
			if r.collections[id] == nil {
				r.collections[id] = &recorded{}
			}
			read(r.collections[id], event)
		})
	}
	on("jdk.GarbageCollection", func(c *recorded, event jfr.Value) {
		c.name, c.Cause = event.Get("name").Text(), event.Get("cause").Text()
		c.Time, c.Pause = endOf(event), seconds(event.Get("sumOfPauses"))
	})
	on("jdk.GCPhasePause", func(c *recorded, event jfr.Value) {
		c.pauses = append(c.pauses, Event{Time: endOf(event), Pause: seconds(event.Get("duration")), Paused: true})
	})
	on("jdk.G1GarbageCollection", func(c *recorded, event jfr.Value) { c.mixed = event.Get("type").Text() == "Mixed" })
	on("jdk.YoungGarbageCollection", func(c *recorded, event jfr.Value) {
		c.Threshold = int(event.Get("tenuringThreshold").Int())
	})
	for _, name := range []string{"jdk.PromotionFailed", "jdk.EvacuationFailed", "jdk.ConcurrentModeFailure"} {
		on(name, func(c *recorded, _ jfr.Value) { c.Failed = true })
	}
	on("jdk.GCHeapSummary", func(c *recorded, event jfr.Value) {
		c.Heap.record(event, event.Get("heapUsed").Int(), event.Get("heapSpace", "committedSize").Int())
	})
	on("jdk.PSHeapSummary", func(c *recorded, event jfr.Value) {
		c.Old.record(event, event.Get("oldObjectSpace", "used").Int(), event.Get("oldSpace", "committedSize").Int())
	})
	on("jdk.G1HeapSummary", func(c *recorded, event jfr.Value) {
		survivors := event.Get("survivorUsedSize").Int()
		c.Young.record(event, event.Get("edenUsedSize").Int()+survivors, event.Get("edenTotalSize").Int()+survivors)
	})
	on("jdk.MetaspaceSummary", func(c *recorded, event jfr.Value) {
		c.Metaspace.record(event, event.Get("metaspace", "used").Int(), event.Get("metaspace", "committed").Int())
	})
	chunk.On("jdk.ZAllocationStall", func(jfr.Value) { r.Stalls++ })
	chunk.On("jdk.GCSurvivorConfiguration", func(event jfr.Value) {
		r.maxThreshold = new(int(event.Get("maxTenuringThreshold").Int()))
	})
	chunk.On("jdk.GCConfiguration", func(event jfr.Value) {
		r.Collector = cmp.Or(recordedCollector(event.Get("oldCollector").Text()), r.Collector)
	})
	chunk.On("jdk.JVMInformation", func(event jfr.Value) {
		r.vmStart = time.UnixMilli(event.Get("jvmStartTime").Int())
	})
}

// record takes one of the two summaries around a collection. A change is known once it has both.
func (c *Change) record(summary jfr.Value, used, capacity int64) {
	if summary.Get("when").Text() == "Before GC" {
		c.Before = used
	} else {
		c.After, c.Capacity = used, capacity
	}
	c.Known = c.Before > 0 && c.Capacity > 0
}

func recordedCollector(name string) string {
	switch {
	case strings.HasPrefix(name, "Z"):
		return "Z"
	case strings.HasPrefix(name, "Parallel"):
		return "Parallel"
	case name == "ConcurrentMarkSweep":
		return "CMS"
	case name == "SerialOld": // other collectors fall back on it
		return ""
	}
	return collectorOf(name)
}

// eventsOf gives a concurrent collection an event for each pause, and one for its end.
func (r *recording) eventsOf(c *recorded) []Event {
	if c.name == "" {
		return nil
	}
	r.Collector = cmp.Or(r.Collector, recordedCollector(c.name))
	e := c.Event
	e.Paused = true
	switch c.name {
	case "DefNew", "ParNew", "ParallelScavenge", "G1New":
		e.Kind, e.MaxThreshold = Young, r.maxThreshold
		if c.mixed {
			e.Kind = Mixed
		}
	case "SerialOld", "ParallelOld", "G1Full":
		e.Kind = Full
	case "G1Old", "ConcurrentMarkSweep": // young collections run within the cycle, so its sizes say little
		e = Event{Time: e.Time, Pause: e.Pause, Cause: e.Cause, Failed: e.Failed, Kind: Cycle}
	case "ZGC Minor":
		e.Kind, e.Paused = Young, false
	default:
		e.Kind, e.Paused = Cycle, false
	}
	e.complete()
	if e.Paused || len(c.pauses) == 0 {
		e.Paused = e.Paused || e.Pause > 0
		return []Event{e}
	}
	e.Pause = 0
	return append(c.pauses, e)
}
