package gc

import (
	"time"

	"govm/internal/topic"
)

// Events are the collector's topics, from which logs, counters and MXBeans derive. The collector reuses each event
// after the call. Events about pauses come while the world is stopped, and a subscriber must not reach a safepoint;
// the others come from any thread, also at the same time.
type Events struct {
	// PauseStarted has ID, Kind, Cause, Start, Before and MetaspaceBefore; G1 also sets Young.
	PauseStarted, PauseEnded topic.Topic[*Pause]
	PhaseStarted, PhaseEnded topic.Topic[*Phase]
	// CycleStarted and CycleEnded bracket a concurrent collector's pauses and phases of one ID.
	CycleStarted, CycleEnded topic.Topic[*Cycle]
	// PartStarted and PartEnded bracket the work of one of Z's cycles on one generation.
	PartStarted, PartEnded topic.Topic[*Cycle]
	// Stalled reports that a thread has waited for memory.
	Stalled topic.Topic[*Stall]
}

// PauseKind is what a pause does, as the unified log names it after "Pause".
type PauseKind string

// The kinds of pause.
const (
	PauseYoung         PauseKind = "Young"
	PauseFull          PauseKind = "Full"
	PauseInitialMark   PauseKind = "Initial Mark" // CMS
	PauseRemark        PauseKind = "Remark"       // CMS, G1
	PauseCleanup       PauseKind = "Cleanup"      // G1
	PauseMarkStart     PauseKind = "Mark Start"   // Z, as are the next two
	PauseMarkEnd       PauseKind = "Mark End"
	PauseRelocateStart PauseKind = "Relocate Start"
)

// YoungKind is the kind of one of G1's young pauses. It is empty for other collectors.
type YoungKind string

// G1's kinds of young pause.
const (
	YoungNormal          YoungKind = "Normal"
	YoungConcurrentStart YoungKind = "Concurrent Start"
	YoungPrepareMixed    YoungKind = "Prepare Mixed"
	YoungMixed           YoungKind = "Mixed"
)

// Part is the generation that Z works on, as the unified log marks it. It is empty for other collectors.
type Part string

// A minor cycle has one part, and a major cycle two.
const (
	PartMinor Part = "y"
	PartYoung Part = "Y"
	PartOld   Part = "O"
)

// Span is when something ran, and the processor time that the whole process used meanwhile.
type Span struct {
	Start                  time.Time
	Duration, User, System time.Duration
}

// Change is the heap before and after some work.
type Change struct {
	Before, After                   Usage
	MetaspaceBefore, MetaspaceAfter MetaspaceUsage
}

// Pause is one collection, or one step of a cycle, with the world stopped. A young collection that ends in a full
// one is two pauses, back to back.
type Pause struct {
	// ID is the n of GC(n), from 0. The pauses of a cycle have the cycle's.
	ID    int
	Kind  PauseKind
	Young YoungKind
	Part  Part
	Cause Cause
	Span
	Change
	// Workers is how many threads shared the work.
	Workers int
	// Steps are the timed parts of the pause, in order.
	Steps []Step

	// Tenuring and Promoted describe a young pause.
	Tenuring Tenuring
	Promoted uintptr
	// PromotionFailed marks a young pause that found no space for a survivor: G1's "to-space exhausted".
	PromotionFailed bool
	// FullFollows marks a young pause after which a full one runs before the world restarts.
	FullFollows bool

	// Escalated marks a full pause that stands in for a young one: it follows one with FullFollows, or else the
	// promotion guarantee ruled that one out. In JDK 8's format Serial, ParNew and CMS print the two as one line.
	Escalated bool
	// ClearedSoft marks a full pause that cleared all soft references.
	ClearedSoft bool
	// ConcurrentModeFailure marks a full pause that CMS ran because a cycle was too late;
	// ConcurrentModeInterrupted, one that was asked for in mid-cycle.
	ConcurrentModeFailure, ConcurrentModeInterrupted bool

	References ReferenceCounts
}

// Step is a timed part of a pause.
type Step struct {
	Name     string
	Duration time.Duration
}

// ReferenceCounts says how many references of each strength a collection cleared or queued.
type ReferenceCounts struct {
	Soft, Weak, Final, Phantom int
}

// Ages holds the bytes in the survivor space by age. Age 0 is empty.
type Ages [16]uintptr

// Total returns the sum over all ages.
func (a *Ages) Total() (total uintptr) {
	for _, size := range a {
		total += size
	}
	return total
}

// Tenuring is the state of ageing after a young collection.
type Tenuring struct {
	// Threshold is the age at which the next collection promotes.
	Threshold, MaxThreshold int
	DesiredSurvivorSize     uintptr
	Ages                    Ages
}

// PhaseKind is a concurrent phase, as the unified log names it after "Concurrent".
type PhaseKind string

// The concurrent phases.
const (
	PhaseMark PhaseKind = "Mark" // CMS, G1, Z

	PhasePreclean          PhaseKind = "Preclean" // CMS
	PhaseAbortablePreclean PhaseKind = "Abortable Preclean"
	PhaseSweep             PhaseKind = "Sweep"
	PhaseReset             PhaseKind = "Reset"

	PhaseScanRootRegions PhaseKind = "Scan Root Regions" // G1
	PhaseRebuild         PhaseKind = "Rebuild Remembered Sets"
	PhaseCleanup         PhaseKind = "Cleanup for Next Mark"

	PhaseMarkContinue        PhaseKind = "Mark Continue" // Z
	PhaseMarkFree            PhaseKind = "Mark Free"
	PhaseNonStrongReferences PhaseKind = "Process Non-Strong References"
	PhaseResetRelocationSet  PhaseKind = "Reset Relocation Set"
	PhaseSelectRelocationSet PhaseKind = "Select Relocation Set"
	PhaseRelocate            PhaseKind = "Relocate"
	PhaseRemap               PhaseKind = "Remap"
)

// Phase is collector work that runs beside the program.
type Phase struct {
	ID   int
	Kind PhaseKind
	Part Part
	Span
	// Active is the part of Duration in which the phase was not giving way to pauses or to the program.
	Active time.Duration
	// Aborted marks a phase that a full collection cut short.
	Aborted bool
}

// Cycle is one concurrent collection.
type Cycle struct {
	ID    int
	Cause Cause
	// Part is PartOld in a whole major cycle, inside which minor ones may run.
	Part Part
	Span
	Change
	Aborted    bool
	References ReferenceCounts
	// Live is what one of Z's parts has marked, and Allocated what the program has taken meanwhile.
	Live, Allocated uintptr
}

// Stall is a thread's wait for memory.
type Stall struct {
	Thread   string
	Duration time.Duration
}
