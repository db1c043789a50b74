package lang

import (
	"govm/runtime/class"
	"govm/runtime/vm"
)

// carrierNatives are those of Thread that tell a virtual thread from its carrier.
func carrierNatives(m vm.Methods) {
	m.Empty("ensureMaterializedForStackWalk(Ljava/lang/Object;)V")
	m.Add("currentCarrierThread()Ljava/lang/Thread;", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Ref(t.Object) })
	m.Add("setCurrentThread(Ljava/lang/Thread;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.Current = a.Ref(1)
		return vm.Void
	})
	m.Add("scopedValueCache()[Ljava/lang/Object;", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Ref(t.ScopedValues) })
	m.Add("setScopedValueCache([Ljava/lang/Object;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.ScopedValues = a.Ref(0)
		return vm.Void
	})
}

func continuation(m vm.Methods) {
	m.Empty("registerNatives()V")
	m.Add("enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V", func(t *vm.Thread, _ vm.Args) vm.Value { return t.EnterContinuation() })
	m.Add("doYield()I", func(t *vm.Thread, _ vm.Args) vm.Value { return t.Yield() })
	m.Add("isPinned0(Ljdk/internal/vm/ContinuationScope;)I", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Int(t.Pinning()) })
	m.Add("pin()V", func(t *vm.Thread, _ vm.Args) vm.Value {
		t.Pins++
		return vm.Void
	})
	m.Add("unpin()V", func(t *vm.Thread, _ vm.Args) vm.Value {
		t.Pins--
		return vm.Void
	})
}

func virtualThread(m vm.Methods) {
	// There is no debugger and no flight recorder to tell.
	m.Empty("registerNatives()V", "notifyJvmtiStart()V", "notifyJvmtiEnd()V", "notifyJvmtiMount(Z)V", "notifyJvmtiUnmount(Z)V",
		"notifyJvmtiHideFrames(Z)V", "notifyJvmtiDisableSuspend(Z)V", "postPinnedEvent(Ljava/lang/String;)V")
	m.Add("takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Ref(t.TakeUnblocked()) })
}

const snapshotClass = "jdk/internal/vm/ThreadSnapshot"

func threadSnapshot(m vm.Methods) {
	m.Add("create(Ljava/lang/Thread;)L"+snapshotClass+";", func(t *vm.Thread, a vm.Args) vm.Value {
		const parking, entering, waiting = 0, 1, 2
		p, alive := t.Portray(a.Handle(0))
		if !alive {
			return vm.Null
		}
		set := func(object vm.Handle, name string, value vm.Arg) {
			t.SetField(class.Of(object.Ref()).FieldNamed(name), object.Ref(), value.Value())
		}
		kind, blocker := waiting, p.Awaited
		switch p.Status {
		case vm.Blocked:
			kind = entering
		case vm.Parked, vm.ParkedTimed:
			kind, blocker = parking, t.Handle(vm.ThreadParkBlocker.Get(t, a.Ref(0)))
		default:
		}
		snapshot, trace := t.Allocate(t.Class(snapshotClass)), NewStackTrace(t, p.Locations)
		t.CallStatic(elementClass, "of", "([L"+elementClass+";)[L"+elementClass+";", trace)
		set(snapshot, "name", vm.Ref(vm.ThreadName.Get(t, a.Ref(0))))
		set(snapshot, "threadStatus", vm.Int(p.Status))
		set(snapshot, "carrierThread", p.Carrier)
		set(snapshot, "stackTrace", trace)
		set(snapshot, "blockerTypeOrdinal", vm.Int(kind))
		set(snapshot, "blockerObject", blocker)
		set(snapshot, "locks", t.NewObjects(snapshotClass+"$ThreadLock", len(p.Monitors), func(i int) vm.Arg {
			lock := t.Allocate(t.Class(snapshotClass + "$ThreadLock"))
			set(lock, "depth", vm.Int(p.Monitors[i].Frame))
			set(lock, "typeOrdinal", vm.Bool(p.Monitors[i].Object.IsNull())) // locked, or eliminated
			set(lock, "obj", p.Monitors[i].Object)
			return lock
		}))
		return snapshot.Value()
	})
}
