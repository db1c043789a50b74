package lang

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/thread"
	"govm/runtime/vm"
)

func object(m vm.Methods) {
	m.Shortcut("getClass()Ljava/lang/Class;", code.GetClass, 0)
	identityHash(m, "hashCode()I")
	m.Add("clone()Ljava/lang/Object;", func(t *vm.Thread, a vm.Args) vm.Value {
		if !t.IsInstance(a.Handle(0), "java/lang/Cloneable") || a.Ref(0).Shape().Kind >= heap.SoftReference {
			t.Throw("java/lang/CloneNotSupportedException", class.Of(a.Ref(0)).String())
		}
		return t.Clone(a.Handle(0)).Value()
	})
	m.Add("notify()V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.ObjectNotify(a.Ref(0), false)
		return vm.Void
	})
	m.Add("notifyAll()V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.ObjectNotify(a.Ref(0), true)
		return vm.Void
	})
	m.Add("wait(J)V", func(t *vm.Thread, a vm.Args) vm.Value {
		deadline := int64(thread.Forever)
		if millis := a.Long(1); millis != 0 {
			deadline = deadlineAfter(t, millis)
		}
		if !t.WaitUnmounted(a.Handle(0), a.Long(1)) {
			t.ObjectWait(a.Ref(0), deadline)
		}
		return vm.Void
	})
}

func identityHash(m vm.Methods, method string) {
	m.Add(method, func(t *vm.Thread, a vm.Args) vm.Value {
		if a.Ref(0) == 0 {
			return vm.Int(0)
		}
		return vm.Int(t.IdentityHash(a.Ref(0)))
	})
	m.Shortcut(method, code.IdentityHash, 0)
}
