// Package counters keeps the hsperfdata counters that jps, jstat and VisualVM read. Collections update them as
// they happen; what moves between collections, such as Eden's use and the clock, is sampled, as HotSpot does.
package counters

import (
	"strings"
	"sync"
	"time"

	"govm/attach/perfdata"
	"govm/gc"
	pb "govm/proto/govmv1"
)

// Identity is what never changes about a VM.
type Identity struct {
	Start     time.Time
	Command   string
	VMOptions []string
	// Property returns a system property's first value.
	Property func(key string) string
}

// Figures is a sample of the VM.
type Figures struct {
	Heap      gc.Usage
	Metaspace gc.MetaspaceUsage

	// ClassesLoaded and BytesLoaded include what has since been unloaded.
	ClassesLoaded, ClassesUnloaded, BytesLoaded, BytesUnloaded int64
	ClassLoadingTime                                           time.Duration

	LiveThreads, DaemonThreads, PeakThreads, StartedThreads int64
}

// Counters keeps a perfdata.File.
type Counters struct {
	// File is in memory until it is published.
	File     *perfdata.File
	Compiler Compiler
	start    time.Time

	ticks, applicationTime                                     perfdata.Long
	classesLoaded, classesUnloaded, bytesLoaded, bytesUnloaded perfdata.Long
	classLoadingTime                                           perfdata.Long
	liveThreads, daemonThreads, peakThreads, startedThreads    perfdata.Long
	safepoints, safepointTime, safepointSyncTime               perfdata.Long

	// mu guards what follows, so that a sample from before a pause never overwrites the pause's figures.
	mu sync.Mutex
	memory
	collections
}

// New makes the counters that do not depend on the heap. AddHeap must follow before the first event or sample.
func New(id Identity) (*Counters, error) {
	f, err := perfdata.New()
	if err != nil {
		return nil, err
	}
	f.ConstantString("sun.rt.javaCommand", id.Command)
	f.ConstantString("java.rt.vmArgs", strings.Join(id.VMOptions, " "))
	f.ConstantString("java.rt.vmFlags", "")
	for key := range strings.FieldsSeq("version home class.path library.path vm.name vm.vendor vm.version vm.info " +
		"vm.specification.name vm.specification.vendor vm.specification.version") {
		f.ConstantString("java.property.java."+key, id.Property("java."+key))
	}
	f.Constant("sun.os.hrt.frequency", pb.Counter_HERTZ, int64(time.Second))
	f.Constant("sun.rt.createVmBeginTime", pb.Counter_NONE, id.Start.UnixMilli())
	addSharedClasses(f)
	return &Counters{
		File: f, Compiler: newCompiler(f), start: id.Start,
		ticks: duration(f, "sun.os.hrt.ticks"), applicationTime: duration(f, "sun.rt.applicationTime"),

		classesLoaded: events(f, "java.cls.loadedClasses"), classesUnloaded: events(f, "java.cls.unloadedClasses"),
		bytesLoaded:      f.Long("sun.cls.loadedBytes", pb.Counter_BYTES, pb.Counter_MONOTONIC),
		bytesUnloaded:    f.Long("sun.cls.unloadedBytes", pb.Counter_BYTES, pb.Counter_MONOTONIC),
		classLoadingTime: duration(f, "sun.cls.time"),

		liveThreads: level(f, "java.threads.live"), daemonThreads: level(f, "java.threads.daemon"),
		peakThreads: level(f, "java.threads.livePeak"), startedThreads: events(f, "java.threads.started"),

		safepoints: events(f, "sun.rt.safepoints"), safepointTime: duration(f, "sun.rt.safepointTime"),
		safepointSyncTime: duration(f, "sun.rt.safepointSyncTime"),
	}, nil
}

// addSharedClasses adds what jstat needs to say that no class is shared.
func addSharedClasses(f *perfdata.File) {
	for _, verb := range [...]string{"Loaded", "Unloaded"} {
		events(f, "java.cls.shared"+verb+"Classes")
		size(f, "sun.cls.shared"+verb+"Bytes")
	}
}

func events(f *perfdata.File, name string) perfdata.Long {
	return f.Long(name, pb.Counter_EVENTS, pb.Counter_MONOTONIC)
}

func duration(f *perfdata.File, name string) perfdata.Long {
	return f.Long(name, pb.Counter_TICKS, pb.Counter_MONOTONIC)
}

func level(f *perfdata.File, name string) perfdata.Long {
	return f.Long(name, pb.Counter_NONE, pb.Counter_VARIABLE)
}

func size(f *perfdata.File, name string) perfdata.Long {
	return f.Long(name, pb.Counter_BYTES, pb.Counter_VARIABLE)
}

// Booted records that the class library is up.
func (c *Counters) Booted() {
	now := time.Now().UnixMilli()
	c.File.Constant("sun.rt.vmInitDoneTime", pb.Counter_NONE, now)
	c.File.Constant("sun.rt.createVmEndTime", pb.Counter_NONE, now)
}

// CountSafepoint is called with the world stopped, so by one thread at a time.
func (c *Counters) CountSafepoint(reaching, stopped time.Duration) {
	c.safepoints.Add(1)
	c.safepointSyncTime.Add(int64(reaching))
	c.safepointTime.Add(int64(stopped))
}

// Sample updates the counters that no event keeps. read is called with no lock held, so it may wait for a pause.
func (c *Counters) Sample(read func() Figures) {
	c.mu.Lock()
	pauses := c.pausesEnded
	c.mu.Unlock()
	f := read()

	c.mu.Lock()
	defer c.mu.Unlock()
	uptime := int64(time.Since(c.start))
	c.ticks.Set(uptime)
	if !c.inPause && c.pausesEnded == pauses {
		c.applicationTime.Set(uptime - int64(c.paused))
		c.setMemory(&f.Heap, f.Metaspace)
	}
	c.classesLoaded.Set(f.ClassesLoaded)
	c.classesUnloaded.Set(f.ClassesUnloaded)
	c.bytesLoaded.Set(f.BytesLoaded)
	c.bytesUnloaded.Set(f.BytesUnloaded)
	c.classLoadingTime.Set(int64(f.ClassLoadingTime))
	c.liveThreads.Set(f.LiveThreads)
	c.daemonThreads.Set(f.DaemonThreads)
	c.peakThreads.Set(f.PeakThreads)
	c.startedThreads.Set(f.StartedThreads)
}
