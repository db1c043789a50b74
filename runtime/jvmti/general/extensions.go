package general

import (
	"runtime"

	"govm/runtime/event"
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
	isUnloading := jvmti.WithoutHeap(0, "IsClassUnloadingEnabled", jvmti.AnyPhase, func(c *jvmti.Call) {
		c.SetBool(1, h.UnloadsClasses)
	})
	isUnloadingPointer := isUnloading.Pointer()
	t.Add(
		jvmti.WithoutHeap(124, "GetExtensionFunctions", phases, func(c *jvmti.Call) {
			info := describe(c, isUnloadingPointer, "functions."+isUnloading.Name, "Whether classes can be unloaded",
				parameterInfo{name: c.NewText(isUnloading.Name), kind: out, baseType: booleanType})
			jvmti.Results(c, 1, []functionInfo{{extensionInfo: info}})
		}),
		jvmti.WithoutHeap(125, "GetExtensionEvents", phases, func(c *jvmti.Call) {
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
	t.Watch(jvmti.ClassUnload, jvmti.Source{Subscribe: func() func() {
		return t.VM.Events.ClassUnloaded.Subscribe(queueUnload)
	}})
}

func queueUnload(unloaded event.Class) {
	name := unloaded.Class.Name
	jvmti.PostLater(jvmti.ClassUnload, func(pinned *runtime.Pinner) []uintptr {
		return []uintptr{jvmti.ShareText(pinned, name)}
	})
}
