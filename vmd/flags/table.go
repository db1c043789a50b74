package flags

// row describes one flag.
type row struct {
	name  string
	field field
	help  string
	// canChange marks a flag that tools may set while the program runs.
	canChange bool
	// aliasOf names the flag that an obsolete one sets.
	aliasOf string
	// fixed marks a flag whose value govmd cannot change. Another value is ignored with a warning,
	// which help completes.
	fixed bool
	// isFeature marks a fixed flag that asks for more than tuning, and so gets a warning of its own.
	isFeature bool
}

type section struct {
	title, intro string
	flags        []row
}

func boolean(name string, p *bool, help string) row {
	return row{name: name, field: (*boolField)(p), help: help}
}

func count(name string, p *int, help string) row {
	return row{name: name, field: (*countField)(p), help: help}
}

func signed(name string, p *int, help string) row {
	return row{name: name, field: (*signedField)(p), help: help}
}

func size(name string, p *uintptr, help string) row {
	return row{name: name, field: (*sizeField)(p), help: help}
}

func decimal(name string, p *float64, help string) row {
	return row{name: name, field: (*decimalField)(p), help: help}
}

func signedDecimal(name string, p *float64, help string) row {
	return row{name: name, field: (*signedDecimalField)(p), help: help}
}

func text(name string, p *string, help string) row {
	return row{name: name, field: (*textField)(p), help: help}
}

func lines(name string, p *string, help string) row {
	return row{name: name, field: (*linesField)(p), help: help}
}

func (f row) feature() row {
	f.isFeature = true
	return f
}

func (f row) manageable() row {
	f.canChange = true
	return f
}

func alias(name, of string, p *uintptr) row {
	return row{name: name, field: (*sizeField)(p), aliasOf: of, help: "Obsolete; sets " + of + " and says so."}
}

// table binds the rows to v. It is built only when a flag is named or listed, so a plain start never pays for it.
func (v *Values) table() []section {
	return []section{
		{"Collector", "Choose at most one. UseParNewGC may stand beside UseConcMarkSweepGC.", []row{
			boolean("UseSerialGC", &v.UseSerialGC, "One thread copies the young generation and compacts the old."),
			boolean("UseParNewGC", &v.UseParNewGC, "Several threads copy the young generation."),
			boolean("UseParallelGC", &v.UseParallelGC, "Parallel copying and compaction, sized for throughput."),
			boolean("UseConcMarkSweepGC", &v.UseConcMarkSweepGC,
				"ParNew, with the old generation marked and swept concurrently."),
			boolean("UseG1GC", &v.UseG1GC, "Regions, collected to a pause goal."),
			boolean("UseZGC", &v.UseZGC, "Concurrent marking and relocation."),
			boolean("AlwaysActAsServerClassMachine", &v.AlwaysActAsServerClassMachine,
				"By default G1, also on a small machine."),
			boolean("NeverActAsServerClassMachine", &v.NeverActAsServerClassMachine,
				"By default Serial, also on a large machine."),
		}},
		{"Heap sizes", "Memory and processors are the machine's, or the cgroup's limits where those are lower.", []row{
			size("MaxHeapSize", &v.MaxHeapSize, "Largest heap (`-Xmx`). By default, MaxRAMPercentage of memory."),
			size("InitialHeapSize", &v.InitialHeapSize,
				"First heap (`-Xms`). By default, InitialRAMPercentage of memory."),
			size("MinHeapSize", &v.MinHeapSize, "Size below which the heap does not shrink (`-Xms`)."),
			size("NewSize", &v.NewSize, "First size of the young generation (`-Xmn`). By default, from NewRatio."),
			size("MaxNewSize", &v.MaxNewSize, "Largest young generation (`-Xmn`). By default, from NewRatio."),
			count("NewRatio", &v.NewRatio, "Old generation over young. By default 2."),
			count("SurvivorRatio", &v.SurvivorRatio, "Eden over one survivor space. By default 8."),
			decimal("MaxRAMPercentage", &v.MaxRAMPercentage, "Default largest heap, in percent of memory."),
			decimal("MinRAMPercentage", &v.MinRAMPercentage, "The same on a machine with very little memory."),
			decimal("InitialRAMPercentage", &v.InitialRAMPercentage, "Default first heap, in percent of memory."),
			count("MaxRAMFraction", &v.MaxRAMFraction, "MaxRAMPercentage as a divisor."),
			count("MinRAMFraction", &v.MinRAMFraction, "MinRAMPercentage as a divisor."),
			count("InitialRAMFraction", &v.InitialRAMFraction, "InitialRAMPercentage as a divisor."),
			size("MaxRAM", &v.MaxRAM, "Memory that the percentages refer to. By default, what is there."),
			size("ErgoHeapSizeLimit", &v.ErgoHeapSizeLimit, "Most that the default largest heap may be."),
			boolean("AggressiveHeap", &v.AggressiveHeap, "By default, Parallel with a fixed heap of half the memory."),
			signed("ActiveProcessorCount", &v.ActiveProcessorCount,
				"Processors that the VM plans for and reports. By default, what is there."),
			boolean("UseContainerSupport", &v.UseContainerSupport, "Follow cgroup v1 and v2 limits."),
			count("MinHeapFreeRatio", &v.MinHeapFreeRatio,
				"Grow if a full collection leaves less free, in percent. By default 40 (Parallel: 0).").manageable(),
			count("MaxHeapFreeRatio", &v.MaxHeapFreeRatio,
				"Shrink if it leaves more free. By default 70 (Parallel: 100).").manageable(),
			size("MinHeapDeltaBytes", &v.MinHeapDeltaBytes, "Smallest step of growth."),
			boolean("ShrinkHeapInSteps", &v.ShrinkHeapInSteps,
				"Shrink over several full collections instead of at once."),
			count("IdleCollectionDelay", &v.IdleCollectionDelay,
				"Quiet milliseconds after which G1 and Z look for memory to give back; 0 is never."),
			boolean("AlwaysPreTouch", &v.AlwaysPreTouch, "Touch each page of the heap when it is committed."),
			boolean("UseTransparentHugePages", &v.UseTransparentHugePages,
				"Ask the kernel for huge pages under the heap."),
		}},
		{"Other memory", "", []row{
			count("ThreadStackSize", &v.ThreadStackSize,
				"Each thread's stack in KB, from 136 KB to 1 GB (`-Xss`, which takes bytes)."),
			size("MetaspaceSize", &v.MetaspaceSize,
				"Class metadata at which the first collection looks for classes to unload."),
			size("MaxMetaspaceSize", &v.MaxMetaspaceSize, "Limit of class metadata."),
			alias("PermSize", "MetaspaceSize", &v.MetaspaceSize),
			alias("MaxPermSize", "MaxMetaspaceSize", &v.MaxMetaspaceSize),
			size("MaxDirectMemorySize", &v.MaxDirectMemorySize,
				"Limit of direct buffers. By default, the largest heap."),
			boolean("ClassUnloading", &v.ClassUnloading,
				"Unload the classes of dead loaders (`-Xnoclassgc` turns it off)."),
		}},
		{"Allocation and collection", "A flag that the chosen collector does not use is accepted and has no effect.",
			[]row{
				boolean("UseTLAB", &v.UseTLAB, "Give each thread its own allocation buffer."),
				size("PretenureSizeThreshold", &v.PretenureSizeThreshold,
					"Larger objects start old (Serial, ParNew, CMS). By default, none do."),
				count("MaxTenuringThreshold", &v.MaxTenuringThreshold,
					"Highest age before promotion. By default 15 (CMS: 6)."),
				count("InitialTenuringThreshold", &v.InitialTenuringThreshold,
					"Parallel's first threshold. By default 7."),
				count("TargetSurvivorRatio", &v.TargetSurvivorRatio,
					"Percent of a survivor space above which the threshold falls."),
				boolean("HandlePromotionFailure", &v.HandlePromotionFailure,
					"As in JDK 6: when off, a young collection runs only if old has space for all of young."),
				boolean("DisableExplicitGC", &v.DisableExplicitGC, "System.gc() does nothing."),
				boolean("ExplicitGCInvokesConcurrent", &v.ExplicitGCInvokesConcurrent,
					"System.gc() runs a concurrent cycle (CMS, G1)."),
				count("SoftRefLRUPolicyMSPerMB", &v.SoftRefLRUPolicyMSPerMB,
					"Idle milliseconds that a soft referent is kept for each free MB."),
				count("ParallelGCThreads", &v.ParallelGCThreads,
					"Workers in pauses. By default, the processors up to 8, and 5/8 of the rest."),
				count("ConcGCThreads", &v.ConcGCThreads, "Concurrent workers. By default, a quarter of those."),
				count("MaxGCPauseMillis", &v.MaxGCPauseMillis,
					"Pause goal of Parallel and G1. By default none (G1: 200)."),
				count("GCTimeRatio", &v.GCTimeRatio,
					"Goal: collection takes 1/(1+n) of the time. By default 99 (G1: 12; 19 if neither a "+
						"collector nor a first size is given)."),
			}},
		{"Parallel", "", []row{
			boolean("UseParallelOldGC", &v.UseParallelOldGC,
				"Compact with several threads. Turning it on also chooses Parallel."),
			boolean("UseAdaptiveSizePolicy", &v.UseAdaptiveSizePolicy,
				"Resize the spaces and the threshold toward the goals."),
			count("InitialSurvivorRatio", &v.InitialSurvivorRatio,
				"Young generation over one survivor space, at first."),
			count("MinSurvivorRatio", &v.MinSurvivorRatio, "The least that this ratio becomes."),
			boolean("ScavengeBeforeFullGC", &v.ScavengeBeforeFullGC,
				"Collect the young generation before System.gc()."),
			boolean("UseGCOverheadLimit", &v.UseGCOverheadLimit,
				"Throw OutOfMemoryError when collecting is all that gets done."),
			count("GCTimeLimit", &v.GCTimeLimit, "That limit's percent of time in collections."),
			count("GCHeapFreeLimit", &v.GCHeapFreeLimit, "That limit's percent of heap left free."),
		}},
		{"CMS", "", []row{
			signed("CMSInitiatingOccupancyFraction", &v.CMSInitiatingOccupancyFraction,
				"Percent of old that starts a cycle. By default 92."),
			boolean("UseCMSInitiatingOccupancyOnly", &v.UseCMSInitiatingOccupancyOnly,
				"Start cycles by that alone, never by estimates."),
			boolean("UseCMSCompactAtFullCollection", &v.UseCMSCompactAtFullCollection, "Full collections compact."),
			count("CMSFullGCsBeforeCompaction", &v.CMSFullGCsBeforeCompaction,
				"Full collections that only sweep, between those that compact."),
			boolean("CMSIncrementalMode", &v.CMSIncrementalMode, "Run the concurrent phases in slices."),
			count("CMSIncrementalDutyCycle", &v.CMSIncrementalDutyCycle, "Percent of the time that those slices take."),
			boolean("CMSIncrementalPacing", &v.CMSIncrementalPacing, "Raise that share as the old generation fills."),
			boolean("CMSScavengeBeforeRemark", &v.CMSScavengeBeforeRemark,
				"Collect the young generation before the remark."),
			boolean("CMSClassUnloadingEnabled", &v.CMSClassUnloadingEnabled, "Cycles unload classes."),
			count("CMSMaxAbortablePrecleanTime", &v.CMSMaxAbortablePrecleanTime,
				"Longest abortable preclean, in milliseconds."),
			count("CMSWaitDuration", &v.CMSWaitDuration, "Milliseconds between checks for the need of a cycle."),
		}},
		{"G1", "", []row{
			size("G1HeapRegionSize", &v.G1HeapRegionSize,
				"A power of two from 1m to 32m. By default, 1/2048 of the heap."),
			count("InitiatingHeapOccupancyPercent", &v.InitiatingHeapOccupancyPercent,
				"Percent of the heap that starts marking. By default 45."),
			boolean("G1UseAdaptiveIHOP", &v.G1UseAdaptiveIHOP,
				"Unless that percent is given, marking also waits for old regions to grow."),
			count("G1RSetUpdatingPauseTimePercent", &v.G1RSetUpdatingPauseTimePercent,
				"Percent of the pause goal that dirty cards may take before they are refined concurrently."),
			count("G1NewSizePercent", &v.G1NewSizePercent, "Smallest young generation, in percent of the heap."),
			count("G1MaxNewSizePercent", &v.G1MaxNewSizePercent, "Largest young generation, in percent of the heap."),
			count("G1ReservePercent", &v.G1ReservePercent, "Percent of the heap kept free for evacuation."),
			count("G1HeapWastePercent", &v.G1HeapWastePercent,
				"Mixed pauses end when less than this percent can be reclaimed."),
			count("G1MixedGCLiveThresholdPercent", &v.G1MixedGCLiveThresholdPercent,
				"Old regions more live than this are not evacuated."),
			count("G1MixedGCCountTarget", &v.G1MixedGCCountTarget,
				"Mixed pauses over which a cycle's old regions are spread; 0 keeps pace with promotion."),
			count("G1PeriodicGCInterval", &v.G1PeriodicGCInterval,
				"Idle milliseconds after which a cycle starts; 0 is never.").manageable(),
		}},
		{"Z", "", []row{
			size("SoftMaxHeapSize", &v.SoftMaxHeapSize,
				"Size that the heap tries to stay under. By default, the largest heap.").manageable(),
			boolean("ZGenerational", &v.ZGenerational,
				"Show the two generations in beans, counters and the log. On from JDK 23."),
			decimal("ZCollectionInterval", &v.ZCollectionInterval, "Most seconds between major cycles; 0 is no limit."),
			signedDecimal("ZCollectionIntervalMajor", &v.ZCollectionIntervalMajor, "If above 0, replaces that."),
			signedDecimal("ZCollectionIntervalMinor", &v.ZCollectionIntervalMinor,
				"If above 0, the same for minor cycles."),
			boolean("ZCollectionIntervalOnly", &v.ZCollectionIntervalOnly,
				"Start cycles only by those intervals, on request, or when a thread stalls."),
			decimal("ZAllocationSpikeTolerance", &v.ZAllocationSpikeTolerance,
				"Factor by which allocation may outrun its average."),
			decimal("ZFragmentationLimit", &v.ZFragmentationLimit,
				"Percent of garbage from which an old page is relocated."),
			decimal("ZYoungCompactionLimit", &v.ZYoungCompactionLimit, "The same for a young page."),
			signed("ZTenuringThreshold", &v.ZTenuringThreshold,
				"Minor cycles that an object survives young; -1 adapts, up to MaxTenuringThreshold."),
			boolean("ZProactive", &v.ZProactive, "Collect early when that costs little."),
			boolean("ZUncommit", &v.ZUncommit, "Give unused memory back to the system."),
			count("ZUncommitDelay", &v.ZUncommitDelay,
				"Seconds that it must lie unused first. Unless this is given, a major cycle may return it sooner."),
		}},
		{"GC log in JDK 8's format",
			"Z has only the unified format: for it, PrintGC means `-Xlog:gc` and PrintGCDetails `-Xlog:gc*`.",
			[]row{
				boolean("PrintGC", &v.PrintGC, "One line for each collection (`-verbose:gc`)."),
				boolean("PrintGCDetails", &v.PrintGCDetails, "Add generations and times, and a heap summary at exit."),
				boolean("PrintGCTimeStamps", &v.PrintGCTimeStamps, "Start each line with the seconds since start-up."),
				boolean("PrintGCDateStamps", &v.PrintGCDateStamps, "Start each line with the date and time."),
				boolean("PrintTenuringDistribution", &v.PrintTenuringDistribution,
					"Add the survivors' ages to each young collection."),
				boolean("PrintHeapAtGC", &v.PrintHeapAtGC, "Print a heap summary before and after each collection."),
				text("GCLogFile", &v.GCLogFile,
					"Write the log here; `%p` is the pid and `%t` the time. `-Xloggc:FILE` sets it, "+
						"PrintGC and PrintGCTimeStamps."),
				boolean("UseGCLogFileRotation", &v.UseGCLogFileRotation,
					"Move a full log file to FILE.0, FILE.1 and so on."),
				count("NumberOfGCLogFiles", &v.NumberOfGCLogFiles, "Old files that rotation keeps."),
				size("GCLogFileSize", &v.GCLogFileSize, "Size at which a log file is full."),
			}},
		{"Execution", "", []row{
			boolean("BytecodeVerificationRemote", &v.BytecodeVerificationRemote,
				"Verify classes that the boot loader did not load (`-Xverify`)."),
			boolean("BytecodeVerificationLocal", &v.BytecodeVerificationLocal,
				"Verify the boot loader's classes (`-Xverify:all`)."),
			boolean("CheckJNICalls", &v.CheckJNICalls, "Name a misuse of JNI by C code (`-Xcheck:jni`)."),
			boolean("ShowCodeDetailsInExceptionMessages", &v.ShowCodeDetailsInExceptionMessages,
				"A NullPointerException says what was null."),
			signed("MaxJavaStackTraceDepth", &v.MaxJavaStackTraceDepth,
				"Most frames in an exception's trace; 0 or less is all."),
			boolean("FlightRecorder", &v.FlightRecorder, "Allow flight recordings."),
			boolean("StackTraceInThrowable", &v.StackTraceInThrowable, "Record a stack trace in each exception."),
			boolean("ShowHiddenFrames", &v.ShowHiddenFrames,
				"Traces include the frames of lambdas and method handles."),
			boolean("MaxFDLimit", &v.MaxFDLimit, "Raise the soft limit on open files to the hard one."),
			boolean("UseStandIns", &v.UseStandIns,
				"Use Go intrinsics for the library's hot loops: strings, arrays, digests, AES and BigInteger."),
			count("AutoBoxCacheMax", &v.AutoBoxCacheMax, "Largest value that Integer.valueOf caches."),
		}},
		{"Start-up", "See [start-up](startup.md).", []row{
			boolean("UseSharedSpaces", &v.UseSharedSpaces,
				"Use the cache of snapshots and code, and add to it; `-Xshare:off` turns it off."),
			boolean("RequireSharedSpaces", &v.RequireSharedSpaces,
				"Make a missing snapshot first, and fail if that cannot be done (`-Xshare:on`)."),
			boolean("DumpSharedSpaces", &v.DumpSharedSpaces, "Only make the snapshot (`-Xshare:dump`)."),
			boolean("FillSharedSpaces", &v.FillSharedSpaces,
				"Run the program, and save all that later runs can use (`-Xshare:fill`)."),
			boolean("PrintSharedArchiveAndExit", &v.PrintSharedArchiveAndExit, "List the cache (`-Xshare:list`)."),
			boolean("PrintSharedSpaces", &v.PrintSharedSpaces, "Say why the snapshot or saved code is not used."),
			text("StartupProfileFile", &v.StartupProfileFile,
				"Start without the snapshot, and at exit add the library's methods that ran to this file."),
		}},
		{"Compiler", "See [the compiler](compiler.md).", []row{
			boolean("UseCompiler", &v.UseCompiler, "Compile hot methods; `-Xint` turns it off."),
			boolean("UseInterpreter", &v.UseInterpreter,
				"Off, as with `-Xcomp`, each method is compiled at its first call."),
			boolean("BackgroundCompilation", &v.BackgroundCompilation,
				"Off, as with `-Xbatch`, a thread waits for the code that it asks for."),
			count("CompileThreshold", &v.CompileThreshold, "Calls and loop rounds that make a method hot."),
			count("TieredStopAtLevel", &v.TieredStopAtLevel,
				"0 only interprets; 1 to 3 compile quickly, and never thoroughly."),
			boolean("TieredCompilation", &v.TieredCompilation,
				"Compile quickly first, and thoroughly what stays hot. Off, all code is compiled thoroughly."),
			size("ReservedCodeCacheSize", &v.ReservedCodeCacheSize, "Space for machine code."),
			boolean("UseCodeCacheFlushing", &v.UseCodeCacheFlushing, "Evict cold code when that space runs short."),
			boolean("Inline", &v.Inline, "Inline calls."),
			boolean("DoEscapeAnalysis", &v.DoEscapeAnalysis,
				"Remove the allocations and locks of objects that stay within compiled code."),
			count("UseAVX", &v.UseAVX, "On x86-64, 3 lets compiled code use AVX-512, 2 AVX2, and less only SSE4.2."),
			count("MaxVectorSize", &v.MaxVectorSize, "Bytes in the largest vectors of loops and of the Vector API."),
			boolean("UseSuperWord", &v.UseSuperWord, "Vectorise loops."),
			lines("CompileCommand", &v.CompileCommand,
				"`exclude`, `dontinline` or `print`, a comma, and `CLASS::METHOD` with `*` for any text. "+
					"May be repeated."),
			boolean("PrintCompilation", &v.PrintCompilation, "Print a line when code is made or given up."),
			boolean("WritePerfMap", &v.WritePerfMap, "Name compiled code for Linux's perf, in /tmp/perf-PID.map."),
			boolean("VerifyCompiler", &v.VerifyCompiler,
				"Check the graph after each pass, and stop at the compiler's first fault."),
		}},
		{"Diagnostics", "The OutOfMemoryError flags act on the first one that the VM raises.", []row{
			boolean("HeapDumpOnOutOfMemoryError", &v.HeapDumpOnOutOfMemoryError, "Write a heap dump.").manageable(),
			text("HeapDumpPath", &v.HeapDumpPath,
				"Its file or folder; %p stands for the pid. By default, java_pid%p.hprof.").manageable(),
			count("HeapDumpGzipLevel", &v.HeapDumpGzipLevel, "Its compression, from 0 (none) to 9.").manageable(),
			lines("OnOutOfMemoryError", &v.OnOutOfMemoryError,
				"Shell commands to run, separated by `;`, with `%p` for the pid."),
			boolean("ExitOnOutOfMemoryError", &v.ExitOnOutOfMemoryError,
				"Exit with status 3, running no shutdown hooks."),
			boolean("CrashOnOutOfMemoryError", &v.CrashOnOutOfMemoryError,
				"Write a crash report, and exit with status 70."),
			text("ErrorFile", &v.ErrorFile,
				"The crash report's file; %p stands for the pid. By default, hs_err_pid%p.log."),
			boolean("ErrorFileToStdout", &v.ErrorFileToStdout, "Write that report to standard output instead."),
			boolean("ErrorFileToStderr", &v.ErrorFileToStderr, "Write it to standard error instead."),
			boolean("SuppressFatalErrorMessage", &v.SuppressFatalErrorMessage, "Write it nowhere."),
			lines("OnError", &v.OnError,
				"Like OnOutOfMemoryError, for a crash. They run before Go's stacks are added to the report."),
			boolean("CreateCoredumpOnCrash", &v.CreateCoredumpOnCrash,
				"After the report, die of a signal that dumps core."),
			boolean("ReduceSignalUsage", &v.ReduceSignalUsage,
				"-Xrs: SIGHUP, SIGINT, SIGTERM and SIGQUIT just end the process, with no shutdown "+
					"hooks and no thread dump."),
			boolean("PrintConcurrentLocks", &v.PrintConcurrentLocks,
				"SIGQUIT's thread dump lists owned synchronizers.").manageable(),
			boolean("PrintExtendedThreadInfo", &v.PrintExtendedThreadInfo,
				"It says what each thread has allocated and defined."),
			boolean("PrintClassHistogram", &v.PrintClassHistogram,
				"SIGQUIT also prints a class histogram.").manageable(),
			boolean("UsePerfData", &v.UsePerfData,
				"Publish the counters that gojps and gojstat read. Off is the same as PerfDisableSharedMem."),
			boolean("PerfDisableSharedMem", &v.PerfDisableSharedMem,
				"Keep them in memory instead of an hsperfdata file."),
			count("PerfDataSamplingInterval", &v.PerfDataSamplingInterval,
				"Milliseconds between samples of Eden's use and of the clock."),
			boolean("DisableAttachMechanism", &v.DisableAttachMechanism, "Let no tool attach."),
			boolean("EnableDynamicAgentLoading", &v.EnableDynamicAgentLoading,
				"Let tools load agents into the running VM."),
			boolean("PrintFlagsFinal", &v.PrintFlagsFinal, "List every flag at start-up, with its value and origin."),
			boolean("PrintCommandLineFlags", &v.PrintCommandLineFlags,
				"List the flags that were given or derived, on one line."),
			boolean("PrintFlagsInitial", &v.PrintFlagsInitial, "List every flag with its default, and exit."),
			boolean("PrintVMOptions", &v.PrintVMOptions, "List the `-XX` options that were given."),
			boolean("PrintWarnings", &v.PrintWarnings, "Print govmd's warnings, on standard error."),
			boolean("DisplayVMOutput", &v.DisplayVMOutput,
				"Print the VM's own output, such as SIGQUIT's dump and these lists, on standard output."),
			boolean("DisplayVMOutputToStderr", &v.DisplayVMOutputToStderr,
				"That output goes to standard error. Logs stay."),
			boolean("DisplayVMOutputToStdout", &v.DisplayVMOutputToStdout, "Warnings go to standard output too."),
			boolean("IgnoreUnrecognizedVMOptions", &v.IgnoreUnrecognizedVMOptions,
				"Skip unknown options, and warn of refused flags, instead of refusing to start."),
			count("GCStressInterval", &v.StressInterval,
				"Stress mode: collect at least every so many allocations, young and full mixed, and "+
					"poison freed memory; 0 is off."),
			boolean("VerifyHeap", &v.Verify,
				"Check the whole heap before and after each collection, and stop at the first fault."),
			boolean("VerifyBeforeGC", &v.Verify, "The same as VerifyHeap."),
			boolean("VerifyAfterGC", &v.Verify, "The same as VerifyHeap."),
		}},
		{"Accepted", "govmd does what these ask, whatever their value.", []row{
			boolean("UnlockDiagnosticVMOptions", new(false), "No flag is locked."),
			boolean("UnlockExperimentalVMOptions", new(false), "No flag is locked."),
			boolean("StartAttachListener", new(false), "The attach service listens from the start."),
		}},
		{"Ignored", "Programs and tools can read these. The default is what govmd does; another value gets a warning.",
			ignoredFlags()},
	}
}

func ignoredFlags() []row {
	const (
		oneCompiler = "govmd's compiler has no such setting"
		noSnapshot  = "govmd keeps its own start-up snapshot"
		noSuchLog   = "govmd has no such log"
		noTuning    = "govmd's collectors have no such setting"
		noFeature   = "govmd has no such feature"
		layout      = "govmd's object layout is fixed"
	)
	off := func(name, reason string) row { return boolean(name, new(false), reason) }
	on := func(name, reason string) row { return boolean(name, new(true), reason) }
	number := func(name, reason string) row { return size(name, new(uintptr), reason) }
	whole := func(name, reason string) row { return signed(name, new(0), reason) }
	words := func(name, reason string) row { return text(name, new(""), reason) }
	flags := []row{
		off("OptimizeStringConcat", oneCompiler),
		off("OmitStackTraceInFastThrow", oneCompiler),
		off("SegmentedCodeCache", oneCompiler), off("PreserveFramePointer", oneCompiler),
		off("DebugNonSafepoints", oneCompiler), number("CICompilerCount", oneCompiler),
		number("InitialCodeCacheSize", oneCompiler),
		number("MaxInlineLevel", oneCompiler), number("MaxInlineSize", oneCompiler),
		words("CompileCommandFile", oneCompiler),
		number("FreqInlineSize", oneCompiler), number("InlineSmallCode", oneCompiler),
		number("MaxTrivialSize", oneCompiler),
		whole("PerMethodRecompilationCutoff", oneCompiler), whole("PerBytecodeRecompilationCutoff", oneCompiler),
		on("UseCountedLoopSafepoints", oneCompiler),

		words("SharedArchiveFile", noSnapshot),
		words("ArchiveClassesAtExit", noSnapshot), off("AutoCreateSharedArchive", noSnapshot),

		on("UseCompressedOops", layout), on("UseCompressedClassPointers", layout), on("CompactStrings", layout),
		count("ObjectAlignmentInBytes", new(8), layout), size("CompressedClassSpaceSize", new(uintptr(1<<30)), layout),

		on("RestrictContended", layout), off("UseCompactObjectHeaders", layout),
		off("UseStringDeduplication", noTuning), off("ParallelRefProcEnabled", noTuning), off("UseNUMA", noTuning),
		off("UseLargePages", noTuning), off("CMSParallelRemarkEnabled", noTuning),
		off("CMSParallelInitialMarkEnabled", noTuning),
		off("UseDynamicNumberOfGCThreads", noTuning), off("UseCondCardMark", noTuning),
		off("ResizeTLAB", noTuning), off("ResizePLAB", noTuning), number("TLABSize", noTuning),
		number("OldSize", noTuning),
		number("LargePageSizeInBytes", noTuning),
		number("G1ConcRefinementThreads", noTuning), number("GCPauseIntervalMillis", noTuning),
		number("AdaptiveSizePolicyWeight", noTuning), number("MinMetaspaceFreeRatio", noTuning),
		number("MaxMetaspaceFreeRatio", noTuning), number("StringTableSize", noTuning),
		off("CMSEdenChunksRecordAlways", noTuning),
		off("G1UsePreventiveGC", noTuning),
		number("GCLockerRetryAllocationCount", noTuning), number("GuaranteedSafepointInterval", noFeature),

		on("PrintGCCause", "the log always gives the cause"), off("PrintGCApplicationStoppedTime", noSuchLog),
		off("PrintGCApplicationConcurrentTime", noSuchLog), off("PrintReferenceGC", noSuchLog),
		off("PrintAdaptiveSizePolicy", noSuchLog), off("PrintPromotionFailure", noSuchLog), off("PrintTLAB", noSuchLog),

		off("UseBiasedLocking", noFeature), off("UseThreadPriorities", noFeature),
		text("NativeMemoryTracking", new("off"), "VM.native_memory needs no flag").feature(),
	}
	for i := range flags {
		flags[i].fixed = true
	}
	return flags
}
