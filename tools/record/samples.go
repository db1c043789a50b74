package record

import (
	"strings"

	"govm/tools/jfr"
	"govm/tools/profile"
)

// family is types of events that make a profile together. A recording may have several for one profile event,
// which would count the same work twice.
type family int

// In the order of preference.
const (
	execution family = iota
	cpuTime
	wallClock
	buffers
	allocationSamples
	waits
	liveObjects
	oldObjects
	// natives makes no profile: the recorder cannot tell a native method that runs from one that waits.
	natives
	families
)

func (f family) event() profile.Event {
	return [...]profile.Event{
		execution: profile.CPU, cpuTime: profile.CPU, natives: profile.CPU, wallClock: profile.Wall,
		buffers: profile.Alloc, allocationSamples: profile.Alloc, waits: profile.Lock,
		liveObjects: profile.Live, oldObjects: profile.Live,
	}[f]
}

// sampleType says where a type of event has the parts of a sample.
type sampleType struct {
	name string
	family
	thread, class, weight string
	// ticks says that the weight is a time. With no weight, a sample stands for one period.
	ticks bool
}

func sampleTypes() []sampleType {
	const sampled, thread, object = "sampledThread", "eventThread", "objectClass"
	return []sampleType{
		{"jdk.ExecutionSample", execution, sampled, "", "", false},
		{"jdk.NativeMethodSample", natives, sampled, "", "", false},
		{"jdk.CPUTimeSample", cpuTime, thread, "", "samplingPeriod", true},
		{"profiler.WallClockSample", wallClock, sampled, "", "", false},
		{"jdk.ObjectAllocationInNewTLAB", buffers, thread, object, "tlabSize", false},
		{"jdk.ObjectAllocationOutsideTLAB", buffers, thread, object, "allocationSize", false},
		{"jdk.ObjectAllocationSample", allocationSamples, thread, object, "weight", false},
		{"jdk.JavaMonitorEnter", waits, thread, "monitorClass", "duration", true},
		{"jdk.ThreadPark", waits, thread, "parkedClass", "duration", true},
		{"profiler.LiveObject", liveObjects, thread, object, "allocationSize", false},
		{"jdk.OldObjectSample", oldObjects, thread, "", "objectSize", false},
	}
}

// The columns of a sample's row.
const (
	timeColumn = iota
	threadColumn
	stackColumn
	stateColumn
	classColumn
	ownerColumn
	weightColumn
	countColumn
)

// subscribe adds a chunk's events of one type to their family's profile.
func (r *recording) subscribe(chunk *jfr.Chunk, t sampleType, c *constants) {
	timeField := "startTime"
	if t.family == oldObjects {
		timeField = "allocationTime"
	}
	columns := chunk.Columns(t.name,
		timeField, t.thread, "stackTrace", "state", t.class, "previousOwner", t.weight, "samples")
	chunkOffset := chunk.Start().Sub(r.start)
	isPark := t.name == "jdk.ThreadPark"
	chunk.On(t.name, func(event jfr.Value) {
		row := columns.Read(event)
		if row == nil {
			return
		}
		var context profile.Context
		switch {
		case t.family == oldObjects:
			context.Class = c.class(event.Get("object", "type"))
		case t.class != "":
			context.Class = cached(&c.classes, columns, row, classColumn, c.class)
		default: // async-profiler has a state with the key 0
			context.State = cached(&c.states, columns, row, stateColumn, c.state)
		}
		if isPark && !isLock(c.p.Names[context.Class]) {
			return
		}
		if row[ownerColumn] != 0 {
			context.Owner = cached(&c.threads, columns, row, ownerColumn, c.thread)
		}
		context.Thread = cached(&c.threads, columns, row, threadColumn, c.thread)
		context.Stack = cached(&c.stacks, columns, row, stackColumn, c.stack)
		weight := row[weightColumn]
		if t.ticks {
			weight = int64(chunk.Duration(weight))
		}
		if t.family == buffers && weight == 0 { // async-profiler does not always know the buffer's size
			weight = event.Get("allocationSize").Int()
		}
		if t.family == allocationSamples {
			r.countFirst(row[threadColumn], weight)
		}
		count := min(max(row[countColumn], 1), 1<<20)
		c.p.Add(chunkOffset+chunk.Offset(row[timeColumn]), context, count, weight)
	})
}

// isLock tells what a thread is parked for from a condition, a queue or a future, where it only waits for work.
func isLock(class string) bool {
	name, isConcurrent := strings.CutPrefix(class, "java.util.concurrent.")
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "locks."), "$")
	return isConcurrent &&
		(name == "ReentrantLock" || name == "ReentrantReadWriteLock" || name == "StampedLock" || name == "Semaphore")
}
