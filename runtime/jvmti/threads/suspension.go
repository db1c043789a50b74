package threads

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

func registerSuspension(t *jvmti.Table) {
	row := func(index int, name string, change func(*jvmti.Call, bool), suspends bool) jvmti.Function {
		return jvmti.InLivePhase(index, name, jvmti.CanSuspend, func(c *jvmti.Call) { change(c, suspends) })
	}
	virtualRow := func(index int, name string, suspends bool) jvmti.Function {
		f := row(index, name, changeAllVirtual, suspends)
		f.Since, f.Needs = 21, f.Needs|jvmti.CanSupportVirtualThreads
		return f
	}
	t.Offer(jvmti.CanSuspend)
	t.Add(
		row(5, "SuspendThread", changeOne, true),
		row(6, "ResumeThread", changeOne, false),
		row(92, "SuspendThreadList", changeList, true),
		row(93, "ResumeThreadList", changeList, false),
		virtualRow(118, "SuspendAllVirtualThreads", true),
		virtualRow(119, "ResumeAllVirtualThreads", false),
	)
}

// isSuspended also counts JDK 17's Thread.suspend. The world is stopped.
func isSuspended(object heap.Ref) bool {
	if debug.IsSuspended(object) {
		return true
	}
	if continuation.IsVirtual(object) {
		return false
	}
	t := javathread.ThreadFor(object)
	return t != nil && javathread.IsSuspended(t) && !t.Debug.Suspends
}

// changeInPause runs a function that changes who is suspended. A caller that has suspended itself waits here.
func changeInPause(c *jvmti.Call, change func()) {
	c.Pause(func() {
		change()
		debug.RefreshAll(c.Thread.VM)
	})
	c.Thread.AwaitResumption()
}

func setSuspended(c *jvmti.Call, object heap.Ref, suspends bool) {
	c.RequireAlive(object)
	jvmti.Require(!suspends || !isSuspended(object), jvmti.ErrThreadSuspended)
	jvmti.Require(suspends || isSuspended(object), jvmti.ErrThreadNotSuspended)
	if !suspends && !debug.IsSuspended(object) {
		javathread.Suspend(javathread.ThreadFor(object), false)
	}
	debug.SetSuspended(object, suspends)
}

func changeOne(c *jvmti.Call, suspends bool) {
	object := c.ThreadObject(1)
	changeInPause(c, func() { setSuspended(c, object.Ref(), suspends) })
}

func changeList(c *jvmti.Call, suspends bool) {
	threads := jvmti.List[jni.Object](c, 1, 2)
	results := unsafe.Slice(jvmti.Out[jvmti.Error](c, 3), len(threads))
	changeInPause(c, func() {
		for i, o := range threads {
			results[i] = jvmti.Catch(func() { setSuspended(c, c.ThreadOf(o).Ref(), suspends) })
		}
	})
}

func changeAllVirtual(c *jvmti.Call, suspends bool) {
	var exceptions []env.Handle
	if c.Int(1) != 0 {
		exceptions = threadList(c, 1)
	}
	for _, object := range exceptions {
		jvmti.Require(continuation.IsVirtual(object.Ref()), jvmti.ErrInvalidThread)
	}
	changeInPause(c, func() { debug.SetVirtualSuspended(suspends, refsOf(exceptions)) })
}
