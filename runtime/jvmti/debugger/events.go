package debugger

import (
	"slices"

	"govm/internal/topic"
	"govm/runtime/classfile"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/jit/front"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

func registerEvents(t *jvmti.Table) {
	topics := &debug.Events
	watch(t, jvmti.SingleStep, &topics.Stepped, retrace, func(t *env.Thread) { postHere(t, jvmti.SingleStep, nil) })
	watch(t, jvmti.Breakpoint, &topics.BreakpointHit, nil, func(t *env.Thread) { postHere(t, jvmti.Breakpoint, nil) })
	watch(t, jvmti.MethodEntry, &topics.MethodEntered, retrace, postEntry)
	watch(t, jvmti.FieldAccess, &topics.FieldAccessed, nil, postRead)
	watch(t, jvmti.FieldModification, &topics.FieldAccessed, nil, postWrite)
	watch(t, jvmti.Exception, &topics.Thrown, observeThrows, postThrow)
	watch(t, jvmti.ExceptionCatch, &topics.Caught, observeThrows, postCatch)

	// One subscriber keeps the two events of an exit in their order. The topic is quiet unless they are asked for.
	t.Watch(jvmti.MethodExit, jvmti.Source{Changed: retrace})
	topics.FrameExiting.Subscribe(postExit)
}

// watch has post subscribed to a topic for as long as the event has a listener.
func watch[E any](t *jvmti.Table, event jvmti.Event, source *topic.Topic[E], changed func(*jvmti.Call), post func(E)) {
	t.Watch(event, jvmti.Source{Subscribe: func() func() { return source.Subscribe(post) }, Changed: changed})
}

func retrace(c *jvmti.Call) {
	if c.Thread != nil {
		c.Pause(func() { debug.RefreshAll(c.Thread.VM) })
	}
}

func observeThrows(c *jvmti.Call) {
	c.Exclusively(func() { debug.Observe(jvmti.VM(), front.Throws, debug.ReportsExceptions()) })
}

// postHere posts an event whose arguments begin with the top frame's location. More may be nil.
func postHere(t *env.Thread, event jvmti.Event, more jvmti.Arguments) {
	jvmti.Post(t, event, func(j *jni.Env) []uintptr {
		here := jvmti.LocationOf(t.TopFrame())
		words := []uintptr{uintptr(here.Method), uintptr(here.BCI)}
		if more != nil {
			words = append(words, more(j)...)
		}
		return words
	})
}

func topMethod(t *env.Thread) uintptr { return uintptr(jvmti.LocationOf(t.TopFrame()).Method) }

func postEntry(t *env.Thread) {
	jvmti.Post(t, jvmti.MethodEntry, func(*jni.Env) []uintptr { return []uintptr{topMethod(t)} })
}

func postExit(e debug.FrameExit) {
	t := e.Thread
	jvmti.Post(t, jvmti.MethodExit, func(j *jni.Env) []uintptr {
		if e.Result == nil {
			return []uintptr{topMethod(t), 1, 0}
		}
		return []uintptr{topMethod(t), 0, jvalueOf(j, classfile.Result(t.TopFrame().Method().Descriptor), e.Result)}
	})
	// The debugger may have asked for the pop only during the event above.
	watchers := slices.Clone(debug.ExitWatchers(t))
	for listener := range jvmti.Listeners(jvmti.FramePop, jvmti.KeyOf(t.Current)) {
		if slices.Contains(watchers, listener.Number) {
			listener.Send(t, jvmti.FramePop, func(*jni.Env) []uintptr {
				return []uintptr{topMethod(t), uintptr(env.Bool(e.Result == nil))}
			})
		}
	}
}

func fieldArguments(j *jni.Env, a debug.Access) []uintptr {
	owner, object := j.Local(a.Field.Class.Mirror()), j.Local(a.Object.Ref())
	return []uintptr{uintptr(owner), uintptr(object), uintptr(jni.IDOfField(a.Field))}
}

func postRead(a debug.Access) {
	if a.Stored == nil {
		postHere(a.Thread, jvmti.FieldAccess, func(j *jni.Env) []uintptr { return fieldArguments(j, a) })
	}
}

func postWrite(a debug.Access) {
	if a.Stored == nil {
		return
	}
	descriptor := a.Field.Descriptor
	postHere(a.Thread, jvmti.FieldModification, func(j *jni.Env) []uintptr {
		return append(fieldArguments(j, a), uintptr(descriptor[0]), jvalueOf(j, descriptor, a.Stored))
	})
}

func postThrow(e debug.Throw) {
	if !jvmti.IsWanted(jvmti.Exception, jvmti.KeyOf(e.Thread.Current)) {
		return
	}
	var handler jvmti.Location
	if f, bci, found := e.FindHandler(); found {
		handler = jvmti.Location{Method: jvmti.LocationOf(f).Method, BCI: int64(bci)}
	}
	postHere(e.Thread, jvmti.Exception, func(j *jni.Env) []uintptr {
		return []uintptr{uintptr(j.Local(e.Exception.Ref())), uintptr(handler.Method), uintptr(handler.BCI)}
	})
}

func postCatch(e debug.Catch) {
	postHere(e.Thread, jvmti.ExceptionCatch, func(j *jni.Env) []uintptr {
		return []uintptr{uintptr(j.Local(e.Exception.Ref()))}
	})
}
