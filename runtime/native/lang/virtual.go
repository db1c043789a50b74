package lang

import "govm/runtime/vm"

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
