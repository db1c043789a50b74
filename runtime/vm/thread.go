package vm

import (
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/thread"
)

// Thread is a Java thread. Its methods are for the thread itself to call, unless they say otherwise.
type Thread struct {
	thread.Thread // first, so that a Mutator leads back here
	VM            *VM
	Daemon        bool
	// TID is the kernel's id for the thread, and Born when it started, by thread.Now.
	TID  atomic.Int32
	Born int64
	// NativeName is the name that the thread started with, or last gave itself.
	NativeName string
	// Permit is LockSupport's.
	Permit atomic.Bool
	// Blocks are the waits for a monitor, and Waits all others.
	Blocks, Waits Tally
	// DefinedClasses counts the classes that the thread has defined.
	DefinedClasses uint64
	// Walks are the stack walks in progress.
	Walks []*Walk
	// AtExit holds what natives want done when the thread ends, on the thread.
	AtExit []func()

	// holder is the object that has the status of the java.lang.Thread.
	holder   heap.Ref
	pending  heap.Ref
	handles  handleStack
	traced   []Location
	defining []definition
	// stopWith is an exception that another thread has thrown at this one.
	stopWith  heap.Ref
	suspended atomic.Bool
	declined  bool
	// jumped is set by a native that has left another frame on top, to run from the PC.
	jumped          bool
	surveyed        stackSurvey
	distrusted      bool
	initializing    bool
	constantNesting int
	upcalls         int
	// eager is how many more polls are sampled whatever the budget.
	eager        int
	whileBlocked func(wait func())
	// scratch is a root slot for a reference that needs only to be kept alive.
	scratch heap.Ref
}

func threadOf(m *heap.Mutator) *Thread { return (*Thread)(unsafe.Pointer(m)) }

// base returns the thread's lower layer, and nil for a caller that is not a Java thread.
func (t *Thread) base() *thread.Thread { return (*thread.Thread)(unsafe.Pointer(t)) }

// Status is Thread.threadStatus.
type Status int32

// The statuses.
const (
	Runnable          Status = 5
	Sleeping          Status = 0xE1
	InObjectWait      Status = 0x191
	InTimedObjectWait Status = 0x1A1
	Parked            Status = 0x291
	ParkedTimed       Status = 0x2A1
	Blocked           Status = 0x401
	Terminated        Status = 2
)

const threadClass = "java/lang/Thread"

// The fields of java.lang.Thread.
var (
	ThreadName        = RefField{Class: threadClass, Name: "name"}
	threadPriority    = Field[int32]{Class: threadClass, Name: "priority"}
	ThreadNumber      = Field[int64]{Class: threadClass, Name: "tid"}
	ThreadParkBlocker = RefField{Class: threadClass, Name: "parkBlocker"}
	threadID          = Field[int64]{Class: threadClass, Name: "eetop"}
	threadStatus      = Field[Status]{Class: threadClass, Name: "threadStatus"}
	threadStackSize   = Field[int64]{Class: threadClass, Name: "stackSize"}
	threadDaemon      = Field[bool]{Class: threadClass, Name: "daemon"}
	threadInterrupted = Field[bool]{Class: threadClass, Name: "interrupted"}
)

// Status returns t's status, to any running thread or in a pause.
func (t *Thread) Status() Status { return *threadStatus.At(t.holder) }

// Priority returns t's priority, in a pause.
func (t *Thread) Priority() int32 { return *threadPriority.At(t.holder) }

// Name returns t's name, to t or in a pause.
func (t *Thread) Name() string {
	if t.Object == 0 {
		return ""
	}
	return t.String(ThreadName.Get(t, t.Object))
}

// Idle shows the given status while wait runs.
func (t *Thread) Idle(status Status, wait func()) {
	previous := t.Status()
	*threadStatus.At(t.holder) = status
	if status == Blocked {
		t.Blocks.begin(t.VM)
	} else {
		t.Waits.begin(t.VM)
		defer t.Waits.end()
	}
	wait()
	t.Blocks.end() // a notification also begins one
	*threadStatus.At(t.holder) = previous
}

// Interrupted reports whether t's interrupt status is set.
func (t *Thread) Interrupted() bool { return *threadInterrupted.At(t.Object) }

// CheckInterrupt clears a pending interrupt and throws InterruptedException for it.
func (t *Thread) CheckInterrupt(message string) {
	if t.Interrupted() {
		*threadInterrupted.At(t.Object) = false
		t.serveRequests()
		if t.pending != 0 {
			panic(thrown{})
		}
		t.Throw("java/lang/InterruptedException", message)
	}
}

// Unpark gives t its permit. Any goroutine may call it.
func (t *Thread) Unpark() {
	if !t.Permit.Swap(true) {
		t.Wake()
	}
}

// Stop makes another thread, or t, throw an exception at its next poll.
func (t *Thread) Stop(target *Thread, exception Handle) {
	if target == t {
		t.Rethrow(exception)
	}
	t.VM.StopTheWorld(t, func() {
		if t.VM.ThreadFor(target.Object) == target {
			target.stopWith, *threadInterrupted.At(target.Object) = exception.Ref(), true
			target.RequestPoll()
			target.Wake()
		}
	})
}

// Suspend holds t at its next poll, or lets it go on. Any goroutine may call it.
func (t *Thread) Suspend(suspended bool) {
	t.suspended.Store(suspended)
	t.RequestPoll()
	t.Wake()
}

// IsSuspended may be called from any goroutine.
func (t *Thread) IsSuspended() bool { return t.suspended.Load() }

// Allocated returns the bytes that t has allocated. Any goroutine may call it.
func (t *Thread) Allocated() uint64 { return t.Local.Allocated(&t.Mutator) }

// serveRequests does what Suspend and Stop ask.
func (t *Thread) serveRequests() {
	if t.suspended.Load() {
		t.Await(thread.Forever, func() bool { return !t.suspended.Load() })
	}
	if t.stopWith != 0 {
		t.pending, t.stopWith = t.stopWith, 0
	}
}

// VisitOwnRoots visits t's roots other than its frames and its monitors.
func (t *Thread) VisitOwnRoots(visit gc.RootVisitor) {
	visit(&t.Object)
	visit(&t.Awaited)
	visit(&t.pending)
	visit(&t.stopWith)
	t.handles.visit(visit)
}

func (t *Thread) visitRoots(visit gc.RootVisitor) {
	t.VisitOwnRoots(visit)
	visit(&t.holder)
	visit(&t.Current)
	visit(&t.ScopedValues)
	t.visitStack(visit)
	for _, walk := range t.Walks {
		if walk.t != t { // a copy of a continuation's stack
			walk.t.visitStack(visit)
		}
	}
}

func (t *Thread) visitStack(visit gc.RootVisitor) {
	for i := range t.Held {
		visit(&t.Locks[i].Object)
	}
	for f := range t.ThawedFrames() {
		t.VisitFrame(f, visit)
		// A running method keeps its class loaded. The record's own slot is updated as a class root.
		if c := f.Location().class(); c.Unloadable {
			t.scratch = c.Mirror
			visit(&t.scratch)
		}
	}
}
