package lang

import "govm/runtime/vm"

func reference(m vm.Methods) {
	m.Add("refersTo0(Ljava/lang/Object;)Z", refersTo)
	m.Add("clear0()V", func(t *vm.Thread, a vm.Args) vm.Value {
		t.ClearReferent(a.Ref(0))
		return vm.Void
	})
	m.Add("hasReferencePendingList()Z", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Bool(t.HasPendingReferences()) })
	m.Add("getAndClearReferencePendingList()Ljava/lang/ref/Reference;", func(t *vm.Thread, _ vm.Args) vm.Value {
		return vm.Ref(t.TakePendingReferences())
	})
	m.Add("waitForReferencePendingList()V", func(t *vm.Thread, _ vm.Args) vm.Value {
		t.AwaitPendingReferences()
		return vm.Void
	})
}

func refersTo(t *vm.Thread, a vm.Args) vm.Value {
	return vm.Bool(t.LoadReferent(a.Ref(0), false) == a.Ref(1))
}
