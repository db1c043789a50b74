package event

import (
	"math"
	"math/rand/v2"
	"time"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/thread"
)

// Identity names a thread, platform or virtual, also after it has ended.
type Identity struct {
	Name string
	// JavaID is Thread.getId, and 0 for a thread of the VM's own or of a library.
	JavaID int64
	// SystemID is the kernel's id, and 0 for a virtual thread.
	SystemID int32
}

// FrameKind says what code a frame runs.
type FrameKind uint8

// The kinds of frame. The first four have a Method, and the others a Symbol.
const (
	InterpretedFrame FrameKind = iota
	CompiledFrame
	// InlinedFrame is a method that was compiled into its caller.
	InlinedFrame
	// NativeFrame is a method that is declared native, or whose bytecode the VM replaces.
	NativeFrame
	CFrame
	// VMFrame is a Go function.
	VMFrame
)

// Frame is a frame of a sampled stack. It may be compared for ever, but read only while its class is loaded.
type Frame struct {
	Kind FrameKind
	// PC is an instruction of the method, or 0 if none is known.
	PC     heap.Meta
	Method *class.Method
	// Library is the file of a CFrame.
	Symbol, Library string
}

// Position returns a Java frame's bytecode index and line. The line is -1 if it is unknown.
func (f Frame) Position() (bci, line int) {
	body := f.Method.BodyAt(f.PC)
	if body == nil {
		return 0, -1
	}
	bci = body.BCI(f.PC)
	return bci, body.File().Line(&body.Bytecode, bci)
}

// Stack is a thread's frames, the innermost first.
type Stack struct {
	Frames []Frame
	// Truncated is set if outer frames are missing.
	Truncated bool
}

// Sample is where a thread was at one moment.
type Sample struct {
	Thread Identity
	// Time is by thread.Now.
	Time int64
	// Weight is the time that the sample stands for.
	Weight time.Duration
	// Stack is good until the subscriber returns.
	Stack Stack
}

// Thin returns the sample's weight for a subscriber that asked for the given interval, or 0 if that is to skip it.
// Samples come at the shortest interval that anybody has asked for.
func (s Sample) Thin(interval time.Duration) time.Duration {
	switch {
	case s.Weight >= interval:
		return s.Weight
	case rand.N(interval) < s.Weight:
		return interval
	}
	return 0
}

// Allocation is a sampled object. It has its class and its length, and nothing else yet.
type Allocation struct {
	Thread *thread.Thread
	Object heap.Ref
	Class  *class.Class
	// Size is the object's, and Interval the mean distance between samples, both in bytes.
	Size, Interval int64
}

// Thin is as Sample's, in bytes.
func (a Allocation) Thin(interval int64) int64 {
	chance := func(interval int64) float64 { return -math.Expm1(-float64(a.Size) / float64(interval)) }
	wanted := chance(max(interval, a.Interval))
	if rand.Float64()*chance(a.Interval) >= wanted {
		return 0
	}
	return int64(float64(a.Size) / wanted)
}

// Wait is a thread's wait to enter a monitor, in Object.wait, in a sleep or in a park.
type Wait struct {
	// Thread is the one that waits, or its carrier.
	Thread *thread.Thread
	// Object is the monitor or the park's blocker, which may be null. It goes stale at a safepoint.
	Object heap.Ref
	// Since is when the wait began, by thread.Now.
	Since int64
	// Timeout is the longest that it was to last, and Until when it was to end instead. Either may be zero.
	Timeout time.Duration
	Until   time.Time
	// Owner is who gave the monitor up, who ended Object.wait by a notification, or who held the blocker when the park
	// began. It is nil if that is unknown.
	Owner *Identity
	// TimedOut is set when Object.wait has ended by its deadline.
	TimedOut bool
}

// MonitorStep is the beginning or the end of a thread's wait for a monitor, or in one.
type MonitorStep struct {
	Thread *thread.Thread
	Kind   StepKind
	// Object is a root, so it does not go stale.
	Object *heap.Ref
	// Millis is the timeout for Waiting, and TimedOut says for Waited whether that has ended the wait.
	Millis   int64
	TimedOut bool
}

// StepKind names a MonitorStep.
type StepKind uint8

// The steps. The thread holds the monitor in all but the first.
const (
	Contending StepKind = iota
	Entered
	Waiting
	Waited
)
