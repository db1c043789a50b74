package management

import (
	"os"
	"time"

	"govm/runtime/class"
	"govm/runtime/vm"
)

func (b *Beans) vmNatives(m vm.Methods) {
	m.Add("getVersion0()Ljava/lang/String;", func(t *vm.Thread, _ vm.Args) vm.Value {
		if t.VM.IsAtLeast(21) {
			return t.NewString("4.0").Value()
		}
		return t.NewString("3.0").Value()
	})
	addVoid(m, "initOptionalSupportFields()V", func(t *vm.Thread, _ vm.Args) {
		for _, feature := range [...]string{
			"threadContentionMonitoring", "currentThreadCpuTime", "otherThreadCpuTime", "objectMonitorUsage",
			"synchronizerUsage", "threadAllocatedMemory", "remoteDiagnosticCommands", "compTimeMonitoring",
		} {
			t.SetField(t.Static("sun/management/VMManagementImpl", feature+"Support"), 0, vm.Bool(true))
		}
	})
	for name, get := range map[string]func(*vm.VM) bool{
		"isThreadContentionMonitoringEnabled": func(machine *vm.VM) bool { return machine.TimeContention.Load() },
		"isThreadCpuTimeEnabled":              func(*vm.VM) bool { return !b.cpuTimeOff.Load() },
		"isThreadAllocatedMemoryEnabled":      func(*vm.VM) bool { return !b.allocationOff.Load() },
		"getVerboseClass":                     func(*vm.VM) bool { return b.daemon.Verbose(ClassLog) },
		"getVerboseGC":                        func(*vm.VM) bool { return b.daemon.Verbose(GCLog) },
	} {
		m.Add(name+"()Z", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Bool(get(t.VM)) })
	}
	m.Add("getProcessId()I", vm.Constant(vm.Int(os.Getpid())))
	m.Add("getAvailableProcessors()I", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Int(t.VM.Processors()) })
	m.Add("getVmArguments0()[Ljava/lang/String;", func(t *vm.Thread, _ vm.Args) vm.Value { return t.NewStrings(t.VM.Arguments).Value() })
	addLong(m, "getTotalCompileTime", func(*vm.Thread) int64 { return b.daemon.CompileTime().Milliseconds() })
	addLong(m, "getStartupTime", func(*vm.Thread) int64 { return b.start.UnixMilli() })
	addLong(m, "getUptime0", func(*vm.Thread) int64 { return time.Since(b.start).Milliseconds() })
	addLong(m, "getTotalApplicationNonStoppedTime", func(t *vm.Thread) int64 {
		return millis(int64(time.Since(b.start)) - t.VM.Stats().Safepoints.Nanos)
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

func statistics(m vm.Methods) {
	for method, of := range map[string]func(s vm.Stats) vm.Value{
		"getTotalClassCount()J":         func(s vm.Stats) vm.Value { return vm.Long(s.ClassesLoaded) },
		"getUnloadedClassCount()J":      func(s vm.Stats) vm.Value { return vm.Long(s.ClassesUnloaded) },
		"getLoadedClassSize()J":         func(s vm.Stats) vm.Value { return vm.Long(s.BytesLoaded) },
		"getUnloadedClassSize()J":       func(s vm.Stats) vm.Value { return vm.Long(s.BytesUnloaded) },
		"getClassLoadingTime()J":        func(s vm.Stats) vm.Value { return vm.Long(millis(s.ClassLoadNanos)) },
		"getClassVerificationTime()J":   func(s vm.Stats) vm.Value { return vm.Long(millis(s.ClassVerifyNanos)) },
		"getClassInitializationTime()J": func(s vm.Stats) vm.Value { return vm.Long(millis(s.ClassInitNanos)) },
		"getTotalThreadCount()J":        func(s vm.Stats) vm.Value { return vm.Long(s.ThreadsStarted) },
		"getLiveThreadCount()I":         func(s vm.Stats) vm.Value { return vm.Int(int(s.ThreadsLive)) },
		"getPeakThreadCount()I":         func(s vm.Stats) vm.Value { return vm.Int(int(s.ThreadsPeak)) },
		"getDaemonThreadCount()I":       func(s vm.Stats) vm.Value { return vm.Int(int(s.ThreadsDaemon)) },
		"getSafepointCount()J":          func(s vm.Stats) vm.Value { return vm.Long(s.Safepoints.Count) },
		"getTotalSafepointTime()J":      func(s vm.Stats) vm.Value { return vm.Long(millis(s.Safepoints.Nanos)) },
		"getSafepointSyncTime()J":       func(s vm.Stats) vm.Value { return vm.Long(millis(s.Safepoints.SyncNanos)) },
	} {
		m.Add(method, func(t *vm.Thread, _ vm.Args) vm.Value { return of(t.VM.Stats()) })
	}
}

// sumOverClasses adds a native that sums a figure over the loaded classes that have a class file.
func sumOverClasses(m vm.Methods, name string, of func(*class.Class) int) {
	addLong(m, name, func(t *vm.Thread) (sum int64) {
		t.VM.StopTheWorld(t, func() {
			for _, c := range t.VM.Classes() {
				if c.File != nil {
					sum += int64(of(c))
				}
			}
		})
		return sum
	})
}

// setVerbose returns a native whose switch is the argument of the given index.
func (b *Beans) setVerbose(log Log, argument int) vm.Native {
	return func(t *vm.Thread, a vm.Args) vm.Value {
		on := a.Bool(argument)
		t.Blocked(func() { b.daemon.SetVerbose(log, on) })
		return vm.Void
	}
}
