package lang

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
)

func object(m env.Methods) {
	identityHash(m, "hashCode()I")
	m.Add("clone()Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		if !t.IsInstance(a.Handle(0), "java/lang/Cloneable") || a.Ref(0).Shape().Kind >= heap.SoftReference {
			t.Throw("java/lang/CloneNotSupportedException", class.Of(a.Ref(0)).String())
		}
		return env.Clone(t, a.Handle(0)).Value()
	})
	m.Add("notify()V", func(t *env.Thread, a env.Args) env.Value {
		javathread.ObjectNotify(t, a.Ref(0), false)
		return env.Void
	})
	m.Add("notifyAll()V", func(t *env.Thread, a env.Args) env.Value {
		javathread.ObjectNotify(t, a.Ref(0), true)
		return env.Void
	})
	m.AddSwitching("wait(J)V", func(t *env.Thread, a env.Args) env.Outcome {
		timeout := timeoutOf(t, a.Long(1))
		if t.Holds(a.Ref(0)) {
			env.Announce(t, a.Handle(0), event.MonitorStep{Kind: event.Waiting, Millis: a.Long(1)})
		}
		if outcome := continuation.WaitUnmounted(t, a.Handle(0), a.Long(1)); outcome != env.Stayed {
			return outcome
		}
		javathread.ObjectWait(t, a.Ref(0), timeout)
		return t.ReturnFromNative(env.Void)
	})
}

func identityHash(m env.Methods, method string) {
	m.Add(method, func(t *env.Thread, a env.Args) env.Value {
		if a.Ref(0) == 0 {
			return env.Int(0)
		}
		return env.Int(t.IdentityHash(a.Ref(0)))
	})
}
