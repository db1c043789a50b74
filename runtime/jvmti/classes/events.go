package classes

import (
	"bytes"
	"runtime"
	"sync"
	"unsafe"

	"govm/internal/topic"
	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

func registerEvents(t *jvmti.Table) {
	t.OfferAtStart(jvmti.CanGenerateEarlyClassHookEvents)
	t.Offer(jvmti.CanGenerateAllClassHookEvents)
	forward(t, &t.VM.Events.ClassDefined, jvmti.ClassLoad)
	forward(t, &t.VM.Events.ClassPrepared, jvmti.ClassPrepare)
	t.Watch(jvmti.ClassFileLoadHook, jvmti.Source{Changed: func(c *jvmti.Call) { hooks.Of(c.Env).update(c.Env) }})
}

func forward(t *jvmti.Table, from *topic.Topic[event.ThreadClass], to jvmti.Event) {
	post := func(e event.ThreadClass) {
		jvmti.Post(env.ThreadOf(&e.Thread.Mutator), to, func(j *jni.Env) []uintptr {
			return []uintptr{uintptr(j.Local(e.Class.Mirror()))}
		})
	}
	t.Watch(to, jvmti.Source{Subscribe: func() func() { return from.Subscribe(post) }})
}

// hook is an environment's place in the loader's chain of transformers.
type hook struct {
	mu     sync.Mutex
	remove func()
}

var hooks jvmti.Local[hook]

// update keeps e in the chain for as long as it listens.
func (h *hook) update(e *jvmti.Environment) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch listens := e.ListensAnywhere(jvmti.ClassFileLoadHook) && !e.IsDisposed(); {
	case listens && h.remove == nil:
		h.remove = loader.AddTransformer(loader.Transformer{
			Retransformable: e.Has(jvmti.CanRetransformClasses), Order: e.Number,
			Transform: func(t *env.Thread, file loader.ClassFile) []byte { return transform(e, t, file) },
		})
	case !listens && h.remove != nil:
		h.remove()
		h.remove = nil
	}
}

// replacement is where the callback leaves new bytes.
type replacement struct {
	length int32
	bytes  uintptr
}

// transform sends a ClassFileLoadHook event.
func transform(e *jvmti.Environment, t *env.Thread, file loader.ClassFile) []byte {
	const early = jvmti.CanGenerateAllClassHookEvents | jvmti.CanGenerateEarlyClassHookEvents
	if !e.Listens(jvmti.ClassFileLoadHook, jvmti.KeyOf(t.Current)) || e.Phase() == jvmti.Primordial && !e.Has(early) {
		return nil
	}
	var pinned runtime.Pinner
	defer pinned.Unpin()
	result := new(replacement)
	e.Send(t, jvmti.ClassFileLoadHook, func(j *jni.Env) []uintptr {
		var redefined, name uintptr
		if file.Redefined != nil {
			redefined = uintptr(j.Local(file.Redefined.Mirror()))
		}
		if file.Name != "" {
			name = jvmti.ShareText(&pinned, file.Name)
		}
		return []uintptr{
			redefined, uintptr(j.Local(file.Loader.Object)), name, uintptr(j.Local(file.Domain.Ref())),
			uintptr(len(file.Bytes)), jvmti.ShareList(&pinned, file.Bytes),
			jvmti.Share(&pinned, &result.length), jvmti.Share(&pinned, &result.bytes),
		}
	})
	if result.bytes == 0 {
		return nil
	}
	defer cc.Free(result.bytes)
	return copyOf(result.bytes, result.length)
}

// copyOf copies a class file from C's memory.
func copyOf(address uintptr, length int32) []byte {
	return bytes.Clone(unsafe.Slice(jvmti.At[byte](address), max(0, length)))
}
