package lang

import (
	"govm/runtime/env"
)

func reference(m env.Methods) {
	m.Add("refersTo0(Ljava/lang/Object;)Z", refersTo)
	m.Add("clear0()V", func(t *env.Thread, a env.Args) env.Value {
		t.ClearReferent(a.Ref(0))
		return env.Void
	})
	m.Add("hasReferencePendingList()Z", func(t *env.Thread, _ env.Args) env.Value {
		return env.Bool(env.HasPendingReferences(t))
	})
	m.Add("getAndClearReferencePendingList()Ljava/lang/ref/Reference;", func(t *env.Thread, _ env.Args) env.Value {
		return env.Ref(env.TakePendingReferences(t))
	})
	m.Add("waitForReferencePendingList()V", func(t *env.Thread, _ env.Args) env.Value {
		env.AwaitPendingReferences(t)
		return env.Void
	})
}

func refersTo(t *env.Thread, a env.Args) env.Value {
	return env.Bool(t.LoadReferent(a.Ref(0), false) == a.Ref(1))
}
