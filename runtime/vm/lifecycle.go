package vm

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/thread"
)

// newThread makes a thread for the given java.lang.Thread, which may come later. It starts in a safe region.
func (vm *VM) newThread(self *Thread, object Handle, daemon bool, stackSize uintptr) (*Thread, error) {
	t := &Thread{VM: vm, Daemon: daemon, Born: thread.Now()}
	t.whileBlocked, t.OnNotify = t.blockOnMonitor, t.notified
	if err := t.Init(max(stackSize, minStackSize)); err != nil {
		return nil, err
	}
	vm.world.Add(self.base(), &t.Thread, func() {
		vm.Collector.Attach(&t.Mutator)
		if stackSize != noJava {
			vm.threads.count(t, 1)
		}
		vm.threads.mu.Lock()
		defer vm.threads.mu.Unlock()
		t.ID = uint32(vm.threads.byID.add(t)) + 1
		if !object.IsNull() {
			t.adopt(object.Ref(), self.holderOf(object.Ref()))
		}
	})
	return t, nil
}

func (t *Thread) adopt(object, holder heap.Ref) {
	t.Object, t.Current, t.holder = object, object, holder
	*threadID.At(object), *threadStatus.At(holder) = int64(t.ID), Runnable
}

// Start is Thread.start0.
func (t *Thread) Start(object Handle) {
	holder := t.holderOf(object.Ref())
	stackSize, daemon := uintptr(max(0, *threadStackSize.At(holder))), *threadDaemon.At(holder)
	if stackSize == 0 {
		stackSize = t.VM.StackSize
	}
	stackSize = max(stackSize, minStackSize)
	t.VM.threads.crowd.join(t.VM.threads.liveCount())
	if t.reserveThread(stackSize) {
		if child, err := t.VM.newThread(t, object, daemon, stackSize); err == nil {
			go child.run()
			return
		}
		t.VM.Tasks.Started()
	}
	t.Throw(outOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
}

func (t *Thread) run() {
	runtime.LockOSThread() // and never unlocked, so that the system's thread ends with this one
	t.VM.Tasks.Started()
	t.TID.Store(int32(unix.Gettid()))
	t.LeaveSafe()
	t.SetNativeName(t.Name())
	self := t.Handle(t.Object)
	t.reportUncaught(t.Try(func() { t.CallVirtual(self, "run", "()V") }))
	t.end()
	t.VM.threads.crowd.leave(t.Born, t.VM.threads.liveCount())
	t.VM.Tasks.Ended()
}

// SetNativeName names the system's thread, for top and ps.
func (t *Thread) SetNativeName(name string) {
	t.NativeName = name
	if text, err := unix.BytePtrFromString(name); err == nil && int(t.TID.Load()) != unix.Getpid() {
		_ = unix.Prctl(unix.PR_SET_NAME, uintptr(unsafe.Pointer(text)), 0, 0, 0) // the name is only a courtesy
	}
}

func (t *Thread) reportUncaught(exception Handle) {
	if exception.IsNull() {
		return
	}
	second := t.Try(func() {
		t.Call(t.method(t.Class(threadClass), "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"), t.Handle(t.Object), exception)
	})
	if !second.IsNull() {
		t.reportHandlerFailure(second)
	}
}

// retire ends the java.lang.Thread and wakes those who join it.
func (t *Thread) retire() {
	self := t.Handle(t.Object)
	if self.IsNull() { // there was no room to make one
		t.VM.threads.count(t, -1)
		return
	}
	t.Try(func() { t.Call(t.method(t.Class(threadClass), "exit", "()V"), self) })
	t.Synchronized(self, func() {
		*threadStatus.At(t.holder), *threadID.At(t.Object) = Terminated, 0
		t.VM.threads.count(t, -1)
		t.Notify(t.Object, true)
	})
}

// end takes the thread out of the VM.
func (t *Thread) end() {
	vm := t.VM
	t.retire()
	for _, cleanUp := range t.AtExit {
		cleanUp()
	}
	vm.world.Remove(&t.Thread, &t.Thread, func() {
		vm.threads.allocatedByEnded += t.Allocated()
		vm.Collector.Detach(&t.Mutator)
		vm.threads.mu.Lock()
		defer vm.threads.mu.Unlock()
		t.Object = 0
		vm.threads.byID.remove(int(t.ID - 1))
	})
	_ = t.Free() // unmapping a whole mapping cannot fail
}

// becomeJava gives t a new java.lang.Thread. Its constructor takes the current thread, itself, for its parent.
func (t *Thread) becomeJava(group Handle, name string) {
	const normalPriority = 5
	t.NativeName = name
	c := t.Class(threadClass)
	object := t.Allocate(c)
	adopt := func(holder heap.Ref) {
		*threadPriority.At(holder), *threadDaemon.At(holder) = normalPriority, t.Daemon
		t.adopt(object.Ref(), holder)
	}
	adopt(t.newHolder(object).Ref())
	t.Call(t.method(c, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"), object, group, t.NewString(name))
	adopt(t.holderOf(object.Ref()))
}

// Attached makes the calling goroutine a daemon thread of the given name while f runs. The error describes an
// exception that f let through.
func (vm *VM) Attached(name string, f func(t *Thread)) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	t, err := vm.newThread(nil, Handle{}, true, vm.StackSize)
	if err != nil {
		return err
	}
	t.TID.Store(int32(unix.Gettid()))
	t.LeaveSafe()
	exception := t.Try(func() {
		t.becomeJava(vm.known.systemGroup, name)
		t.joinGroup(vm.known.systemGroup)
		f(t)
	})
	if !exception.IsNull() {
		err = t.errorOf(exception)
	}
	t.end()
	return err
}

// awaitOthers waits until t is the last thread that is not a daemon.
func (t *Thread) awaitOthers() {
	table := &t.VM.threads
	t.Await(thread.Forever, func() bool {
		table.mu.Lock()
		defer table.mu.Unlock()
		table.lastOut = t
		return table.live-table.daemons <= 1
	})
}
