package stack

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/jit"
	"govm/runtime/thread"
)

// Stack is a thread as far as its frames go.
type Stack struct {
	thread.Thread // first, so that a Mutator leads back here
	Code          *Code
	// Thawer is set once the thread has frozen or thawed a continuation.
	Thawer Thawer

	// Traced is the buffer of Trace.
	Traced []Location
	// Scratch is a root slot for a reference that needs only to be kept alive.
	Scratch heap.Ref
}

// Code is what walks need to know of the code that all threads run.
type Code struct {
	Compiler *jit.Compiler
	// A callee returns to Leave from an upcall, and to Resume if its caller is compiled. InCompiled, the word
	// before that, is therefore the PC of every compiled frame.
	Leave, Resume, InCompiled heap.Meta
	// ContinuationEntry is the record of Continuation.enterSpecial, or 0 until that first runs.
	ContinuationEntry atomic.Uint32
	// ShowHidden puts the frames of lambdas and method handles in traces.
	ShowHidden bool
}

// Thawer brings a mounted continuation's frames back from the heap.
type Thawer interface {
	// ThawAt replaces a return barrier by the next frames, and returns the innermost of them, which is in a call.
	// It reaches no safepoint.
	ThawAt(barrier thread.Frame) (fp thread.Frame, pc heap.Meta)
}
