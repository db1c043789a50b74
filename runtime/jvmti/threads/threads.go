// Package threads has JVMTI's functions for threads, platform and virtual, for their groups, stack traces and monitors,
// and for suspending them.
package threads

import (
	"cmp"
	"slices"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// Register adds the family.
func Register(t *jvmti.Table) {
	t.Offer(jvmti.CanSignalThread)
	t.Add(
		jvmti.InLivePhase(4, "GetAllThreads", 0, func(c *jvmti.Call) { jvmti.Results(c, 1, platformThreads(c, nil)) }),
		jvmti.InLivePhase(7, "StopThread", jvmti.CanSignalThread, stopThread),
		jvmti.InLivePhase(8, "InterruptThread", jvmti.CanSignalThread, interruptThread),
		jvmti.InLivePhase(9, "GetThreadInfo", 0, getThreadInfo),
		jvmti.InLivePhase(12, "RunAgentThread", 0, runAgentThread),
		jvmti.InLivePhase(17, "GetThreadState", 0, getThreadState),
		jvmti.Function{Index: 18, Name: "GetCurrentThread", Phases: jvmti.Start | jvmti.Live, Run: getCurrentThread},
	)
	registerGroups(t)
	registerTraces(t)
	registerMonitors(t)
	registerSuspension(t)
}

// liveThreads lists the platform threads in the order of their start. The world is stopped.
func liveThreads(vm *env.VM) []*env.Thread {
	all := slices.DeleteFunc(javathread.Threads(vm), func(t *env.Thread) bool {
		return t.Status() == env.Terminated || jvmti.IsHidden(t)
	})
	slices.SortFunc(all, func(a, b *env.Thread) int { return cmp.Compare(a.Born, b.Born) })
	return all
}

// platformThreads returns local references to the live threads that are wanted, or for nil to all.
func platformThreads(c *jvmti.Call, isWanted func(*env.Thread) bool) (threads []jni.Object) {
	c.Pause(func() {
		for _, t := range liveThreads(c.Thread.VM) {
			if isWanted == nil || isWanted(t) {
				threads = append(threads, c.JNI.Local(t.Object))
			}
		}
	})
	return threads
}

func getCurrentThread(c *jvmti.Call) { *jvmti.Out[jni.Object](c, 1) = c.JNI.Local(c.Thread.Current) }

func getThreadState(c *jvmti.Call) {
	object, result := c.ThreadObject(1), jvmti.Out[int32](c, 2)
	c.Pause(func() { *result = stateOf(c, object.Ref()) })
}

// stateOf returns a thread's state, whose low bits are those of an env.Status. The world is stopped.
func stateOf(c *jvmti.Call, object heap.Ref) int32 {
	const carrying, suspended, interrupted, inNative = 0x91, 0x100000, 0x200000, 0x400000
	s, isAlive := c.StackOf(object)
	if !isAlive {
		return int32(statusOfDead(c.Thread, object))
	}
	state := int32(s.Status)
	if s.IsCarrier {
		state = carrying
	}
	if isSuspended(object) {
		state |= suspended
	}
	if *env.ThreadInterrupted.At(object) {
		state |= interrupted
	}
	if state&int32(env.Runnable) == int32(env.Runnable) && !s.IsCopy && isInNative(s.Stack) {
		state |= inNative
	}
	return state
}

// statusOfDead tells a thread that has ended from one that has not started, whose status is 0.
func statusOfDead(t *env.Thread, object heap.Ref) env.Status {
	if continuation.IsVirtual(object) {
		if continuation.HasStarted(t, object) {
			return env.Terminated
		}
		return 0
	}
	if holder := t.HolderOf(object); holder != 0 {
		return *env.ThreadStatus.At(holder)
	}
	return 0
}

func isInNative(t *env.Thread) bool {
	for f := range t.ThawedFrames() {
		return f.Method().Flags.Has(classfile.Native)
	}
	return true
}

// threadInfo is jvmtiThreadInfo.
type threadInfo struct {
	name          uintptr
	priority      int32
	isDaemon      bool
	group, loader jni.Object
}

var (
	threadGroup  = env.RefField{Class: env.ThreadClass, Name: "group"}
	threadLoader = env.RefField{Class: env.ThreadClass, Name: "contextClassLoader"}
)

func getThreadInfo(c *jvmti.Call) {
	const normalPriority = 5
	t := c.Thread
	object := c.ThreadObject(1)
	result := jvmti.Out[threadInfo](c, 2)
	info := threadInfo{priority: normalPriority, isDaemon: true}
	if continuation.IsVirtual(object.Ref()) {
		group := t.GetField(t.Static(env.ThreadClass+"$Constants", "VTHREAD_GROUP"), 0).Ref()
		if continuation.IsAlive(t, object.Ref()) || !continuation.HasStarted(t, object.Ref()) {
			info.group = c.JNI.Local(group)
		}
	} else if holder := t.HolderOf(object.Ref()); holder != 0 {
		info.priority, info.isDaemon = *env.ThreadPriority.At(holder), *env.ThreadDaemon.At(holder)
		if *env.ThreadStatus.At(holder) != env.Terminated {
			info.group = c.JNI.Local(threadGroup.Get(t, holder))
		}
	}
	info.loader = c.JNI.Local(threadLoader.Get(t, object.Ref()))
	info.name = newName(c, env.ThreadName.Get(t, object.Ref()))
	*result = info
}

// newName returns a java.lang.String as a C string that the agent is to deallocate. Null is empty.
func newName(c *jvmti.Call, name heap.Ref) uintptr {
	if name == 0 {
		return c.NewText("")
	}
	return c.NewText(c.Thread.Symbol(name))
}

func stopThread(c *jvmti.Call) {
	object, exception := c.LiveThread(1), c.Object(2)
	if target := javathread.ThreadFor(object.Ref()); target != nil && target != c.Thread {
		javathread.Stop(c.Thread, target, exception)
		c.Pause(func() { debug.RefreshAll(c.Thread.VM) })
		return
	}
	c.WithStoppedStack(object, func(s jvmti.Stack) {
		jvmti.Require(s.Stack == c.Thread || isSuspended(object.Ref()), jvmti.ErrThreadNotSuspended)
		jvmti.Require(!s.IsCopy, jvmti.ErrOpaqueFrame)
		s.Stack.AsyncException = exception.Ref()
		s.Stack.RequestPoll()
		debug.Refresh(s.Stack)
	})
}

func interruptThread(c *jvmti.Call) {
	object := c.LiveThread(1)
	if continuation.IsVirtual(object.Ref()) {
		c.Thread.CallVirtual(object, "interrupt", "()V")
	} else if target := javathread.ThreadFor(object.Ref()); target != nil {
		*env.ThreadInterrupted.At(object.Ref()) = true
		target.Permit.Store(true)
		target.Wake()
	}
}

func runAgentThread(c *jvmti.Call) {
	const minPriority, maxPriority = 1, 10
	object := c.ThreadOf(jni.Object(c.Pointer(1)))
	environment := c.Env.Pointer()
	function := c.Pointer(2)
	argument := c.Pointer(3)
	jvmti.Require(function != 0, jvmti.ErrNullPointer)
	jvmti.Require(!continuation.IsVirtual(object.Ref()), jvmti.ErrUnsupportedOperation)
	jvmti.Require(c.Int(4) >= minPriority && c.Int(4) <= maxPriority, jvmti.ErrInvalidPriority)
	jvmti.Require(javathread.ThreadFor(object.Ref()) == nil, jvmti.ErrInvalidThread)
	holder := c.Thread.HolderOf(object.Ref())
	*env.ThreadPriority.At(holder), *env.ThreadDaemon.At(holder) = int32(c.Int(4)), true
	javathread.StartAgent(c.Thread, object, func(t *env.Thread) {
		j := jni.Of(t)
		j.CallC(function, func() []uintptr { return []uintptr{environment, j.Pointer(), argument} })
	})
}
