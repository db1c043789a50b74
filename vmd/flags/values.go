// Package flags is the one table of -XX flags. It drives the launcher, -XX:+PrintFlagsFinal, gojinfo and
// docs/flags.md. To add a flag, give it a field in Values and a row in table.go, then run `make docs`.
package flags

import (
	"math"

	"govm/gc"
)

// Unlimited is the value of a size limit that is not set.
const Unlimited = math.MaxUint64

// Values holds every flag that has an effect, under its own name.
type Values struct {
	gc.Config
	Logging
	Compilation

	UseSerialGC, UseParNewGC, UseParallelGC, UseConcMarkSweepGC, UseG1GC, UseZGC bool
	AlwaysActAsServerClassMachine, NeverActAsServerClassMachine                  bool

	UseContainerSupport                                bool
	ActiveProcessorCount                               int
	AggressiveHeap                                     bool
	MaxRAM, ErgoHeapSizeLimit                          uintptr
	InitialRAMFraction, MinRAMFraction, MaxRAMFraction int

	ThreadStackSize                                      int // kilobytes
	MetaspaceSize, MaxMetaspaceSize, MaxDirectMemorySize uintptr
	DisableExplicitGC                                    bool

	BytecodeVerificationLocal, BytecodeVerificationRemote bool
	CheckJNICalls                                         bool
	ShowCodeDetailsInExceptionMessages, UseStandIns       bool
	StackTraceInThrowable, ShowHiddenFrames, MaxFDLimit   bool
	FlightRecorder                                        bool
	MaxJavaStackTraceDepth                                int
	AutoBoxCacheMax                                       int

	UseSharedSpaces, RequireSharedSpaces, DumpSharedSpaces         bool
	FillSharedSpaces, PrintSharedSpaces, PrintSharedArchiveAndExit bool
	StartupProfileFile                                             string

	HeapDumpOnOutOfMemoryError, ExitOnOutOfMemoryError bool
	HeapDumpPath, OnOutOfMemoryError                   string
	HeapDumpGzipLevel                                  int
	PrintConcurrentLocks, PrintClassHistogram          bool
	PrintExtendedThreadInfo                            bool

	ErrorFileToStdout, ErrorFileToStderr           bool
	SuppressFatalErrorMessage                      bool
	ErrorFile, OnError                             string
	CrashOnOutOfMemoryError, CreateCoredumpOnCrash bool
	ReduceSignalUsage                              bool

	UsePerfData, PerfDisableSharedMem, DisableAttachMechanism bool
	EnableDynamicAgentLoading                                 bool
	PerfDataSamplingInterval                                  int // milliseconds

	PrintFlagsFinal, PrintCommandLineFlags, IgnoreUnrecognizedVMOptions bool
	PrintFlagsInitial, PrintVMOptions, PrintWarnings                    bool
	DisplayVMOutput, DisplayVMOutputToStderr, DisplayVMOutputToStdout   bool
}

// Logging holds the flags of the GC log in JDK 8's format.
type Logging struct {
	PrintGC, PrintGCDetails, PrintGCTimeStamps, PrintGCDateStamps bool
	PrintTenuringDistribution, PrintHeapAtGC                      bool
	GCLogFile                                                     string
	UseGCLogFileRotation                                          bool
	NumberOfGCLogFiles                                            int
	GCLogFileSize                                                 uintptr
}

// Compilation holds the compiler's flags.
type Compilation struct {
	UseCompiler, UseInterpreter, BackgroundCompilation bool
	TieredCompilation                                  bool
	CompileThreshold, TieredStopAtLevel                int
	ReservedCodeCacheSize                              uintptr
	Inline, DoEscapeAnalysis, UseCodeCacheFlushing     bool
	UseAVX, MaxVectorSize                              int
	UseSuperWord                                       bool
	CompileCommand                                     string
	PrintCompilation, WritePerfMap, VerifyCompiler     bool
}

// OptimizingLevel is the TieredStopAtLevel from which all optimisations are on.
const OptimizingLevel = 4

// Compiles reports whether any method is compiled.
func (c *Compilation) Compiles() bool { return c.UseCompiler && c.TieredStopAtLevel > 0 }

// Mode returns the value of java.vm.info.
func (c *Compilation) Mode() string {
	switch {
	case !c.Compiles():
		return "interpreted mode"
	case !c.UseInterpreter:
		return "compiled mode"
	}
	return "mixed mode"
}

const defaultStackKB = 1024

func defaults() Values {
	return Values{
		Config:  gc.DefaultConfig(),
		Logging: Logging{NumberOfGCLogFiles: 5, GCLogFileSize: 20 << 20},
		Compilation: Compilation{
			UseCompiler: true, UseInterpreter: true, BackgroundCompilation: true, CompileThreshold: 10000,
			TieredCompilation: true,
			TieredStopAtLevel: OptimizingLevel, ReservedCodeCacheSize: 240 << 20, Inline: true, DoEscapeAnalysis: true,
			UseAVX: 3, MaxVectorSize: 64, UseSuperWord: true,
			UseCodeCacheFlushing: true,
		},
		UseContainerSupport: true, ActiveProcessorCount: gc.Auto,
		InitialRAMFraction: 64, MinRAMFraction: 2, MaxRAMFraction: 4,
		ThreadStackSize: defaultStackKB, MetaspaceSize: 21 << 20, MaxMetaspaceSize: Unlimited,
		BytecodeVerificationRemote: true, ShowCodeDetailsInExceptionMessages: true,
		MaxJavaStackTraceDepth: 1024, AutoBoxCacheMax: 128, UseStandIns: true, UseSharedSpaces: true,
		FlightRecorder:        true,
		StackTraceInThrowable: true, MaxFDLimit: true, PrintWarnings: true, DisplayVMOutput: true,
		UsePerfData: true, PerfDataSamplingInterval: 50, EnableDynamicAgentLoading: true,
	}
}
