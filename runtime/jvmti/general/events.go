package general

import (
	"runtime"

	"govm/gc"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/thread"
)

func registerEvents(t *jvmti.Table) {
	events := t.VM.Events
	t.Watch(jvmti.ThreadStart, jvmti.Source{Subscribe: func() func() {
		return events.ThreadStarted.Subscribe(func(base *thread.Thread) {
			jvmti.Post(env.ThreadOf(&base.Mutator), jvmti.ThreadStart, nil)
		})
	}})
	events.ThreadEnded.Subscribe(func(base *thread.Thread) {
		ending := env.ThreadOf(&base.Mutator)
		jvmti.Post(ending, jvmti.ThreadEnd, nil)
		jvmti.ForgetThread(ending, jvmti.KeyOf(ending.Object))
	})
	t.Offer(jvmti.CanGenerateNativeMethodBindEvents)
	t.Watch(jvmti.NativeMethodBind, jvmti.Source{Subscribe: func() func() { return jni.Bindings.Subscribe(postBind) }})
	t.Offer(jvmti.CanGenerateResourceExhaustionHeapEvents | jvmti.CanGenerateResourceExhaustionThreadsEvents)
	t.Watch(jvmti.ResourceExhausted, jvmti.Source{Subscribe: func() func() {
		return events.OutOfMemory.Subscribe(func(e event.OutOfMemory) {
			if e.Message == gc.ErrHeapSpace.Error() || e.Message == gc.ErrOverheadLimit.Error() {
				postExhausted(e, throwsError|heapIsFull)
			} else {
				postExhausted(e, throwsError)
			}
		})
	}})
	t.Watch(jvmti.ResourceExhausted, jvmti.Source{Subscribe: func() func() {
		return events.ThreadRefused.Subscribe(func(e event.OutOfMemory) { postExhausted(e, throwsError|noMoreThreads) })
	}})
}

func postBind(b *jni.Binding) {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	jvmti.Post(b.Thread, jvmti.NativeMethodBind, func(*jni.Env) []uintptr {
		return []uintptr{uintptr(jni.IDOfMethod(b.Method)), b.Address, jvmti.Share(&pinned, &b.Address)}
	})
}

// The flags of a ResourceExhausted event.
const throwsError, heapIsFull, noMoreThreads = 1, 2, 4

func postExhausted(e event.OutOfMemory, flags uintptr) {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	jvmti.Post(env.ThreadOf(&e.Thread.Mutator), jvmti.ResourceExhausted, func(*jni.Env) []uintptr {
		return []uintptr{flags, 0, jvmti.ShareText(&pinned, e.Message)}
	})
}
