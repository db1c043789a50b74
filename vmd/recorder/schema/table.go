package schema

// The types.
const (
	// The first two numbers are the file format's own.
	Boolean ID = 2 + iota
	Char
	Float
	Double
	Byte
	Short
	Int
	Long
	String

	// Structures, which stand in the field that has them.
	StackFrame
	VirtualSpace
	MetaspaceSizes

	// Constants, which a field names by a key.
	Class
	ClassLoader
	Method
	Module
	Package
	StackTrace
	Thread
	ThreadGroup
	OldObject
	ChunkHeader
	Symbol
	FrameType
	ThreadState
	GCName
	GCCause
	GCWhen
	G1YCType
	ReferenceType
	CompilerType
	FlagValueOrigin

	// Events.
	ExecutionSample
	CPUTimeSample
	ObjectAllocationSample
	OldObjectSample
	JavaMonitorEnter
	JavaMonitorWait
	ThreadPark
	ThreadSleep
	ThreadStart
	ThreadEnd
	GarbageCollection
	YoungGarbageCollection
	OldGarbageCollection
	G1GarbageCollection
	GCPhasePause
	GCPhaseConcurrent
	GCHeapSummary
	MetaspaceSummary
	GCReferenceStatistics
	TenuringDistribution
	GCCPUTime
	ClassLoad
	ClassDefine
	ClassUnload
	Compilation
	CompilationFailure
	SafepointBegin
	SafepointEnd
	DataLoss

	// Events that the library asks for.
	JVMInformation
	InitialSystemProperty
	InitialEnvironmentVariable
	OSInformation
	PhysicalMemory
	CPULoad
	ThreadCPULoad
	JavaThreadStatistics
	ThreadAllocationStatistics
	ClassLoadingStatistics
	ThreadDump
	GCConfiguration
	GCHeapConfiguration
	GCHeapMemoryUsage
	BooleanFlag
	IntFlag
	UnsignedIntFlag
	LongFlag
	UnsignedLongFlag
	DoubleFlag
	StringFlag

	Count
)

// The categories.
const (
	application = "Java Application"
	statistics  = application + ", Statistics"
	vm          = "Java Virtual Machine"
	profiling   = vm + ", Profiling"
	collector   = vm + ", GC, Collector"
	phases      = vm + ", GC, Phases"
	heap        = vm + ", GC, Heap"
	details     = vm + ", GC, Detailed"
	settings    = vm + ", GC, Configuration"
	classes     = vm + ", Class Loading"
	compiler    = vm + ", Compiler"
	safepoint   = vm + ", Runtime, Safepoint"
	flag        = vm + ", Flag"
	system      = "Operating System"
	processor   = system + ", Processor"
)

var table = [Count]row{
	Boolean: {name: "boolean"},
	Char:    {name: "char"},
	Float:   {name: "float"},
	Double:  {name: "double"},
	Byte:    {name: "byte"},
	Short:   {name: "short"},
	Int:     {name: "int"},
	Long:    {name: "long"},
	String:  {name: "String"},

	StackFrame: {name: "StackFrame", fields: "method:Method lineNumber:int bytecodeIndex:int type:FrameType"},
	VirtualSpace: {
		name:   "VirtualSpace",
		fields: "start:address committedEnd:address committedSize:bytes reservedEnd:address reservedSize:bytes",
	},
	MetaspaceSizes: {name: "MetaspaceSizes", fields: "committed:bytes used:bytes reserved:bytes"},

	Class: {
		name:   "Class",
		fields: "classLoader:ClassLoader name:Symbol package:Package modifiers:int hidden:boolean",
	},
	ClassLoader: {name: "ClassLoader", fields: "type:Class name:Symbol"},
	Method: {
		name:   "Method",
		fields: "type:Class name:Symbol descriptor:Symbol modifiers:int hidden:boolean",
	},
	Module: {
		name:   "Module",
		fields: "name:Symbol version:Symbol location:Symbol classLoader:ClassLoader",
	},
	Package:    {name: "Package", fields: "name:Symbol module:Module exported:boolean"},
	StackTrace: {name: "StackTrace", fields: "truncated:boolean frames:StackFrame[]"},
	Thread: {
		name:   "Thread",
		fields: "osName:String osThreadId:long javaName:String javaThreadId:long group:ThreadGroup virtual:boolean",
	},
	ThreadGroup:     {name: "ThreadGroup", fields: "parent:ThreadGroup name:String"},
	OldObject:       {name: "OldObject", fields: "address:address type:Class"},
	ChunkHeader:     {name: "ChunkHeader", fields: "payload:byte[]"},
	Symbol:          {name: "Symbol", fields: "string:String"},
	FrameType:       {name: "FrameType", fields: "description:String"},
	ThreadState:     {name: "ThreadState", fields: "name:String"},
	GCName:          {name: "GCName", fields: "name:String"},
	GCCause:         {name: "GCCause", fields: "cause:String"},
	GCWhen:          {name: "GCWhen", fields: "when:String"},
	G1YCType:        {name: "G1YCType", fields: "type:String"},
	ReferenceType:   {name: "ReferenceType", fields: "type:String"},
	CompilerType:    {name: "CompilerType", fields: "compiler:String"},
	FlagValueOrigin: {name: "FlagValueOrigin", fields: "origin:String"},

	ExecutionSample: {
		"ExecutionSample", profiling, periodic,
		"sampledThread:Thread stackTrace:StackTrace state:ThreadState",
	},
	CPUTimeSample: {
		"CPUTimeSample", profiling, throttled,
		"stackTrace:StackTrace eventThread:Thread failed:boolean samplingPeriod:ticks biased:boolean",
	},
	ObjectAllocationSample: {
		"ObjectAllocationSample", application, hasThread | hasStack | throttled,
		"objectClass:Class weight:bytes",
	},
	OldObjectSample: {
		"OldObjectSample", profiling, hasThread | hasStack,
		"allocationTime:moment objectSize:bytes objectAge:ticks lastKnownHeapUsage:bytes object:OldObject " +
			"arrayElements:int",
	},
	JavaMonitorEnter: {
		"JavaMonitorEnter", application, wait,
		"monitorClass:Class previousOwner:Thread address:address",
	},
	JavaMonitorWait: {
		"JavaMonitorWait", application, wait,
		"monitorClass:Class notifier:Thread timeout:millis timedOut:boolean address:address",
	},
	ThreadPark: {
		"ThreadPark", application, wait,
		"parkedClass:Class timeout:nanos until:date address:address",
	},
	ThreadSleep: {"ThreadSleep", application, wait, "time:millis"},
	ThreadStart: {
		"ThreadStart", application, hasThread | hasStack,
		"thread:Thread parentThread:Thread",
	},
	ThreadEnd: {"ThreadEnd", application, hasThread, "thread:Thread"},
	GarbageCollection: {
		"GarbageCollection", collector, hasDuration,
		"gcId:uint name:GCName cause:GCCause sumOfPauses:ticks longestPause:ticks",
	},
	YoungGarbageCollection: {
		"YoungGarbageCollection", collector, hasDuration,
		"gcId:uint tenuringThreshold:uint",
	},
	OldGarbageCollection: {"OldGarbageCollection", collector, hasDuration, "gcId:uint"},
	G1GarbageCollection:  {"G1GarbageCollection", collector, hasDuration, "gcId:uint type:G1YCType"},
	GCPhasePause:         {"GCPhasePause", phases, hasDuration | hasThread, "gcId:uint name:String"},
	GCPhaseConcurrent:    {"GCPhaseConcurrent", phases, hasDuration | hasThread, "gcId:uint name:String"},
	GCHeapSummary: {
		"GCHeapSummary", heap, 0,
		"gcId:uint when:GCWhen heapSpace:VirtualSpace heapUsed:bytes",
	},
	MetaspaceSummary: {
		"MetaspaceSummary", heap, 0,
		"gcId:uint when:GCWhen metaspace:MetaspaceSizes dataSpace:MetaspaceSizes classSpace:MetaspaceSizes",
	},
	GCReferenceStatistics: {"GCReferenceStatistics", details, 0, "gcId:uint type:ReferenceType count:ulong"},
	TenuringDistribution:  {"TenuringDistribution", details, 0, "gcId:uint age:uint size:bytes"},
	GCCPUTime: {
		"GCCPUTime", details, 0,
		"gcId:uint userTime:nanos systemTime:nanos realTime:nanos",
	},
	ClassLoad: {
		"ClassLoad", classes, wait,
		"loadedClass:Class definingClassLoader:ClassLoader",
	},
	ClassDefine: {
		"ClassDefine", classes, hasThread | hasStack,
		"definedClass:Class definingClassLoader:ClassLoader",
	},
	ClassUnload: {
		"ClassUnload", classes, hasThread,
		"unloadedClass:Class definingClassLoader:ClassLoader",
	},
	Compilation: {
		"Compilation", compiler, hasDuration | hasThread,
		"compileId:uint compiler:CompilerType method:Method compileLevel:short " +
			"succeded:boolean isOsr:boolean codeSize:bytes", //nolint:misspell // HotSpot's spelling
	},
	CompilationFailure: {"CompilationFailure", compiler, hasThread, "failureMessage:String compileId:uint"},
	SafepointBegin: {
		"SafepointBegin", safepoint, hasDuration | hasThread,
		"safepointId:ulong totalThreadCount:int",
	},
	SafepointEnd: {"SafepointEnd", safepoint, hasDuration | hasThread, "safepointId:ulong"},
	DataLoss:     {"DataLoss", "Flight Recorder", 0, "amount:bytes total:bytes"},

	JVMInformation: {
		"JVMInformation", vm, periodic,
		"jvmName:String jvmVersion:String jvmArguments:String jvmFlags:String javaArguments:String " +
			"jvmStartTime:date pid:long",
	},
	InitialSystemProperty:      {"InitialSystemProperty", vm, periodic, "key:String value:String"},
	InitialEnvironmentVariable: {"InitialEnvironmentVariable", system, periodic, "key:String value:String"},
	OSInformation:              {"OSInformation", system, periodic, "osVersion:String"},
	PhysicalMemory:             {"PhysicalMemory", system + ", Memory", periodic, "totalSize:bytes usedSize:bytes"},
	CPULoad: {
		"CPULoad", processor, periodic,
		"jvmUser:share jvmSystem:share machineTotal:share",
	},
	ThreadCPULoad: {"ThreadCPULoad", processor, periodic | hasThread, "user:share system:share"},
	JavaThreadStatistics: {
		"JavaThreadStatistics", statistics, periodic,
		"activeCount:long daemonCount:long accumulatedCount:long peakCount:long",
	},
	ThreadAllocationStatistics: {
		"ThreadAllocationStatistics", statistics, periodic,
		"allocated:bytes thread:Thread",
	},
	ClassLoadingStatistics: {
		"ClassLoadingStatistics", statistics, periodic,
		"loadedClassCount:long unloadedClassCount:long",
	},
	ThreadDump: {"ThreadDump", vm + ", Runtime", periodic, "result:String"},
	GCConfiguration: {
		"GCConfiguration", settings, periodic,
		"youngCollector:GCName oldCollector:GCName parallelGCThreads:uint concurrentGCThreads:uint " +
			"usesDynamicGCThreads:boolean isExplicitGCConcurrent:boolean isExplicitGCDisabled:boolean " +
			"pauseTarget:millis gcTimeRatio:uint",
	},
	GCHeapConfiguration: {
		"GCHeapConfiguration", settings, periodic,
		"minSize:bytes maxSize:bytes initialSize:bytes usesCompressedOops:boolean compressedOopsMode:String " +
			"objectAlignment:bytes heapAddressBits:byte",
	},
	GCHeapMemoryUsage: {"GCHeapMemoryUsage", heap, periodic, "used:bytes committed:bytes max:bytes"},
	BooleanFlag:       {"BooleanFlag", flag, periodic, "name:String value:boolean origin:FlagValueOrigin"},
	IntFlag:           {"IntFlag", flag, periodic, "name:String value:int origin:FlagValueOrigin"},
	UnsignedIntFlag: {
		"UnsignedIntFlag", flag, periodic,
		"name:String value:uint origin:FlagValueOrigin",
	},
	LongFlag: {"LongFlag", flag, periodic, "name:String value:long origin:FlagValueOrigin"},
	UnsignedLongFlag: {
		"UnsignedLongFlag", flag, periodic,
		"name:String value:ulong origin:FlagValueOrigin",
	},
	DoubleFlag: {"DoubleFlag", flag, periodic, "name:String value:double origin:FlagValueOrigin"},
	StringFlag: {"StringFlag", flag, periodic, "name:String value:String origin:FlagValueOrigin"},
}
