package management

import (
	"os"
	"time"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/runtime/thread"
)

func (b *Beans) vmNatives(m env.Methods) {
	m.Add("getVersion0()Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		if t.VM.IsAtLeast(21) {
			return t.NewString("4.0").Value()
		}
		return t.NewString("3.0").Value()
	})
	addVoid(m, "initOptionalSupportFields()V", func(t *env.Thread, _ env.Args) {
		for _, feature := range [...]string{
			"threadContentionMonitoring", "currentThreadCpuTime", "otherThreadCpuTime", "objectMonitorUsage",
			"synchronizerUsage", "threadAllocatedMemory", "remoteDiagnosticCommands", "compTimeMonitoring",
		} {
			t.SetField(t.Static("sun/management/VMManagementImpl", feature+"Support"), 0, env.Bool(true))
		}
	})
	for name, get := range map[string]func(*env.VM) bool{
		"isThreadContentionMonitoringEnabled": func(machine *env.VM) bool { return machine.TimeContention.Load() },
		"isThreadCpuTimeEnabled":              func(*env.VM) bool { return !b.cpuTimeOff.Load() },
		"isThreadAllocatedMemoryEnabled":      func(*env.VM) bool { return !b.allocationOff.Load() },
		"getVerboseClass":                     func(*env.VM) bool { return b.daemon.Verbose(ClassLog) },
		"getVerboseGC":                        func(*env.VM) bool { return b.daemon.Verbose(GCLog) },
	} {
		m.Add(name+"()Z", func(t *env.Thread, _ env.Args) env.Value { return env.Bool(get(t.VM)) })
	}
	m.Add("getProcessId()I", env.Constant(env.Int(os.Getpid())))
	m.Add("getAvailableProcessors()I", func(t *env.Thread, _ env.Args) env.Value { return env.Int(t.VM.Processors()) })
	m.Add("getVmArguments0()[Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		return t.NewLaunchStrings(t.VM.Arguments).Value()
	})
	addLong(m, "getTotalCompileTime", func(*env.Thread) int64 { return b.daemon.CompileTime().Milliseconds() })
	addLong(m, "getStartupTime", func(*env.Thread) int64 { return b.start.UnixMilli() })
	addLong(m, "getUptime0", func(*env.Thread) int64 { return time.Since(b.start).Milliseconds() })
	addLong(m, "getTotalApplicationNonStoppedTime", func(t *env.Thread) int64 {
		return millis(int64(time.Since(b.start)) - t.VM.World.Safepoints().Nanos)
	})
	statistics(m)
	sumOverClasses(m, "getInitializedClassCount", func(c *class.Class) int {
		if c.IsInitialized() {
			return 1
		}
		return 0
	})
	sumOverClasses(m, "getMethodDataSize", func(c *class.Class) (size int) {
		for i := range c.File.Methods {
			code, _ := c.File.Code(&c.File.Methods[i])
			size += len(code.Bytes)
		}
		return size
	})
}

func statistics(m env.Methods) {
	for method, of := range map[string]func(s stats) env.Value{
		"getTotalClassCount()J":         func(s stats) env.Value { return env.Long(s.ClassesLoaded) },
		"getUnloadedClassCount()J":      func(s stats) env.Value { return env.Long(s.ClassesUnloaded) },
		"getLoadedClassSize()J":         func(s stats) env.Value { return env.Long(s.BytesLoaded) },
		"getUnloadedClassSize()J":       func(s stats) env.Value { return env.Long(s.BytesUnloaded) },
		"getClassLoadingTime()J":        func(s stats) env.Value { return env.Long(millis(s.ClassLoadNanos)) },
		"getClassVerificationTime()J":   func(s stats) env.Value { return env.Long(millis(s.ClassVerifyNanos)) },
		"getClassInitializationTime()J": func(s stats) env.Value { return env.Long(millis(s.ClassInitNanos)) },
		"getTotalThreadCount()J":        func(s stats) env.Value { return env.Long(s.Threads.Started) },
		"getLiveThreadCount()I":         func(s stats) env.Value { return env.Int(int(s.Threads.Live)) },
		"getPeakThreadCount()I":         func(s stats) env.Value { return env.Int(int(s.Threads.Peak)) },
		"getDaemonThreadCount()I":       func(s stats) env.Value { return env.Int(int(s.Threads.Daemons)) },
		"getSafepointCount()J":          func(s stats) env.Value { return env.Long(s.Safepoints.Count) },
		"getTotalSafepointTime()J":      func(s stats) env.Value { return env.Long(millis(s.Safepoints.Nanos)) },
		"getSafepointSyncTime()J":       func(s stats) env.Value { return env.Long(millis(s.Safepoints.SyncNanos)) },
	} {
		m.Add(method, func(t *env.Thread, _ env.Args) env.Value { return of(readStats(t.VM)) })
	}
}

// sumOverClasses adds a native that sums a figure over the loaded classes that have a class file.
func sumOverClasses(m env.Methods, name string, of func(*class.Class) int) {
	addLong(m, name, func(t *env.Thread) (sum int64) {
		t.VM.StopTheWorld(t, func() {
			for _, c := range loader.Classes() {
				if c.File != nil {
					sum += int64(of(c))
				}
			}
		})
		return sum
	})
}

// setVerbose returns a native whose switch is the argument of the given index.
func (b *Beans) setVerbose(log Log, argument int) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		on := a.Bool(argument)
		t.Blocked(func() { b.daemon.SetVerbose(log, on) })
		return env.Void
	}
}

// stats are the counts that the beans report.
type stats struct {
	loader.Stats
	Threads    javathread.Counts
	Safepoints thread.Safepoints
}

func readStats(vm *env.VM) stats {
	return stats{loader.ReadStats(), javathread.ReadCounts(), vm.World.Safepoints()}
}
