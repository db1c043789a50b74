package recorder

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"govm/internal/prestart"
	pb "govm/proto/govmv1"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// emitPeriodic writes the events of a type that the library asks for. They all have the time that it gives.
func (r *Recorder) emitPeriodic(t *env.Thread, id schema.ID, at int64) {
	emit := func(fill func(e *chunk.Record)) { r.emit(id, occasion{start: at}, fill) }
	switch id {
	case schema.JVMInformation:
		info := r.daemon.Info()
		emit(func(e *chunk.Record) {
			e.Text(info.Name).Text(info.Name + " (" + info.Version + ")").Text(strings.Join(info.VmArguments, " "))
			e.NoText().Text(info.JavaCommand).Long(info.StartTimeMs).Int(os.Getpid())
		})
	case schema.InitialSystemProperty:
		for _, p := range r.vm.Properties {
			emit(func(e *chunk.Record) { e.Text(p.Key).Text(p.Value) })
		}
	case schema.InitialEnvironmentVariable:
		for _, variable := range prestart.Environ() {
			key, value, _ := strings.Cut(variable, "=")
			emit(func(e *chunk.Record) { e.Text(key).Text(value) })
		}
	case schema.OSInformation:
		emit(func(e *chunk.Record) { e.Text(systemVersion()) })
	case schema.PhysicalMemory:
		var info unix.Sysinfo_t
		t.Check(unix.Sysinfo(&info))
		unit := uint64(info.Unit)
		emit(func(e *chunk.Record) {
			e.Long(int64(info.Totalram * unit)).Long(int64((info.Totalram - info.Freeram) * unit))
		})
	case schema.CPULoad:
		if load, isKnown := r.loads.ofProcess(); isKnown {
			emit(func(e *chunk.Record) { e.Float(load.user).Float(load.system).Float(load.machine) })
		}
	case schema.ThreadCPULoad:
		r.loads.ofThreads(t, func(other *env.Thread, user, system float64) {
			r.emitAbout(t, other, id, at, func(e *chunk.Record, thread *chunk.Constant) {
				e.Ref(thread).Float(user).Float(system)
			})
		})
	case schema.ThreadAllocationStatistics:
		javathread.EachThread(r.vm, t, func(other *env.Thread) {
			r.emitAbout(t, other, id, at, func(e *chunk.Record, thread *chunk.Constant) {
				e.Long(int64(other.Allocated())).Ref(thread)
			})
		})
	case schema.JavaThreadStatistics:
		counts := javathread.ReadCounts()
		emit(func(e *chunk.Record) { e.Long(counts.Live).Long(counts.Daemons).Long(counts.Started).Long(counts.Peak) })
	case schema.ClassLoadingStatistics:
		stats := loader.ReadStats()
		emit(func(e *chunk.Record) { e.Long(stats.ClassesLoaded).Long(stats.ClassesUnloaded) })
	case schema.ThreadDump:
		var text string
		var err error
		t.Blocked(func() { text, err = r.daemon.ThreadDump() })
		t.Check(err)
		emit(func(e *chunk.Record) { e.Text(text) })
	case schema.GCConfiguration:
		emit(r.describeCollector)
	case schema.GCHeapConfiguration:
		const isCompressed, alignment, addressBits = true, 8, 32
		config := r.daemon.Heap
		emit(func(e *chunk.Record) {
			e.Size(config.MinHeapSize).Size(config.MaxHeapSize).Size(config.InitialHeapSize)
			e.Bool(isCompressed).Text("Non-zero based").Int(alignment).Byte(addressBits)
		})
	case schema.GCHeapMemoryUsage:
		usage := r.vm.Collector.Usage().Heap
		emit(func(e *chunk.Record) { e.Size(usage.Used).Size(usage.Capacity).Size(usage.MaxCapacity) })
	default:
		for _, f := range r.daemon.Flags() {
			if flagType(f) == id {
				emit(func(e *chunk.Record) { r.describeFlag(e, id, f) })
			}
		}
	}
}

// emitAbout writes an event about another thread, which cannot end meanwhile.
func (r *Recorder) emitAbout(t, other *env.Thread, id schema.ID, at int64, fill func(*chunk.Record, *chunk.Constant)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.isExcluded(other.Object) {
		e := r.begin(id, at)
		fill(e, r.constants.threadOf(t, other.Object))
		r.commit(e)
	}
}

func systemVersion() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // only a bad address makes it fail
	text := "uname:"
	for _, part := range [][]byte{name.Sysname[:], name.Release[:], name.Version[:], name.Machine[:]} {
		text += " " + unix.ByteSliceToString(part)
	}
	return text
}

func (r *Recorder) describeCollector(e *chunk.Record) {
	config, names := r.daemon.Heap, namesOf(r.daemon.Heap)
	e.Ref(r.constants.text(schema.GCName, cmp.Or(names.young, "N/A")))
	e.Ref(r.constants.text(schema.GCName, cmp.Or(names.cycle, names.full)))
	isDynamic := config.ParallelGCThreads > 1 // a small pause does not wake them all
	e.Int(config.ParallelGCThreads).Int(config.ConcGCThreads).Bool(isDynamic)
	e.Bool(config.ExplicitGCInvokesConcurrent).Bool(r.vm.DisableExplicitGC)
	pauseTarget := int64(unknown)
	if config.MaxGCPauseMillis > 0 {
		pauseTarget = int64(config.MaxGCPauseMillis)
	}
	e.Long(pauseTarget).Int(config.GCTimeRatio)
}

func flagType(f *pb.Flag) schema.ID {
	switch f.Type {
	case "bool":
		return schema.BooleanFlag
	case "int":
		return schema.IntFlag
	case "uint":
		return schema.UnsignedIntFlag
	case "intx":
		return schema.LongFlag
	case "uintx", "uint64_t", "size_t":
		return schema.UnsignedLongFlag
	case "double":
		return schema.DoubleFlag
	}
	return schema.StringFlag
}

var flagOrigins = [...]string{
	pb.Flag_DEFAULT: "Default", pb.Flag_COMMAND_LINE: "Command line", pb.Flag_ENVIRONMENT: "Environment variable",
	pb.Flag_CONFIG_FILE: "Config file", pb.Flag_MANAGEMENT: "Management", pb.Flag_ERGONOMIC: "Ergonomic",
	pb.Flag_ATTACH: "Attach on demand",
}

// describeFlag trusts that a value fits its type.
func (r *Recorder) describeFlag(e *chunk.Record, id schema.ID, f *pb.Flag) {
	e.Text(f.Name)
	switch id {
	case schema.BooleanFlag:
		e.Bool(f.Value == "true")
	case schema.IntFlag, schema.LongFlag:
		value, _ := strconv.ParseInt(f.Value, 10, 64)
		e.Long(value)
	case schema.UnsignedIntFlag, schema.UnsignedLongFlag:
		value, _ := strconv.ParseUint(f.Value, 10, 64)
		e.Long(int64(value))
	case schema.DoubleFlag:
		value, _ := strconv.ParseFloat(f.Value, 64)
		e.Double(value)
	default:
		e.Text(f.Value)
	}
	e.Ref(r.constants.text(schema.FlagValueOrigin, flagOrigins[f.Origin]))
}
