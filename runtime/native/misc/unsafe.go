package misc

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/native/lang"
	"govm/runtime/native/reflection"
	"govm/runtime/thread"
)

func unsafeRuntime(m env.Methods) {
	m.Empty("registerNatives()V")
	m.Add("arrayBaseOffset0(Ljava/lang/Class;)I", func(t *env.Thread, a env.Args) env.Value {
		arrayClass(t, a)
		return env.Int(heap.ArrayBase)
	})
	m.Add("arrayIndexScale0(Ljava/lang/Class;)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(1 << arrayClass(t, a).Record.ElementShift)
	})
	m.Add("objectFieldOffset0(Ljava/lang/reflect/Field;)J", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(fieldOf(t, a, false).Offset)
	})
	m.Add("staticFieldOffset0(Ljava/lang/reflect/Field;)J", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(fieldOf(t, a, true).Offset)
	})
	m.Add("staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		return env.Ref(fieldOf(t, a, true).Class.Mirror())
	})
	m.Add("objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J", func(t *env.Thread, a env.Args) env.Value {
		f := a.Class(1).FieldNamed(t.Symbol(a.Ref(2)))
		if f == nil || f.Injected {
			t.Throw("java/lang/InternalError", "")
		}
		return env.Long(f.Offset)
	})
	m.Add("shouldBeInitialized0(Ljava/lang/Class;)Z", func(_ *env.Thread, a env.Args) env.Value {
		return env.Bool(!a.Class(1).IsInitialized())
	})
	m.Add("ensureClassInitialized0(Ljava/lang/Class;)V", func(t *env.Thread, a env.Args) env.Value {
		t.Initialize(a.Class(1))
		return env.Void
	})
	m.Add("allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		c := env.ClassFor(t.NonNull(a.Ref(1)))
		t.CheckInstantiable(c, "java/lang/InstantiationException")
		return t.Allocate(c).Value()
	})
	m.Add("defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)"+
		"Ljava/lang/Class;", defineClass)
	m.Add("throwException(Ljava/lang/Throwable;)V", func(t *env.Thread, a env.Args) env.Value {
		t.NonNull(a.Ref(1))
		t.Rethrow(a.Handle(1))
		return env.Void
	})
	m.Add("getLoadAverage0([DI)I", loadAverage)
	m.Add("park(ZJ)V", park)
	m.Add("unpark(Ljava/lang/Object;)V", func(t *env.Thread, a env.Args) env.Value {
		if target := javathread.ThreadFor(a.Ref(1)); target != nil {
			javathread.Unpark(target)
		}
		return env.Void
	})
}

func defineClass(t *env.Thread, a env.Args) env.Value {
	data := lang.ClassBytes(t, a.Ref(2), a.Int(3), a.Int(4))
	return lang.DefineClass(t, a.Ref(5), a.Ref(1), data, a.Handle(6), "")
}

func arrayClass(t *env.Thread, a env.Args) *class.Class {
	if a.Class(1).Element == nil {
		t.Throw("java/lang/NoClassDefFoundError", "java/lang/InvalidClassException") // as on HotSpot
	}
	return a.Class(1)
}

func fieldOf(t *env.Thread, a env.Args, static bool) *class.Field {
	f := reflection.FieldFor(t, a.Ref(1))
	if f.IsStatic() != static {
		t.Throw("java/lang/IllegalArgumentException", "")
	}
	return f
}

func loadAverage(t *env.Thread, a env.Args) env.Value {
	const scale = 1 << unix.SI_LOAD_SHIFT
	var info unix.Sysinfo_t
	t.Check(unix.Sysinfo(&info))
	for i := range a.Int(2) {
		heap.Elements[float64](a.Ref(1))[i] = float64(info.Loads[i]) / scale
	}
	return a.Value(2)
}

func park(t *env.Thread, a env.Args) env.Value {
	absolute, nanos := a.Bool(1), a.Long(2)
	if absolute {
		millis := max(0, nanos) - time.Now().UnixMilli()
		nanos = min(millis, math.MaxInt64/int64(time.Millisecond)) * int64(time.Millisecond)
	}
	if t.Permit.Swap(false) || nanos < 0 || absolute && nanos == 0 {
		return env.Void
	}
	status, deadline := env.Parked, int64(thread.Forever)
	if nanos != 0 {
		status, deadline = env.ParkedTimed, thread.After(nanos)
	}
	if t.VM.Events.Parked.HasSubscribers() {
		wait := env.BeginPark(t)
		if absolute {
			wait.Until = time.UnixMilli(a.Long(2))
		} else {
			wait.Timeout = time.Duration(nanos)
		}
		defer env.EndPark(t, wait)
	}
	t.Idle(status, func() { t.Await(deadline, func() bool { return t.Permit.Swap(false) || t.Interrupted() }) })
	return env.Void
}
