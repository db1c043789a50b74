// Package event is the VM's one stream of events. Logs, counters and beans subscribe to it; what publishes an event
// knows none of them.
//
// A subscriber runs on the publisher's thread, which waits for it. So each topic says who publishes it, and whether a
// subscriber may reach a safepoint, that is allocate Java objects, call Java or block as a Java thread. Unless a topic
// says otherwise, several threads may publish at once.
package event

import (
	"time"

	"govm/gc"
	"govm/internal/topic"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/thread"
)

// Stream holds a topic for each kind of event. The zero value has no subscribers.
type Stream struct {
	// GC has the collector's topics, with their rules.
	GC gc.Events

	// Booting comes from the main thread at the end of each step of the boot. The last follows Started. It may reach a
	// safepoint.
	Booting topic.Topic[Boot]
	// Started comes once from the main thread, when the library has booted and before main. It may reach a safepoint.
	Started topic.Topic[struct{}]
	// Exiting comes once from the thread that ends the process for the program, after the shutdown hooks. It may reach
	// a safepoint.
	Exiting topic.Topic[*thread.Thread]
	// Halting comes once, just before the process exits. Other threads still run. It must not touch Java objects.
	Halting topic.Topic[Halt]
	// OutOfMemory comes from a thread that is about to throw an OutOfMemoryError for the heap or the metaspace.
	// It may reach a safepoint.
	OutOfMemory topic.Topic[OutOfMemory]
	// ThreadRefused is OutOfMemory for a thread that cannot be started.
	ThreadRefused topic.Topic[OutOfMemory]
	// Safepoint comes from whoever stopped the world, before the world resumes. It must not reach a safepoint.
	Safepoint topic.Topic[Safepoint]
	// SafepointBegun comes likewise, when the threads have stopped and before anything is done.
	SafepointBegun topic.Topic[struct{}]

	// ClassLoaded comes from the thread that defined a class, and at boot for each class of the start-up snapshot.
	// Arrays and primitive types have none. It must not reach a safepoint.
	ClassLoaded topic.Topic[Class]
	// ClassDefined comes from the thread that defined a class, once others can find it. ClassPrepared comes once from
	// a thread that linked a class, before any of its code runs. Neither comes for arrays, primitive types and what the
	// start-up snapshot has done. They may reach a safepoint.
	ClassDefined, ClassPrepared topic.Topic[ThreadClass]
	// ClassRedefined comes for each class whose methods have got new code, in the pause in which they did. It must not
	// reach a safepoint.
	ClassRedefined topic.Topic[*class.Class]
	// ClassUnloaded comes from the collector, when the class's mirror is already dead. It must not reach a safepoint,
	// nor keep the class.
	ClassUnloaded topic.Topic[Class]

	// ThreadStarting comes from the parent in Thread.start, before the child runs. It must not reach a safepoint.
	ThreadStarting topic.Topic[ThreadStart]
	// ThreadStarted and ThreadEnded come from a platform thread itself, before and after its work, while it has its
	// java.lang.Thread. They may reach a safepoint. A thread that fails to attach may end without having started, and
	// threads that are alive at exit never end.
	ThreadStarted, ThreadEnded topic.Topic[*thread.Thread]

	// CollectionRequested comes from a thread in System.gc(), before the collection. It must not reach a safepoint.
	CollectionRequested topic.Topic[*thread.Thread]

	// CPUSampled and WallSampled come while sampler.Start has asked for them, a little after the moment of the sample
	// and from any goroutine, perhaps in a pause. Calls do not overlap. They must neither touch Java objects, nor wait,
	// nor start or stop sampling.
	CPUSampled, WallSampled topic.Topic[Sample]
	// AllocationSampled comes from the thread that allocates, while sampler.Start has asked for it. It must not reach
	// a safepoint. Here and for the waits, sampler.StackOf gives the stack.
	AllocationSampled topic.Topic[Allocation]
	// Allocated has the same rules, and comes for each object that the runtime makes, rather than the interpreter or
	// compiled code by themselves. It has no Interval.
	Allocated topic.Topic[Allocation]
	// MonitorContended comes from a thread that has spun in vain for a monitor, and MonitorEntered when its wait is
	// over. A virtual thread that gives up its carrier has a pair for each time. They must not reach a safepoint.
	MonitorContended, MonitorEntered topic.Topic[Wait]
	// MonitorWaiting and MonitorWaited come from a thread before and after it spends Object.wait on its carrier, while
	// it holds the monitor. They must not reach a safepoint.
	MonitorWaiting, MonitorWaited topic.Topic[Wait]
	// MonitorStep is those four for agents. It comes once for each step, also from a virtual thread that gives up its
	// carrier, and not for taking a monitor back after Object.wait. It may reach a safepoint.
	MonitorStep topic.Topic[MonitorStep]
	// Parked comes from a thread at the end of a park; from a virtual thread only if it had a blocker or kept its
	// carrier. It must not reach a safepoint.
	Parked topic.Topic[Wait]
	// Slept comes from a thread at the end of Thread.sleep, unless it gave up its carrier. It must not reach a
	// safepoint.
	Slept topic.Topic[Wait]

	// Probe comes from a thread that passes a probe, which only the bodies of traced methods have. It must not reach a
	// safepoint.
	Probe topic.Topic[Probe]

	// VirtualThreadStarted and VirtualThreadEnded come from a virtual thread itself, as its carrier's Current, once the
	// compiler observes front.Mounts. They may reach a safepoint.
	VirtualThreadStarted, VirtualThreadEnded topic.Topic[*thread.Thread]

	// Compilation comes from the thread that installs or retires code. Calls do not overlap, and must neither reach a
	// safepoint nor call the compiler.
	Compilation topic.Topic[Compilation]
	// StubsWritten comes before the first Compilation. CodeFreed comes in a pause, for code whose room is free again.
	// They have the rules of Compilation.
	StubsWritten, CodeFreed topic.Topic[Code]
	// CompilerDisabled gives the reason why nothing will be compiled. It has the rules of Compilation.
	CompilerDisabled topic.Topic[error]
}

// Boot is a step of the boot that has ended.
type Boot struct {
	Thread *thread.Thread
	Step   BootStep
}

// BootStep names a step of the boot.
type BootStep uint8

// The steps.
const (
	// CoreUp is the end of System.initPhase1. A start from the snapshot has none.
	CoreUp BootStep = iota
	ModulesUp
	SystemUp
)

// Halt is the end of the process.
type Halt struct{ Status int }

// OutOfMemory is an OutOfMemoryError that the VM raises.
type OutOfMemory struct {
	Thread  *thread.Thread
	Message string
}

// Safepoint is one stop of the world, for a collection or anything else.
type Safepoint struct {
	// Reaching is the time from the request until all threads had stopped,
	// and Stopped how long the operation then ran.
	Reaching, Stopped time.Duration
}

// Class is a class that was loaded or unloaded.
type Class struct {
	Class *class.Class
	// Source is where it came from, as -verbose:class prints it.
	Source string
}

// ThreadClass is a class, and the thread that has just done something to it.
type ThreadClass struct {
	Thread *thread.Thread
	Class  *class.Class
	// Since is when a definition began, by thread.Now, or 0.
	Since int64
}

// ThreadStart is a thread that another is starting.
type ThreadStart struct{ Parent, Child *thread.Thread }

// Probe is a thread at a probe. Values are as frame slots hold them.
type Probe struct {
	Thread *thread.Thread
	Body   *code.Body
	Kind   code.ProbeKind
	// Point is the index among the body's points.
	Point int
	// Arguments, the receiver first, are for Entered. Value is the result for Returning, the exception for Unwinding.
	Arguments []uint64
	Value     uint64
}

// Compilation is something that happened to a method's machine code.
type Compilation struct {
	Outcome Outcome
	ID      int
	Method  *class.Method
	// LoopBCI is where an on-stack replacement is entered, and -1 for a whole method.
	LoopBCI int
	// Thorough is set for the second tier.
	Thorough bool
	// Restored is set for code that an earlier run has compiled.
	Restored bool
	// Address and Size give the machine code.
	Address uintptr
	Size    int
	Time    time.Duration
	// Err says why a compilation failed.
	Err error
}

// Code is a range of the code cache.
type Code struct {
	Address uintptr
	Size    int
}

// Outcome says what happened to a compilation.
type Outcome uint8

// The outcomes.
const (
	Compiled Outcome = iota
	Failed
	// Retired code gets no new calls.
	Retired
)
