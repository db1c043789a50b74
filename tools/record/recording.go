package record

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/tools/jfr"
	"govm/tools/output"
	"govm/tools/profile"
)

// recording gathers the samples of a file of Flight Recorder, and what it takes to weigh and judge them.
type recording struct {
	wanted     profile.Event
	start, end time.Time
	vm         string
	// profiles has one for each family that is wanted, and seen those of the others that have events.
	profiles  [families]*profile.Profile
	constants [families]*constants
	seen      [families]bool
	periods   [families]time.Duration
	// asyncEvent is what async-profiler's execution samples are, if the file is its own.
	asyncEvent string
	flags      map[string]bool
	lostBytes  int64
	// firstWeights has the weight of each thread's first sample of allocation.
	firstWeights map[int64]int64
}

// readRecording also lists the events that there are samples of. If none is wanted, it takes the first of those.
func readRecording(in io.Reader, wanted profile.Event) (_ *profile.Profile, present []profile.Event, _ error) {
	r := &recording{wanted: wanted, flags: map[string]bool{}, firstWeights: map[int64]int64{}}
	damage, err := jfr.Read(in, r.readChunk)
	if err != nil {
		return nil, nil, err
	}
	var p *profile.Profile
	for f := range natives {
		if !r.seen[f] && (r.profiles[f] == nil || len(r.profiles[f].Samples) == 0) {
			continue
		}
		for _, event := range r.eventsOf(f) {
			if !slices.Contains(present, event) {
				present = append(present, event)
			}
			if p == nil && (wanted == "" || wanted == event) {
				p = r.finish(f, event)
			}
		}
	}
	if p == nil {
		p = profile.New(cmp.Or(wanted, profile.CPU), "")
	}
	p.Source, p.VM = "Flight Recorder", r.vm
	if r.asyncEvent != "" {
		p.Source = "async-profiler"
	}
	p.Start, p.Length = r.start, r.end.Sub(r.start)
	p.Notes = append(damage.Notes(), p.Notes...)
	r.judge(p)
	return p, present, nil
}

// eventsOf knows that async-profiler's execution samples may be of wall time, or of both kinds of time.
func (r *recording) eventsOf(f family) []profile.Event {
	switch {
	case f != execution:
	case r.asyncEvent == "wall":
		return []profile.Event{profile.Wall}
	case r.asyncEvent != "" && r.periods[wallClock] > 0 && !r.has(wallClock) && !r.seen[wallClock]:
		return []profile.Event{profile.CPU, profile.Wall}
	}
	return []profile.Event{f.event()}
}

func (r *recording) readChunk(chunk *jfr.Chunk) {
	if r.start.IsZero() {
		r.start = chunk.Start()
	}
	if chunk.End().After(r.end) {
		r.end = chunk.End()
	}
	for _, c := range r.constants {
		if c != nil && !chunk.Continues {
			c.forgetStacks()
		}
	}
	periodic := map[int64]family{}
	for _, t := range sampleTypes() {
		described := chunk.Type(t.name)
		if described == nil {
			continue
		}
		if t.weight == "" {
			periodic[described.ID] = t.family
		}
		// With no event wanted, those after the first that has samples cannot be chosen any more.
		isWanted := r.wanted == t.event() || r.wanted == profile.Wall && t.family == execution ||
			r.wanted == "" && (t.event() == profile.CPU || !r.has(execution))
		if !isWanted {
			chunk.On(t.name, func(jfr.Value) { r.seen[t.family] = r.seen[t.family] || t.name != "jdk.ThreadPark" })
			continue
		}
		if r.profiles[t.family] == nil {
			r.profiles[t.family] = profile.New(t.event(), "")
			r.constants[t.family] = newConstants(r.profiles[t.family])
		}
		r.constants[t.family].begin(chunk)
		r.subscribe(chunk, t, r.constants[t.family])
	}
	chunk.On("jdk.ActiveSetting", func(event jfr.Value) {
		name, value := event.Get("name").Text(), event.Get("value").Text()
		if f, found := periodic[event.Get("id").Int()]; found {
			r.readPeriod(f, name, value)
		} else if name == "event" {
			r.asyncEvent = cmp.Or(value, "none")
		}
	})
	chunk.On("jdk.BooleanFlag", func(event jfr.Value) {
		r.flags[event.Get("name").Text()] = event.Get("value").Int() != 0
	})
	chunk.On("jdk.JVMInformation", func(event jfr.Value) {
		version, _, _ := strings.Cut(event.Get("jvmVersion").Text(), " for ")
		r.vm = version
	})
	chunk.On("jdk.DataLoss", func(event jfr.Value) { r.lostBytes += event.Get("amount").Int() })
}

func (r *recording) has(f family) bool { return r.profiles[f] != nil && len(r.profiles[f].Samples) > 0 }

// readPeriod knows the recorder's "period" of "10 ms", and async-profiler's "interval" and "wall" in nanoseconds.
func (r *recording) readPeriod(f family, name, value string) {
	period, _ := time.ParseDuration(strings.ReplaceAll(value, " ", ""))
	if nanoseconds, err := strconv.ParseInt(value, 10, 64); err == nil {
		period = time.Duration(nanoseconds)
	}
	switch {
	case period < 0 || period > time.Hour:
	case name == "wall":
		r.periods[wallClock] = cmp.Or(period, asyncWallPeriod)
	case name == "period" || name == "interval":
		r.periods[f] = period
	}
}

func (r *recording) countFirst(thread, weight int64) {
	if _, seen := r.firstWeights[thread]; !seen {
		r.firstWeights[thread] = weight
	}
}

// finish weighs the samples that have no weight of their own.
func (r *recording) finish(f family, event profile.Event) *profile.Profile {
	p := r.profiles[f]
	p.Event = event
	if len(r.eventsOf(f)) > 1 { // only the samples of wall time have a state
		p.Samples = slices.DeleteFunc(p.Samples, func(s profile.Sample) bool {
			return (p.Names[s.State] == "DEFAULT") == (event == profile.Wall)
		})
	}
	_, weight := p.Total()
	if f == allocationSamples && r.isHotSpot() {
		r.noteFirstSamples(p, weight)
	}
	if weight > 0 {
		return p
	}
	p.Interval = int64(r.period(f, event))
	if p.Interval == 0 {
		p.Unit = profile.Count
	}
	for i := range p.Samples {
		p.Samples[i].Weight = p.Samples[i].Count * max(p.Interval, 1)
	}
	return p
}

// The periods that async-profiler gives as 0.
const (
	asyncCPUPeriod  = 10 * time.Millisecond
	asyncWallPeriod = 50 * time.Millisecond
)

// period is 0 if the samples are not known to be taken by time.
func (r *recording) period(f family, event profile.Event) time.Duration {
	switch {
	case f != execution && f != wallClock:
		return 0
	case r.asyncEvent == "":
		return r.periods[f]
	case event == profile.Wall:
		return cmp.Or(r.periods[wallClock], r.periods[execution], asyncWallPeriod)
	case slices.Contains([]string{"cpu", "itimer", "ctimer", "cpu-clock"}, r.asyncEvent):
		return cmp.Or(r.periods[f], asyncCPUPeriod)
	}
	return 0
}

// isHotSpot is false for a file that does not name its VM, as those that the tools write.
func (r *recording) isHotSpot() bool { return r.vm != "" && !strings.Contains(r.vm, "govm") }

func (r *recording) noteFirstSamples(p *profile.Profile, whole int64) {
	var first int64
	for _, weight := range r.firstWeights {
		first += weight
	}
	if first > whole/10 {
		p.Note("The first sample of each thread also weighs what it allocated before the recording. "+
			"These are %s of the whole.", output.Bytes(first))
	}
}

// unknownPrefix starts the labels of a stack and of a method that a recording does not have.
const unknownPrefix = "[unknown "

// judge notes what the recorder cannot see.
func (r *recording) judge(p *profile.Profile) {
	if r.lostBytes > 0 {
		p.Note("The recorder lost %s of events.", output.Bytes(r.lostBytes))
	}
	unknown := p.SharesBy(func(s profile.Sample) string {
		if strings.HasPrefix(p.Leaf(s), unknownPrefix) {
			return unknownPrefix
		}
		return ""
	})
	if len(unknown) > 0 && unknown[0].Percent >= 5 {
		p.Note("The recording lacks the stack or the method for %.1f%% of the whole.", unknown[0].Percent)
	}
	switch {
	case r.asyncEvent != "":
	case p.Event == profile.CPU:
		r.judgeInlining(p)
		r.judgeNatives(p)
	case p.Event == profile.Live && !r.has(liveObjects):
		p.Note("The recorder keeps at most 256 objects, and only those that have survived a collection. " +
			"They show where long-lived objects come from, not how much of the heap they take.")
	}
}

// judgeInlining is for compiled code that has no safepoint in a counted loop. Without DebugNonSafepoints, the recorder
// gives a sample there to the next place that has one, which is right only as to the method that was compiled.
func (r *recording) judgeInlining(p *profile.Profile) {
	hasSafepoints, known := r.flags["UseCountedLoopSafepoints"]
	if !known || hasSafepoints || r.flags["DebugNonSafepoints"] {
		return
	}
	p.InlinedUnsure = true
	callers := p.SharesBy(func(s profile.Sample) string {
		if p.Frames[p.Stacks[s.Stack][0]].Kind != profile.Inlined {
			return ""
		}
		return p.Compiled(s)
	})
	const remedy = "with this collector, the recorder blames the code after a counted loop. " +
		"Start the VM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints to tell."
	if len(callers) > 0 {
		p.Note("%.1f%% is surely in %s, but not surely in the inlined methods named below: %s",
			callers[0].Percent, callers[0].Name, remedy)
	} else if leaves := p.SharesBy(p.Leaf); len(leaves) > 0 { // JDK 8 marks no frame as inlined
		p.Note("%.1f%% is in %s, or in a method that was compiled into the same code: %s",
			leaves[0].Percent, leaves[0].Name, remedy)
	}
}

func (r *recording) judgeNatives(p *profile.Profile) {
	if !r.has(natives) || !r.has(execution) && len(p.Samples) > 0 { // samples by CPU time have the natives
		return
	}
	inNative := r.profiles[natives]
	for i := range inNative.Samples {
		inNative.Samples[i].Weight = inNative.Samples[i].Count
	}
	count, _ := p.Total()
	for _, method := range inNative.SharesBy(inNative.Leaf) {
		mayRun := !mostlyWaits(method.Name) && !strings.HasPrefix(method.Name, unknownPrefix)
		if mayRun && method.Count > max(count/50, 2) {
			p.Note("Native methods are left out, since the recorder cannot tell whether they run or wait. "+
				"%d further samples were in %s.", method.Count, method.Name)
			return
		}
	}
}

func mostlyWaits(method string) bool {
	name := strings.ToLower(method[strings.LastIndexByte(method, '.')+1:])
	return slices.ContainsFunc([]string{"wait", "poll", "accept", "read", "select", "receive", "connect"},
		func(word string) bool { return strings.Contains(name, word) })
}
