// Package vitals reads a JVM's state from its counters, in the same terms for every collector and release.
package vitals

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// Vitals holds no command line.
type Vitals struct {
	// Main is the main class, or the jar without its folder.
	Main, VMName, JavaVersion string
	Started                   time.Time
	// Heap sums the Spaces. NonHeap is metaspace, and the class space within it.
	Heap            Space
	Spaces, NonHeap []Space
	Collectors      []Collector
	// Cause is that of a collection in progress, or "".
	Cause, LastCause string

	family   string
	counters perfdata.Index
}

// Space has sizes in bytes.
type Space struct {
	Name                 string
	Used, Committed, Max int64
}

// Collector counts one kind of pause.
type Collector struct {
	// Kind is young, full or concurrent; Name is the VM's own.
	Kind, Name string
	Count      int64
	// Last is 0 before the first pause and during one.
	Time, Last time.Duration
}

// Of reads a sample.
func Of(sample *pb.Counters) *Vitals {
	v := &Vitals{counters: perfdata.NewIndex(sample)}
	main := MainOf(v.counters)
	v.Main = main[strings.LastIndexByte(main, '/')+1:]
	v.VMName, v.JavaVersion = v.text("java.property.java.vm.name"), v.text("java.property.java.version")
	if began, ok := v.Count("sun.rt.createVmBeginTime"); ok {
		v.Started = time.UnixMilli(began)
	}
	cause := func(name string) string { return strings.TrimPrefix(v.text(name), "No GC") }
	v.Cause, v.LastCause = cause("sun.gc.cause"), cause("sun.gc.lastCause")
	for i, kind := range [...]string{"young", "full", "concurrent"} {
		prefix := "sun.gc.collector." + strconv.Itoa(i)
		if count, ok := v.Count(prefix + ".invocations"); ok {
			total, _ := v.Time(prefix + ".time")
			entry, _ := v.Time(prefix + ".lastEntryTime")
			exit, _ := v.Time(prefix + ".lastExitTime")
			collector := Collector{kind, v.text(prefix + ".name"), count, total, max(exit-entry, 0)}
			v.Collectors = append(v.Collectors, collector)
		}
	}
	v.family = v.findFamily()
	if v.family == "Shenandoah" { // its "full" counters count and time every phase, concurrent ones too
		v.Collectors = nil
	}
	v.readSpaces()
	return v
}

// MainOf is the main class, or the jar with its folder. A jar's path may have spaces, but it is the class path too.
func MainOf(counters perfdata.Index) string {
	command, jar := counters["sun.rt.javaCommand"].GetText(), counters["java.property.java.class.path"].GetText()
	if jar != "" && strings.HasPrefix(command+" ", jar+" ") {
		return jar
	}
	main, _, _ := strings.Cut(command, " ")
	return main
}

func (v *Vitals) text(name string) string { return v.counters[name].GetText() }

// Count sums those of the counters that exist, and reports whether one does.
func (v *Vitals) Count(names ...string) (sum int64, found bool) {
	for _, name := range names {
		if value, ok := v.counters[name].GetValue().(*pb.Counter_Number); ok {
			sum, found = sum+value.Number, true
		}
	}
	return sum, found
}

// Time reads a counter of ticks.
func (v *Vitals) Time(name string) (time.Duration, bool) {
	ticks, found := v.Count(name)
	frequency, _ := v.Count("sun.os.hrt.frequency")
	if !found || frequency <= 0 {
		return 0, false
	}
	return time.Duration(float64(ticks) * (float64(time.Second) / float64(frequency))), true
}

// CollectionCaller is the last caller of System.gc() as a dump of one thread, or nil. Only govmd keeps it.
func (v *Vitals) CollectionCaller() *pb.ThreadDump {
	t := &pb.Thread{Id: 1, Name: v.text("govm.gc.lastRequestThread"), State: pb.Thread_RUNNABLE}
	for method := range strings.FieldsSeq(v.text("govm.gc.lastRequestStack")) {
		dot := strings.LastIndexByte(method, '.')
		t.Frames = append(t.Frames, &pb.Frame{ClassName: method[:max(dot, 0)], Method: method[dot+1:]})
	}
	if t.Frames == nil {
		return nil
	}
	return &pb.ThreadDump{Vm: "one thread of a VM (counters)", Threads: []*pb.Thread{t}}
}

// ClassesLoaded counts all that were ever loaded, also from a shared archive.
func (v *Vitals) ClassesLoaded() (int64, bool) {
	return v.Count("java.cls.loadedClasses", "java.cls.sharedLoadedClasses")
}

// ClassesUnloaded counts those of them that are gone.
func (v *Vitals) ClassesUnloaded() (int64, bool) {
	return v.Count("java.cls.unloadedClasses", "java.cls.sharedUnloadedClasses")
}

// Paused is the time of all pauses that have ended.
func (v *Vitals) Paused() (total time.Duration) {
	for _, c := range v.Collectors {
		total += c.Time
	}
	return total
}

// Family names the collector as its flag does, or gives "".
func (v *Vitals) Family() string { return v.family }

func (v *Vitals) findFamily() string {
	names := v.text("sun.gc.policy.name")
	for _, c := range v.Collectors {
		names += " " + c.Name
	}
	for _, family := range [...]struct{ mark, name string }{
		{"GarbageFirst", "G1"}, {"ParScav", "Parallel"}, {"CMS", "CMS"},
		{"ParNew", "ParNew"}, {"MSC", "Serial"}, {"Shenandoah", "Shenandoah"}, {" Z", "Z"},
	} {
		if strings.Contains(names, family.mark) {
			return family.name
		}
	}
	return ""
}

// capacity drops the few bytes that G1 adds to keep jstat from dividing by zero.
func (v *Vitals) capacity(name string) int64 {
	size, _ := v.Count(name)
	return size &^ 0xff
}

func (v *Vitals) appendSpace(spaces []Space, name, prefix string) []Space {
	used, _ := v.Count(prefix + ".used")
	s := Space{name, used, v.capacity(prefix + ".capacity"), v.capacity(prefix + ".maxCapacity")}
	if s.Max <= 0 && s.Committed <= 0 {
		return spaces
	}
	return append(spaces, s)
}

func (v *Vitals) readSpaces() {
	const young, old = "sun.gc.generation.0", "sun.gc.generation.1"
	for i, name := range [...]string{"eden", "survivor0", "survivor1"} {
		v.Spaces = v.appendSpace(v.Spaces, name, young+".space."+strconv.Itoa(i))
	}
	last := "old"
	switch len(v.Spaces) {
	case 0:
		last = "heap"
	case 1:
		v.Spaces[0].Name = "young"
	}
	v.Spaces = v.appendSpace(v.Spaces, last, old+".space.0")
	v.NonHeap = v.appendSpace(nil, "metaspace", "sun.gc.metaspace")
	v.NonHeap = v.appendSpace(v.NonHeap, "class_space", "sun.gc.compressedclassspace")
	// HotSpot first measures them at a collection.
	v.NonHeap = slices.DeleteFunc(v.NonHeap, func(s Space) bool { return s.Committed == 0 })

	v.Heap = Space{Name: "heap", Max: v.capacity(old + ".maxCapacity")}
	// There each generation may take it all.
	if family := v.Family(); family != "G1" && family != "Z" && family != "Shenandoah" {
		v.Heap.Max += v.capacity(young + ".maxCapacity")
	}
	for _, s := range v.Spaces {
		v.Heap.Used += s.Used
		v.Heap.Committed += s.Committed
	}
}
