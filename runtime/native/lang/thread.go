package lang

import (
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/thread"
	"govm/runtime/vm"
)

func threadNatives(m vm.Methods) {
	// Linux ignores the priorities of ordinary threads, and the interrupt event is Windows's.
	m.Empty("registerNatives()V", "setPriority0(I)V", "clearInterruptEvent()V")
	m.Shortcut("currentThread()Ljava/lang/Thread;", code.CurrentThread, 0)
	m.Add("yield()V", yield)
	m.Add("sleep(J)V", func(t *vm.Thread, a vm.Args) vm.Value { return sleep(t, a, deadlineAfter(t, a.Long(0))) })
	m.Add("sleep0(J)V", func(t *vm.Thread, a vm.Args) vm.Value { return sleep(t, a, thread.After(a.Long(0))) })
	m.Add("start0()V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.Start(a.Handle(0))
		return vm.Void
	})
	m.Add("getNextThreadIdOffset()J", func(t *vm.Thread, _ vm.Args) vm.Value {
		var at heap.Meta
		t.WithMetaspace(func() (err error) {
			at, err = t.VM.Boot.Arena.Allocate(8)
			return err
		})
		*(*int64)(at.Pointer()) = *vm.ThreadNumber.At(t.Object) + 1 // the main thread asks, when it makes the second
		return vm.Long(uintptr(at.Pointer()))
	})
	m.Add("getStackTrace0()Ljava/lang/Object;", stackTraceOf)
	carrierNatives(m)
	m.Add("isAlive()Z", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Bool(t.VM.ThreadFor(a.Ref(0)) != nil) })
	m.Add("holdsLock(Ljava/lang/Object;)Z", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Bool(t.Holds(t.NonNull(a.Ref(0)))) })
	m.Add("getThreads()[Ljava/lang/Thread;", GetThreads)
	m.Add("dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dumpThreads)

	ifAlive := func(method string, act func(t, target *vm.Thread, a vm.Args)) {
		m.Add(method, func(t *vm.Thread, a vm.Args) vm.Value {
			if target := t.VM.ThreadFor(a.Ref(0)); target != nil {
				act(t, target, a)
			}
			return vm.Void
		})
	}
	ifAlive("interrupt0()V", func(_, target *vm.Thread, _ vm.Args) {
		target.Permit.Store(true)
		target.Wake()
	})
	ifAlive("stop0(Ljava/lang/Object;)V", func(t, target *vm.Thread, a vm.Args) { t.Stop(target, a.Handle(1)) })
	ifAlive("suspend0()V", func(_, target *vm.Thread, _ vm.Args) { target.Suspend(true) })
	ifAlive("resume0()V", func(_, target *vm.Thread, _ vm.Args) { target.Suspend(false) })
	ifAlive("setNativeName(Ljava/lang/String;)V", func(t, target *vm.Thread, a vm.Args) {
		if target == t {
			t.SetNativeName(t.String(a.Ref(1)))
		}
	})
}

func yield(t *vm.Thread, _ vm.Args) vm.Value {
	t.Blocked(func() { _, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }) // which cannot fail
	return vm.Void
}

func deadlineAfter(t *vm.Thread, millis int64) int64 {
	if millis < 0 {
		t.Throw(illegalArgument, "timeout value is negative")
	}
	return thread.After(min(millis, math.MaxInt64/int64(time.Millisecond)) * int64(time.Millisecond))
}

func sleep(t *vm.Thread, a vm.Args, deadline int64) vm.Value {
	if a.Long(0) == 0 {
		yield(t, a)
	} else {
		t.Idle(vm.Sleeping, func() { t.Await(deadline, t.Interrupted) })
	}
	t.CheckInterrupt("sleep interrupted")
	return vm.Void
}

// GetThreads is the native that lists the live threads.
func GetThreads(t *vm.Thread, _ vm.Args) vm.Value {
	var objects []vm.Handle
	t.VM.StopTheWorld(t, func() {
		for _, other := range t.VM.Threads() {
			if other.Status() != vm.Terminated {
				objects = append(objects, t.Handle(other.Object))
			}
		}
	})
	return t.NewArrayOf("java/lang/Thread", objects...).Value()
}

func dumpThreads(t *vm.Thread, a vm.Args) vm.Value {
	traces := make([][]vm.Location, t.NonNull(a.Ref(0)).Length())
	t.VM.StopTheWorld(t, func() {
		for i := range traces {
			if other := t.VM.ThreadFor(t.Element(a.Ref(0), i)); other != nil {
				traces[i] = t.Keep(slices.AppendSeq([]vm.Location{}, other.OwnLocations)) // it may have no frame yet
			}
		}
	})
	return t.NewObjects("[Ljava/lang/StackTraceElement;", len(traces), func(i int) vm.Arg {
		if traces[i] == nil {
			return vm.Null
		}
		return NewStackTrace(t, traces[i])
	}).Value()
}

// stackTraceOf gives null for a thread that is not running.
func stackTraceOf(t *vm.Thread, a vm.Args) vm.Value {
	p, _ := t.Portray(a.Handle(0))
	if p.Locations == nil {
		return vm.Null
	}
	return NewStackTrace(t, p.Locations).Value()
}
