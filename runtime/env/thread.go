package env

import (
	"sync/atomic"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/event"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// Thread is a Java thread. Its methods are for the thread itself to call, unless they say otherwise.
type Thread struct {
	stack.Stack // first, so that a Mutator leads back here
	VM          *VM
	Daemon      bool
	// IsAgent is set for a thread that runs an agent's function. The program does not see it.
	IsAgent bool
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
	Walks []*stack.Walk
	// AtExit holds what natives want done when the thread ends, on the thread.
	AtExit []func()
	// C is nil until the thread calls C.
	C CState

	// Holder is the object that has the status of the java.lang.Thread.
	Holder  heap.Ref
	Pending heap.Ref
	handles handleStack
	// AwaitedClass is the class whose initialiser, which another thread runs, the thread waits for.
	AwaitedClass *class.Class
	// Defining lists the classes whose supertypes the thread is loading.
	Defining []PendingClass
	// AsyncException is an exception that another thread has thrown at this one.
	AsyncException  heap.Ref
	Debug           Debugging
	MustDeoptimize  bool
	CheckingPackage bool
	Initializing    bool
	ConstantNesting int
	upcalls         int
	// EagerSamples is how many more polls are sampled whatever the budget.
	EagerSamples int
	// TripsToGo counts the times that compiled code has needed Go.
	TripsToGo    uint32
	WhileBlocked func(wait func())
	// Notifier is who has ended its Object.wait, while that has subscribers.
	Notifier   atomic.Pointer[event.Identity]
	contention Contention
	nextSample allocationPoint
	Unreported Unreported
}

// PendingClass names a class that is being defined.
type PendingClass struct {
	Loader *class.Loader
	Name   string
}

// NewThread returns a thread that has no stack yet.
func NewThread(vm *VM) *Thread {
	t := &Thread{VM: vm}
	t.Code = &vm.Code
	t.WhileBlocked, t.OnNotify = t.blockOnMonitor, t.notified
	t.OnChosen = t.chosenBy
	return t
}

// ThreadOf returns the thread that a collector knows by its Mutator.
func ThreadOf(m *heap.Mutator) *Thread { return (*Thread)(unsafe.Pointer(m)) }

// Base returns the thread's lower layer, and nil for a caller that is not a Java thread.
func (t *Thread) Base() *thread.Thread { return (*thread.Thread)(unsafe.Pointer(t)) }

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

// ThreadClass is the name of java.lang.Thread.
const ThreadClass = "java/lang/Thread"

// The fields of java.lang.Thread.
var (
	ThreadName        = RefField{Class: ThreadClass, Name: "name"}
	ThreadPriority    = Field[int32]{Class: ThreadClass, Name: "priority"}
	ThreadNumber      = Field[int64]{Class: ThreadClass, Name: "tid"}
	ThreadParkBlocker = RefField{Class: ThreadClass, Name: "parkBlocker"}
	ThreadID          = Field[int64]{Class: ThreadClass, Name: "eetop"}
	ThreadStatus      = Field[Status]{Class: ThreadClass, Name: "threadStatus"}
	ThreadStackSize   = Field[int64]{Class: ThreadClass, Name: "stackSize"}
	ThreadDaemon      = Field[bool]{Class: ThreadClass, Name: "daemon"}
	ThreadInterrupted = Field[bool]{Class: ThreadClass, Name: "interrupted"}
)

// Status returns t's status, to any running thread or in a pause.
func (t *Thread) Status() Status { return *ThreadStatus.At(t.Holder) }

// Priority returns t's priority, in a pause.
func (t *Thread) Priority() int32 { return *ThreadPriority.At(t.Holder) }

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
	*ThreadStatus.At(t.Holder) = status
	if status == Blocked {
		t.Blocks.begin(t.VM)
	} else {
		t.Waits.begin(t.VM)
		defer t.Waits.end()
	}
	wait()
	t.Blocks.end() // a notification also begins one
	*ThreadStatus.At(t.Holder) = previous
}

// Interrupted reports whether t's interrupt status is set.
func (t *Thread) Interrupted() bool { return *ThreadInterrupted.At(t.Object) }

// Allocated returns the bytes that t has allocated. Any goroutine may call it.
func (t *Thread) Allocated() uint64 { return t.Local.Allocated(&t.Mutator) }

// VisitOwnRoots visits t's roots other than its frames and its monitors.
func (t *Thread) VisitOwnRoots(visit gc.RootVisitor) {
	visit(&t.Object)
	visit(&t.Awaited)
	visit(&t.Pending)
	visit(&t.AsyncException)
	visit(&t.Debug.Reported)
	t.handles.visit(visit)
	t.Unreported.visit(visit)
	if t.C != nil {
		t.C.VisitRoots(visit)
	}
}

// VisitRoots visits all of t's roots, in a pause.
func (t *Thread) VisitRoots(visit gc.RootVisitor) {
	t.VisitOwnRoots(visit)
	visit(&t.Holder)
	visit(&t.Current)
	visit(&t.ScopedValues)
	t.VisitStack(visit)
	for _, walk := range t.Walks {
		if walk.Stack != &t.Stack { // a copy of a continuation's stack
			walk.Stack.VisitStack(visit)
		}
	}
}

// Since 21, a platform thread's priority, status and the like are in an object of their own.
const ThreadHolderClass = ThreadClass + "$FieldHolder"

// ThreadHolder leads from a java.lang.Thread to that object.
var ThreadHolder = RefField{Class: ThreadClass, Name: "holder"}

// HolderOf returns the object that has a java.lang.Thread's status, or null if its constructor has yet to make one.
func (t *Thread) HolderOf(object heap.Ref) heap.Ref {
	if t.VM.Boot.Find(ThreadHolderClass) == nil {
		return object
	}
	return ThreadHolder.Get(t, object)
}
