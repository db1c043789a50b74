package threads

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/stack"
)

// Since this release, a thread in Object.wait does not contend for the monitor until it is notified.
const waitersDoNotContend = 23

func registerMonitors(t *jvmti.Table) {
	const owned, withDepths = jvmti.CanGetOwnedMonitorInfo, jvmti.CanGetOwnedMonitorStackDepthInfo
	t.Offer(owned | withDepths | jvmti.CanGetCurrentContendedMonitor | jvmti.CanGetMonitorInfo)
	t.Add(
		jvmti.InLivePhase(10, "GetOwnedMonitorInfo", owned, func(c *jvmti.Call) {
			var objects []jni.Object
			for _, monitor := range ownedMonitors(c) {
				objects = append(objects, monitor.object)
			}
			jvmti.Results(c, 2, objects)
		}),
		jvmti.InLivePhase(153, "GetOwnedMonitorStackDepthInfo", withDepths, func(c *jvmti.Call) {
			jvmti.Results(c, 2, ownedMonitors(c))
		}),
		jvmti.InLivePhase(11, "GetCurrentContendedMonitor", jvmti.CanGetCurrentContendedMonitor, getContended),
		jvmti.InLivePhase(59, "GetObjectMonitorUsage", jvmti.CanGetMonitorInfo, getUsage),
	)
}

// entry is one entering of a monitor, by the frame at a depth, or for -1 by C.
type entry struct {
	object heap.Ref
	depth  int32
}

// entriesOf lists a thread's entries from the top frame on, without those of a monitor that it waits on.
func entriesOf(object heap.Ref, s jvmti.Stack) (entries []entry) {
	t, frames := s.Stack, debug.FramesOf(object, s.Whereabouts)
	held, depth := t.Held, int32(0)
	if virtual, _ := t.VirtualEntry(); s.IsCarrier {
		held = int(*virtual.FP.Slot(stack.EntryHeld))
	}
	for f := range s.Frames {
		for _, monitor := range t.MonitorsOf(f, held) {
			if monitor.Object == 0 {
				monitor.Object = frames.Removed(f, monitor.Index)
			}
			entries = append(entries, entry{monitor.Object, depth})
		}
		held -= t.LocksOf(f, held)
		depth++
	}
	for i := 0; i < held && !continuation.IsVirtual(object); i++ {
		entries = append(entries, entry{t.Locks[i].Object, -1})
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.object == 0 || e.object == t.Awaited })
}

// ownedMonitor is jvmtiMonitorStackDepthInfo.
type ownedMonitor struct {
	object jni.Object
	depth  int32
}

func ownedMonitors(c *jvmti.Call) (owned []ownedMonitor) {
	object := c.LiveThread(1)
	if debug.IsStarted() {
		debug.MakeObjects(c.Thread, object, stack.Frame.HasElidedMonitors)
	}
	c.WithStack(object, func(s jvmti.Stack) {
		listed := make(map[heap.Ref]bool)
		for _, e := range entriesOf(object.Ref(), s) {
			if !listed[e.object] {
				listed[e.object], owned = true, append(owned, ownedMonitor{c.JNI.Local(e.object), e.depth})
			}
		}
	})
	return owned
}

func contends(vm *env.VM, status env.Status) bool {
	return status == env.Blocked || vm.Feature < waitersDoNotContend
}

func getContended(c *jvmti.Call) {
	object, result := c.ThreadObject(1), jvmti.Out[jni.Object](c, 2)
	c.WithStack(object, func(s jvmti.Stack) {
		*result = 0
		if !s.IsCarrier && contends(c.Thread.VM, s.Status) {
			*result = c.JNI.Local(s.Stack.Awaited)
		}
	})
}

// usage is jvmtiMonitorUsage.
type usage struct {
	owner                      jni.Object
	entryCount, contenderCount int32
	contenders                 uintptr
	waiterCount                int32
	waiters                    uintptr
}

// getUsage tells of platform threads only, as the specification has it.
func getUsage(c *jvmti.Call) {
	object, result := c.Object(1), jvmti.Out[usage](c, 2)
	var found usage
	var contenders, waiters []jni.Object
	c.Pause(func() {
		for _, t := range liveThreads(c.Thread.VM) {
			s, _ := c.StackOf(t.Object)
			for _, e := range entriesOf(t.Object, s) {
				if e.object == object.Ref() {
					found.owner = c.JNI.Local(t.Object)
					found.entryCount++
				}
			}
			if s.IsCarrier || t.Awaited != object.Ref() {
				continue
			}
			if contends(t.VM, s.Status) {
				contenders = append(contenders, c.JNI.Local(t.Object))
			}
			if s.Status != env.Blocked {
				waiters = append(waiters, c.JNI.Local(t.Object))
			}
		}
	})
	found.contenderCount, found.contenders = int32(len(contenders)), jvmti.NewArray(c, contenders)
	found.waiterCount, found.waiters = int32(len(waiters)), jvmti.NewArray(c, waiters)
	*result = found
}
