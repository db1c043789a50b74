package lang

import (
	"govm/runtime/class"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/env"
)

// carrierNatives are those of Thread that tell a virtual thread from its carrier.
func carrierNatives(m env.Methods) {
	m.Empty("ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
	m.Add("currentCarrierThread()Ljava/lang/Thread;", func(t *env.Thread, _ env.Args) env.Value {
		return env.Ref(t.Object)
	})
	m.Add("setCurrentThread(Ljava/lang/Thread;)V", func(t *env.Thread, a env.Args) env.Value {
		t.Current = a.Ref(1)
		return env.Void
	})
	m.Add("scopedValueCache()[Ljava/lang/Object;", func(t *env.Thread, _ env.Args) env.Value {
		return env.Ref(t.ScopedValues)
	})
	m.Add("setScopedValueCache([Ljava/lang/Object;)V", func(t *env.Thread, a env.Args) env.Value {
		t.ScopedValues = a.Ref(0)
		return env.Void
	})
}

func continuationNatives(m env.Methods) {
	m.Empty("registerNatives()V")
	m.AddSwitching("enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V", continuation.Enter)
	m.AddSwitching("doYield()I", continuation.Yield)
	m.Add("isPinned0(Ljdk/internal/vm/ContinuationScope;)I", func(t *env.Thread, _ env.Args) env.Value {
		return env.Int(continuation.PinningOf(t))
	})
	m.Add("pin()V", func(t *env.Thread, _ env.Args) env.Value {
		t.Pins++
		return env.Void
	})
	m.Add("unpin()V", func(t *env.Thread, _ env.Args) env.Value {
		t.Pins--
		return env.Void
	})
}

func virtualThread(m env.Methods) {
	m.Empty("registerNatives()V", "postPinnedEvent(Ljava/lang/String;)V")
	m.Add("notifyJvmtiStart()V", func(t *env.Thread, _ env.Args) env.Value {
		t.SetInTransition(false)
		t.VM.Events.VirtualThreadStarted.Publish(t.Base())
		return env.Void
	})
	m.Add("notifyJvmtiEnd()V", func(t *env.Thread, _ env.Args) env.Value {
		t.VM.Events.VirtualThreadEnded.Publish(t.Base())
		t.AwaitResumption()
		t.SetInTransition(true)
		return env.Void
	})
	transition := func(t *env.Thread, a env.Args) env.Value {
		t.AwaitResumption()
		t.SetInTransition(a.Bool(1))
		return env.Void
	}
	m.Add("notifyJvmtiMount(Z)V", transition)
	m.Add("notifyJvmtiUnmount(Z)V", transition)
	m.Add("notifyJvmtiHideFrames(Z)V", transition)
	m.Add("notifyJvmtiDisableSuspend(Z)V", func(t *env.Thread, a env.Args) env.Value {
		t.AwaitResumption()
		debug.SetUnsuspendable(t, a.Bool(0))
		return env.Void
	})
	m.Add("takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;", func(t *env.Thread, _ env.Args) env.Value {
		return env.Ref(continuation.TakeUnblocked(t))
	})
}

const snapshotClass = "jdk/internal/vm/ThreadSnapshot"

func threadSnapshot(m env.Methods) {
	m.Add("create(Ljava/lang/Thread;)L"+snapshotClass+";", func(t *env.Thread, a env.Args) env.Value {
		const parking, entering, waiting = 0, 1, 2
		p, alive := continuation.DescribeThread(t, a.Handle(0))
		if !alive {
			return env.Null
		}
		set := func(object env.Handle, name string, value env.Arg) {
			t.SetField(class.Of(object.Ref()).FieldNamed(name), object.Ref(), value.Value())
		}
		kind, blocker := waiting, p.Awaited
		switch p.Status {
		case env.Blocked:
			kind = entering
		case env.Parked, env.ParkedTimed:
			kind, blocker = parking, t.Handle(env.ThreadParkBlocker.Get(t, a.Ref(0)))
		default:
		}
		snapshot, trace := t.Allocate(t.Class(snapshotClass)), NewStackTrace(t, p.Locations)
		t.CallStatic(elementClass, "of", "([L"+elementClass+";)[L"+elementClass+";", trace)
		set(snapshot, "name", env.Ref(env.ThreadName.Get(t, a.Ref(0))))
		set(snapshot, "threadStatus", env.Int(p.Status))
		set(snapshot, "carrierThread", p.Carrier)
		set(snapshot, "stackTrace", trace)
		set(snapshot, "blockerTypeOrdinal", env.Int(kind))
		set(snapshot, "blockerObject", blocker)
		set(snapshot, "locks", t.NewObjects(snapshotClass+"$ThreadLock", len(p.Monitors), func(i int) env.Arg {
			lock := t.Allocate(t.Class(snapshotClass + "$ThreadLock"))
			set(lock, "depth", env.Int(p.Monitors[i].Frame))
			set(lock, "typeOrdinal", env.Bool(p.Monitors[i].Object.IsNull())) // locked, or eliminated
			set(lock, "obj", p.Monitors[i].Object)
			return lock
		}))
		return snapshot.Value()
	})
}
