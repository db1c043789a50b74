package general

import (
	"runtime"
	"sync"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// This file has HotSpot's extensions for the unloading of classes.

// parameterInfo is a jvmtiParamInfo.
type parameterInfo struct {
	name           uintptr
	kind, baseType int32
	_              bool // whether it may be NULL
}

// The kinds and base types of parameters.
const (
	inPointer, out                = 92, 96
	booleanType, charType, jniEnv = 108, 115, 117
)

// extensionInfo is a jvmtiExtensionEventInfo, and the start of a functionInfo.
type extensionInfo struct {
	// handle is an event's index, or a function.
	handle          uintptr
	id, description uintptr
	parameterCount  int32
	parameters      uintptr
}

// functionInfo is a jvmtiExtensionFunctionInfo.
type functionInfo struct {
	extensionInfo
	// The count and the list of its own errors.
	_ int32
	_ uintptr
}

func describe(c *jvmti.Call, handle uintptr, name, description string, parameters ...parameterInfo) extensionInfo {
	return extensionInfo{
		handle: handle, id: c.NewText("com.sun.hotspot." + name), description: c.NewText(description),
		parameterCount: int32(len(parameters)), parameters: jvmti.NewArray(c, parameters),
	}
}

func registerExtensions(t *jvmti.Table, h Host) {
	const phases = jvmti.OnLoad | jvmti.Live
	isUnloading := heapless(0, "IsClassUnloadingEnabled", jvmti.AnyPhase, func(c *jvmti.Call) {
		c.SetBool(1, h.UnloadsClasses)
	})
	isUnloadingPointer := isUnloading.Pointer()
	t.Add(
		heapless(124, "GetExtensionFunctions", phases, func(c *jvmti.Call) {
			info := describe(c, isUnloadingPointer, "functions."+isUnloading.Name, "Whether classes can be unloaded",
				parameterInfo{name: c.NewText(isUnloading.Name), kind: out, baseType: booleanType})
			jvmti.Results(c, 1, []functionInfo{{extensionInfo: info}})
		}),
		heapless(125, "GetExtensionEvents", phases, func(c *jvmti.Call) {
			info := describe(c, uintptr(jvmti.ClassUnload), "events.ClassUnload", "A class has been unloaded",
				parameterInfo{name: c.NewText("JNI Environment"), kind: inPointer, baseType: jniEnv},
				parameterInfo{name: c.NewText("Class"), kind: inPointer, baseType: charType})
			jvmti.Results(c, 1, []extensionInfo{info})
		}),
		jvmti.Function{Index: 126, Name: "SetExtensionEventCallback", Phases: phases, Run: func(c *jvmti.Call) {
			jvmti.Require(jvmti.Event(c.Int(1)) == jvmti.ClassUnload, jvmti.ErrIllegalArgument)
			c.SetExtensionCallback(jvmti.ClassUnload, c.Pointer(2))
		}},
	)
	queue := new(unloadQueue)
	t.Watch(jvmti.ClassUnload, jvmti.Source{Subscribe: func() func() {
		return t.VM.Events.ClassUnloaded.Subscribe(queue.add)
	}})
}

// unloadQueue takes the names of unloaded classes from the collector to a Java thread.
type unloadQueue struct {
	mu    sync.Mutex
	names []string
}

func (q *unloadQueue) add(e event.Class) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.names = append(q.names, e.Class.Name)
	if len(q.names) == 1 {
		go q.deliver()
	}
}

func (q *unloadQueue) take() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	names := q.names
	q.names = nil
	return names
}

func (q *unloadQueue) deliver() {
	err := javathread.Attached(jvmti.VM(), "Service Thread", func(t *env.Thread) {
		var pinned runtime.Pinner
		defer pinned.Unpin()
		for _, name := range q.take() {
			text := cc.CString(name)
			pinned.Pin(text)
			jvmti.Post(t, jvmti.ClassUnload, func(*jni.Env) []uintptr { return []uintptr{uintptr(text)} })
		}
	})
	if err != nil { // there is no room for a thread, so these events are lost
		q.take()
	}
}
