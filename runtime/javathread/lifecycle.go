package javathread

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/thread"
)

// NewThread makes a thread for the given java.lang.Thread, which may come later. It starts in a safe region.
func NewThread(vm *env.VM, self *env.Thread, object env.Handle, daemon bool, stackSize uintptr) (*env.Thread, error) {
	t := env.NewThread(vm)
	t.Daemon = daemon
	if err := add(t, self, object, stackSize); err != nil {
		return nil, err
	}
	return t, nil
}

// add gives t a stack, and its place in the VM.
func add(t, self *env.Thread, object env.Handle, stackSize uintptr) error {
	vm := t.VM
	t.Born = thread.Now()
	if err := t.Init(max(stackSize, minStackSize)); err != nil {
		return err
	}
	vm.World.Add(self.Base(), &t.Thread, func() {
		vm.Collector.Attach(&t.Mutator)
		if stackSize != NoJava {
			threads.count(t, 1)
		}
		threads.mu.Lock()
		defer threads.mu.Unlock()
		t.ID = uint32(threads.byID.Add(t)) + 1
		if !object.IsNull() {
			Adopt(t, object.Ref(), self.HolderOf(object.Ref()))
		}
	})
	return nil
}

// Adopt makes t the thread of a java.lang.Thread, given also the object that has its status.
func Adopt(t *env.Thread, object, holder heap.Ref) {
	t.Object, t.Current = object, object
	t.Holder = holder
	*env.ThreadID.At(object), *env.ThreadStatus.At(holder) = int64(t.ID), env.Runnable
}

// Start is Thread.start0.
func Start(t *env.Thread, object env.Handle) { StartAgent(t, object, nil) }

// StartAgent is Start for a thread that runs an agent's function in place of its own method, unless that is nil.
func StartAgent(t *env.Thread, object env.Handle, function func(*env.Thread)) {
	holder := t.HolderOf(object.Ref())
	child := env.NewThread(t.VM)
	child.Daemon, child.IsAgent = *env.ThreadDaemon.At(holder), function != nil
	stackSize := uintptr(max(0, *env.ThreadStackSize.At(holder)))
	if stackSize == 0 {
		stackSize = t.VM.StackSize
	}
	stackSize = max(stackSize, minStackSize)
	threads.exits.beforeStart(threads.liveCount())
	if reserveThread(t, stackSize) {
		if add(child, t, object, stackSize) == nil {
			t.VM.Events.ThreadStarting.Publish(event.ThreadStart{Parent: t.Base(), Child: child.Base()})
			if !StartOnLargeStack(t.VM, stackSize, func() { run(child, function) }) {
				go run(child, function)
			}
			return
		}
		t.VM.Tasks.Started()
	}
	const message = "unable to create native thread: possibly out of memory or process/resource limits reached"
	t.VM.Events.ThreadRefused.Publish(event.OutOfMemory{Thread: t.Base(), Message: message})
	t.Throw(env.OutOfMemoryError, message)
}

func run(t *env.Thread, function func(*env.Thread)) {
	runtime.LockOSThread() // and never unlocked, so that the system's thread ends with this one
	t.VM.Tasks.Started()
	t.TID.Store(int32(unix.Gettid()))
	t.LeaveSafe()
	SetNativeName(t, t.Name())
	t.VM.Events.ThreadStarted.Publish(t.Base())
	if function == nil {
		function = func(t *env.Thread) { t.CallVirtual(t.Handle(t.Object), "run", "()V") }
	}
	ReportUncaught(t, t.Try(func() { function(t) }))
	end(t)
	threads.exits.beforeExit(t.Born, threads.liveCount())
	t.VM.Tasks.Ended()
}

// SetNativeName names the system's thread, for top and ps.
func SetNativeName(t *env.Thread, name string) {
	t.NativeName = name
	if text, err := unix.BytePtrFromString(name); err == nil && int(t.TID.Load()) != unix.Getpid() {
		_ = unix.Prctl(unix.PR_SET_NAME, uintptr(unsafe.Pointer(text)), 0, 0, 0) // the name is only a courtesy
	}
}

// ReportUncaught passes an exception, unless it is null, to the thread's handler.
func ReportUncaught(t *env.Thread, exception env.Handle) {
	if exception.IsNull() {
		return
	}
	second := t.Try(func() {
		dispatch := t.MethodOf(t.Class(env.ThreadClass), "dispatchUncaughtException", "(Ljava/lang/Throwable;)V")
		t.Call(dispatch, t.Handle(t.Object), exception)
	})
	if !second.IsNull() {
		reportHandlerFailure(t, second)
	}
}

// retire ends the java.lang.Thread and wakes those who join it.
func retire(t *env.Thread) {
	self := t.Handle(t.Object)
	if self.IsNull() { // there was no room to make one
		threads.count(t, -1)
		return
	}
	t.VM.Events.ThreadEnded.Publish(t.Base())
	t.Try(func() { t.Call(t.MethodOf(t.Class(env.ThreadClass), "exit", "()V"), self) })
	t.Synchronized(self, func() {
		*env.ThreadStatus.At(t.Holder), *env.ThreadID.At(t.Object) = env.Terminated, 0
		threads.count(t, -1)
		t.Notify(t.Object, true)
	})
}

// end takes the thread out of the VM.
func end(t *env.Thread) {
	vm := t.VM
	retire(t)
	for _, cleanUp := range t.AtExit {
		cleanUp()
	}
	vm.World.Remove(&t.Thread, &t.Thread, func() {
		threads.allocatedByEnded += t.Allocated()
		vm.Collector.Detach(&t.Mutator)
		threads.mu.Lock()
		defer threads.mu.Unlock()
		t.Object = 0
		threads.byID.Remove(int(t.ID - 1))
	})
	_ = t.Free() // unmapping a whole mapping cannot fail
}

// CreateJavaThread gives t a new java.lang.Thread. Its constructor takes the current thread, itself, for its parent.
func CreateJavaThread(t *env.Thread, group env.Handle, name string) {
	const normalPriority = 5
	t.NativeName = name
	c := t.Class(env.ThreadClass)
	object := t.Allocate(c)
	adopt := func(holder heap.Ref) {
		*env.ThreadPriority.At(holder), *env.ThreadDaemon.At(holder) = normalPriority, t.Daemon
		Adopt(t, object.Ref(), holder)
	}
	adopt(newHolder(t, object).Ref())
	if name == "" {
		t.Call(t.MethodOf(c, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"), object, group, env.Null)
	} else {
		constructor := t.MethodOf(c, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
		t.Call(constructor, object, group, t.NewString(name))
	}
	adopt(t.HolderOf(object.Ref()))
}

// Attached makes the calling goroutine a daemon thread of the given name while f runs. The error describes an
// exception that f let through.
func Attached(vm *env.VM, name string, f func(t *env.Thread)) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	t, err := Attach(vm, name, true, func(*env.Thread) env.Handle { return vm.Known.SystemGroup })
	if err != nil {
		return err
	}
	if exception := t.Try(func() { f(t) }); !exception.IsNull() {
		err = t.DescribeException(exception)
	}
	Detach(t)
	return err
}

// Attach makes the calling goroutine, which is locked to its thread, a running Java thread. Without a name it gets a
// number. The function group runs on the new thread.
func Attach(vm *env.VM, name string, daemon bool, group func(t *env.Thread) env.Handle) (*env.Thread, error) {
	t, err := NewThread(vm, nil, env.Handle{}, daemon, vm.StackSize)
	if err != nil {
		return nil, err
	}
	t.TID.Store(int32(unix.Gettid()))
	t.LeaveSafe()
	exception := t.Try(func() {
		parent := group(t)
		CreateJavaThread(t, parent, name)
		t.NativeName = t.Name()
		joinGroup(t, parent)
		vm.Events.ThreadStarted.Publish(t.Base())
	})
	if !exception.IsNull() {
		defer end(t)
		return nil, t.DescribeException(exception)
	}
	return t, nil
}

// Detach undoes Attach. The thread is running, and has no frames.
func Detach(t *env.Thread) { end(t) }

// awaitOthers waits until t is the last thread that is not a daemon.
func awaitOthers(t *env.Thread) {
	table := &threads
	t.Await(thread.Forever, func() bool {
		table.mu.Lock()
		defer table.mu.Unlock()
		table.lastOut = t
		return table.counts.Live-table.counts.Daemons <= 1
	})
}

func reportHandlerFailure(t *env.Thread, exception env.Handle) {
	fmt.Fprintf(os.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
		class.Of(exception.Ref()), t.Name())
}

// newHolder returns what has the status of a java.lang.Thread while its constructor runs.
func newHolder(t *env.Thread, object env.Handle) env.Handle {
	if class.Of(object.Ref()).FieldNamed(env.ThreadHolder.Name) == nil {
		return object
	}
	return t.Allocate(t.Class(env.ThreadHolderClass))
}

// joinGroup adds t to its group. Since 21, groups ask the VM for their members.
func joinGroup(t *env.Thread, group env.Handle) {
	if add := class.Of(group.Ref()).Method("add", "(Ljava/lang/Thread;)V"); add != nil {
		t.Call(add, group, t.Handle(t.Object))
	}
}

// EndMain ends the main java.lang.Thread, and waits for the other threads that are not daemons.
func EndMain(t *env.Thread) {
	// What is left to do belongs to another java.lang.Thread, so that the main one can be joined.
	threads.count(t, 1)
	retire(t)
	t.Try(func() { CreateJavaThread(t, t.VM.Known.MainGroup, "DestroyJavaVM") })
	t.Try(func() { joinGroup(t, t.VM.Known.MainGroup) })
	t.VM.Events.ThreadStarted.Publish(t.Base())
	awaitOthers(t)
}
