package lang

import (
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

func threadNatives(m env.Methods) {
	// Linux ignores the priorities of ordinary threads, and the interrupt event is Windows's.
	m.Empty("registerNatives()V", "setPriority0(I)V", "clearInterruptEvent()V")
	m.Add("yield()V", yield)
	m.Add("sleep(J)V", func(t *env.Thread, a env.Args) env.Value { return sleep(t, a, timeoutOf(t, a.Long(0))) })
	m.Add("sleep0(J)V", func(t *env.Thread, a env.Args) env.Value { return sleep(t, a, time.Duration(a.Long(0))) })
	m.Add("start0()V", func(t *env.Thread, a env.Args) env.Value {
		javathread.Start(t, a.Handle(0))
		return env.Void
	})
	m.Add("getNextThreadIdOffset()J", func(t *env.Thread, _ env.Args) env.Value {
		var at heap.Meta
		loader.WithMetaspace(t, func() (err error) {
			at, err = t.VM.Boot.Arena.Allocate(8)
			return err
		})
		*(*int64)(at.Pointer()) = *env.ThreadNumber.At(t.Object) + 1 // the main thread asks, when it makes the second
		return env.Long(uintptr(at.Pointer()))
	})
	m.Add("getStackTrace0()Ljava/lang/Object;", stackTraceOf)
	carrierNatives(m)
	m.Add("isAlive()Z", func(t *env.Thread, a env.Args) env.Value {
		return env.Bool(javathread.ThreadFor(a.Ref(0)) != nil)
	})
	m.Add("holdsLock(Ljava/lang/Object;)Z", func(t *env.Thread, a env.Args) env.Value {
		return env.Bool(t.Holds(t.NonNull(a.Ref(0))))
	})
	m.Add("getThreads()[Ljava/lang/Thread;", GetThreads)
	m.Add("dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dumpThreads)

	ifAlive := func(method string, act func(t, target *env.Thread, a env.Args)) {
		m.Add(method, func(t *env.Thread, a env.Args) env.Value {
			if target := javathread.ThreadFor(a.Ref(0)); target != nil {
				act(t, target, a)
			}
			return env.Void
		})
	}
	ifAlive("interrupt0()V", func(_, target *env.Thread, _ env.Args) {
		target.Permit.Store(true)
		target.Wake()
	})
	ifAlive("stop0(Ljava/lang/Object;)V", func(t, target *env.Thread, a env.Args) {
		javathread.Stop(t, target, a.Handle(1))
	})
	ifAlive("suspend0()V", func(_, target *env.Thread, _ env.Args) { javathread.Suspend(target, true) })
	ifAlive("resume0()V", func(_, target *env.Thread, _ env.Args) { javathread.Suspend(target, false) })
	ifAlive("setNativeName(Ljava/lang/String;)V", func(t, target *env.Thread, a env.Args) {
		if target == t {
			javathread.SetNativeName(t, t.String(a.Ref(1)))
		}
	})
}

func yield(t *env.Thread, _ env.Args) env.Value {
	t.Blocked(func() { _, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }) // which cannot fail
	return env.Void
}

func timeoutOf(t *env.Thread, millis int64) time.Duration {
	if millis < 0 {
		t.Throw(illegalArgument, "timeout value is negative")
	}
	return time.Duration(min(millis, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond
}

func sleep(t *env.Thread, a env.Args, timeout time.Duration) env.Value {
	if slept := &t.VM.Events.Slept; slept.HasSubscribers() {
		defer slept.Publish(event.Wait{Thread: t.Base(), Since: thread.Now(), Timeout: timeout})
	}
	if timeout == 0 {
		yield(t, a)
	} else {
		deadline := thread.After(int64(timeout))
		t.Idle(env.Sleeping, func() { t.Await(deadline, t.Interrupted) })
	}
	javathread.CheckInterrupt(t, "sleep interrupted")
	return env.Void
}

// GetThreads is the native that lists the live threads.
func GetThreads(t *env.Thread, _ env.Args) env.Value {
	var objects []env.Handle
	t.VM.StopTheWorld(t, func() {
		for _, other := range javathread.Threads(t.VM) {
			if other.Status() != env.Terminated && !other.IsAgent {
				objects = append(objects, t.Handle(other.Object))
			}
		}
	})
	return t.NewArrayOf("java/lang/Thread", objects...).Value()
}

func dumpThreads(t *env.Thread, a env.Args) env.Value {
	traces := make([][]stack.Location, t.NonNull(a.Ref(0)).Length())
	t.VM.StopTheWorld(t, func() {
		for i := range traces {
			if other := javathread.ThreadFor(t.Element(a.Ref(0), i)); other != nil {
				traces[i] = t.Keep(slices.AppendSeq([]stack.Location{}, other.OwnLocations)) // it may have no frame yet
			}
		}
	})
	return t.NewObjects("[Ljava/lang/StackTraceElement;", len(traces), func(i int) env.Arg {
		if traces[i] == nil {
			return env.Null
		}
		return NewStackTrace(t, traces[i])
	}).Value()
}

// stackTraceOf gives null for a thread that is not running.
func stackTraceOf(t *env.Thread, a env.Args) env.Value {
	p, _ := continuation.DescribeThread(t, a.Handle(0))
	if p.Locations == nil {
		return env.Null
	}
	return NewStackTrace(t, p.Locations).Value()
}
