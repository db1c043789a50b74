// Package management has the natives of java.management, jdk.management and their agent: the platform MXBeans, and
// the library's performance counters.
//
// Until a program asks for a bean, the only work done here is to note each collection.
package management

import (
	"sync/atomic"
	"time"

	"govm/internal/dcmd"
	"govm/runtime/env"
)

const illegalArgument = "java/lang/IllegalArgumentException"

// Daemon is what the beans need from the process around the VM. Methods that may pause the VM say so; they are called
// in a safe region.
type Daemon interface {
	// Flags lists all flags.
	Flags() []Flag
	// SetFlag changes a manageable flag.
	SetFlag(name, value string) error
	// Verbose reports whether a log goes to standard output.
	Verbose(log Log) bool
	// SetVerbose starts or stops a log on standard output. It may pause.
	SetVerbose(log Log, on bool)
	// CompileTime returns the time that the compiler has taken.
	CompileTime() time.Duration
	// DumpHeap writes a new HPROF file. It may pause.
	DumpHeap(path string, live bool) error
	// Commands lists the diagnostic commands that a program may run.
	Commands() []dcmd.Command
	// Execute runs one of them, and fails only for a bad command line. It may pause.
	Execute(line string) (string, error)

	// AddCounter adds a performance counter, and returns its value's memory, which never moves.
	AddCounter(c Counter) []byte
	// OwnCounters returns the memory of all this VM's counters.
	OwnCounters() []byte
	// CountersPath finds the counters' file of another VM. The user may be empty.
	CountersPath(user string, pid int) (string, error)
}

// Log is one of the logs of -verbose.
type Log int

// The logs.
const (
	GCLog Log = iota
	ClassLog
)

// Beans is the state behind the platform MXBeans. Call Subscribe before the first collection.
type Beans struct {
	memory
	daemon Daemon
	// The beans report these switches, but the kernel and the allocator count in any case.
	cpuTimeOff, allocationOff atomic.Bool
	system                    system
}

// New returns the beans of a VM that started at the given time. Call AddHeap before the first collection.
func New(daemon Daemon, start time.Time) *Beans {
	return &Beans{daemon: daemon, memory: memory{start: start, inspected: start}}
}

// Register adds the package's natives.
func (b *Beans) Register(table env.Natives) {
	table["sun/management/VMManagementImpl"] = b.vmNatives
	table["sun/management/ClassLoadingImpl"] = func(m env.Methods) {
		m.Add("setVerboseClass(Z)V", b.setVerbose(ClassLog, 0))
	}
	table["sun/management/MemoryImpl"] = b.memoryNatives
	table[poolClass] = b.poolNatives
	table[managerClass] = b.managerNatives
	table["sun/management/GarbageCollectorImpl"] = b.collectorNatives
	table["sun/management/ThreadImpl"] = b.threadNatives
	table["sun/management/HotspotThread"] = internalThreadNatives
	table[extendedCollectorClass] = b.extendedCollectorNatives
	table["com/sun/management/internal/GcInfoBuilder"] = b.gcInfoNatives
	table["com/sun/management/internal/OperatingSystemImpl"] = b.system.natives
	table[flagClass] = b.flagNatives
	table["com/sun/management/internal/HotSpotDiagnostic"] = b.diagnosticNatives
	table["com/sun/management/internal/DiagnosticCommandImpl"] = b.commandNatives
	table["jdk/internal/perf/Perf"] = b.perfNatives
	table["jdk/internal/vm/VMSupport"] = supportNatives
	table["jdk/internal/agent/FileSystemImpl"] = agentFileNatives
	table["sun/rmi/transport/GC"] = func(m env.Methods) { addLong(m, "maxObjectInspectionAge", b.sinceInspection) }
}

// addLong adds a native that takes nothing and returns a long.
func addLong(m env.Methods, name string, get func(t *env.Thread) int64) {
	m.Add(name+"()J", func(t *env.Thread, _ env.Args) env.Value { return env.Long(get(t)) })
}

// addVoid adds a native that returns nothing.
func addVoid(m env.Methods, method string, run func(t *env.Thread, a env.Args)) {
	m.Add(method, func(t *env.Thread, a env.Args) env.Value {
		run(t, a)
		return env.Void
	})
}

func millis(nanos int64) int64 { return time.Duration(nanos).Milliseconds() }
