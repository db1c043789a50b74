package misc

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/native/lang"
	"govm/runtime/native/reflection"
	"govm/runtime/thread"
	"govm/runtime/vm"
)

func unsafeRuntime(m vm.Methods) {
	m.Empty("registerNatives()V")
	m.Add("arrayBaseOffset0(Ljava/lang/Class;)I", func(t *vm.Thread, a vm.Args) vm.Value {
		arrayClass(t, a)
		return vm.Int(heap.ArrayBase)
	})
	m.Add("arrayIndexScale0(Ljava/lang/Class;)I", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Int(1 << arrayClass(t, a).Record.ElementShift) })
	m.Add("objectFieldOffset0(Ljava/lang/reflect/Field;)J", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Long(fieldOf(t, a, false).Offset) })
	m.Add("staticFieldOffset0(Ljava/lang/reflect/Field;)J", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Long(fieldOf(t, a, true).Offset) })
	m.Add("staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;", func(t *vm.Thread, a vm.Args) vm.Value {
		return vm.Ref(fieldOf(t, a, true).Class.Mirror())
	})
	m.Add("objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J", func(t *vm.Thread, a vm.Args) vm.Value {
		f := a.Class(1).FieldNamed(t.Symbol(a.Ref(2)))
		if f == nil || f.Injected {
			t.Throw("java/lang/InternalError", "")
		}
		return vm.Long(f.Offset)
	})
	m.Add("shouldBeInitialized0(Ljava/lang/Class;)Z", func(_ *vm.Thread, a vm.Args) vm.Value { return vm.Bool(!a.Class(1).IsInitialized()) })
	m.Add("ensureClassInitialized0(Ljava/lang/Class;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.Initialize(a.Class(1))
		return vm.Void
	})
	m.Add("allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", func(t *vm.Thread, a vm.Args) vm.Value {
		c := vm.ClassFor(t.NonNull(a.Ref(1)))
		t.CheckInstantiable(c, "java/lang/InstantiationException")
		return t.Allocate(c).Value()
	})
	m.Add("defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;", func(t *vm.Thread, a vm.Args) vm.Value {
		return lang.DefineClass(t, a.Ref(5), a.Ref(1), lang.ClassBytes(t, a.Ref(2), a.Int(3), a.Int(4)), a.Handle(6), "")
	})
	m.Add("throwException(Ljava/lang/Throwable;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.NonNull(a.Ref(1))
		t.Rethrow(a.Handle(1))
		return vm.Void
	})
	m.Add("getLoadAverage0([DI)I", loadAverage)
	m.Add("park(ZJ)V", park)
	m.Add("unpark(Ljava/lang/Object;)V", func(t *vm.Thread, a vm.Args) vm.Value {
		if target := t.VM.ThreadFor(a.Ref(1)); target != nil {
			target.Unpark()
		}
		return vm.Void
	})
}

func arrayClass(t *vm.Thread, a vm.Args) *class.Class {
	if a.Class(1).Element == nil {
		t.Throw("java/lang/NoClassDefFoundError", "java/lang/InvalidClassException") // as on HotSpot
	}
	return a.Class(1)
}

func fieldOf(t *vm.Thread, a vm.Args, static bool) *class.Field {
	f := reflection.FieldFor(t, a.Ref(1))
	if f.IsStatic() != static {
		t.Throw("java/lang/IllegalArgumentException", "")
	}
	return f
}

func loadAverage(t *vm.Thread, a vm.Args) vm.Value {
	const scale = 1 << unix.SI_LOAD_SHIFT
	var info unix.Sysinfo_t
	t.Check(unix.Sysinfo(&info))
	for i := range a.Int(2) {
		heap.Elements[float64](a.Ref(1))[i] = float64(info.Loads[i]) / scale
	}
	return a.Value(2)
}

func park(t *vm.Thread, a vm.Args) vm.Value {
	absolute, nanos := a.Bool(1), a.Long(2)
	if absolute {
		millis := max(0, nanos) - time.Now().UnixMilli()
		nanos = min(millis, math.MaxInt64/int64(time.Millisecond)) * int64(time.Millisecond)
	}
	if t.Permit.Swap(false) || nanos < 0 || absolute && nanos == 0 {
		return vm.Void
	}
	status, deadline := vm.Parked, int64(thread.Forever)
	if nanos != 0 {
		status, deadline = vm.ParkedTimed, thread.After(nanos)
	}
	t.Idle(status, func() { t.Await(deadline, func() bool { return t.Permit.Swap(false) || t.Interrupted() }) })
	return vm.Void
}
