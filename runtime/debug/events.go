package debug

import (
	"govm/internal/topic"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/stack"
)

// Events has the topics that only a debugger subscribes to. Each comes from the thread concerned, which stands at the
// event's place, and may reach a safepoint. None comes from a thread that is in transition.
var Events struct {
	// Stepped and MethodEntered come from a thread that is traced for them, and BreakpointHit from any.
	Stepped, MethodEntered, BreakpointHit topic.Topic[*env.Thread]
	// FrameExiting comes from a thread that is traced for exits, and for a frame that has a WatchExit.
	FrameExiting topic.Topic[FrameExit]
	// FieldAccessed comes before an access that is watched.
	FieldAccessed topic.Topic[Access]
	// Thrown and Caught are complete only while the compiler observes front.Throws.
	Thrown topic.Topic[Throw]
	Caught topic.Topic[Catch]
}

// ReportsExceptions reports whether Thrown or Caught has a subscriber.
func ReportsExceptions() bool {
	return Events.Thrown.HasSubscribers() || Events.Caught.HasSubscribers()
}

// FrameExit is the end of the top frame.
type FrameExit struct {
	Thread *env.Thread
	// Result is nil if an exception ends the frame.
	Result env.Arg
}

// Access is a read or a write of a field.
type Access struct {
	Thread *env.Thread
	Field  *class.Field
	// Object is null for a static field.
	Object env.Handle
	// Stored is nil for a read.
	Stored env.Arg
}

// Throw is an exception that is about to be unwound.
type Throw struct {
	Thread    *env.Thread
	Exception env.Handle
	// FindHandler returns the frame that will catch it, if any, and the handler's bytecode index. It may load classes.
	FindHandler func() (f stack.Frame, bci int, found bool)
}

// Catch is an exception that has reached a handler.
type Catch struct {
	Thread    *env.Thread
	Exception env.Handle
}
