package gc

// Cause is why a collection runs, in HotSpot's words.
type Cause string

// The causes that the runtime gives to Collect.
const (
	SystemGC          Cause = "System.gc()"
	MetadataThreshold Cause = "Metadata GC Threshold"
	// CodeCacheThreshold is for compiled code that only dead objects may still hold.
	CodeCacheThreshold Cause = "CodeCache GC Threshold"
	// MetadataLastDitch clears all soft references, and returns only once dead classes are freed.
	MetadataLastDitch Cause = "Metadata GC Clear Soft References"
	HeapInspection    Cause = "Heap Inspection Initiated GC"
	HeapDump          Cause = "Heap Dump Initiated GC"
	DiagnosticCommand Cause = "Diagnostic Command"
	ForcedByAgent     Cause = "JvmtiEnv ForceGarbageCollection"
)

// The causes that collectors find themselves.
const (
	AllocationFailure     Cause = "Allocation Failure"
	AfterCriticalSection  Cause = "GCLocker Initiated GC"
	Ergonomics            Cause = "Ergonomics"
	Stress                Cause = "Stress"
	CMSInitialMark        Cause = "CMS Initial Mark"
	CMSFinalRemark        Cause = "CMS Final Remark"
	G1EvacuationPause     Cause = "G1 Evacuation Pause"
	G1HumongousAllocation Cause = "G1 Humongous Allocation"
	G1CompactionPause     Cause = "G1 Compaction Pause"
	G1PeriodicCollection  Cause = "G1 Periodic Collection"
	Warmup                Cause = "Warmup"
	AllocationRate        Cause = "Allocation Rate"
	AllocationStall       Cause = "Allocation Stall"
	HighUsage             Cause = "High Usage"
	Proactive             Cause = "Proactive"
	Timer                 Cause = "Timer"
)

// IsExplicit reports whether the program or its operator asked for the collection, as
// ExplicitGCInvokesConcurrent means it.
func (c Cause) IsExplicit() bool { return c == SystemGC || c == DiagnosticCommand }

// HoldsThreads reports whether every Java thread stays stopped until Collect returns, which so must not wait for one.
func (c Cause) HoldsThreads() bool { return c == HeapInspection || c == HeapDump }
