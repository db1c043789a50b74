// Package general has JVMTI's small families: properties, timers, objects, the JNI function table, extensions, and the
// events of threads and of exhausted resources. Its functions may reach a safepoint.
package general

import (
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// Host is what these functions need of the daemon around the VM.
type Host struct {
	// SetVerboseGC and SetVerboseClasses start or stop a log on standard output. They may pause.
	SetVerboseGC, SetVerboseClasses func(on bool)
	// UnloadsClasses is false under -Xnoclassgc.
	UnloadsClasses bool
}

// Register adds the families.
func (h Host) Register(t *jvmti.Table) {
	registerProperties(t)
	registerTimers(t)
	registerEvents(t)
	registerExtensions(t, h)
	const started = jvmti.Start | jvmti.Live
	t.Add(
		jvmti.Function{Index: 58, Name: "GetObjectHashCode", Phases: started, Run: func(c *jvmti.Call) {
			c.SetInt(2, int(c.Thread.IdentityHash(c.Object(1).Ref())))
		}},
		jvmti.Function{Index: 154, Name: "GetObjectSize", Phases: started, Run: func(c *jvmti.Call) {
			*jvmti.Out[int64](c, 2) = int64(c.Object(1).Ref().Size())
		}},
		jvmti.WithoutHeap(120, "SetJNIFunctionTable", started, func(c *jvmti.Call) {
			functions := jni.Functions()
			for i := range functions { // word by word, since other threads call through them
				functions[i] = jvmti.Out[[1 << 8]uintptr](c, 1)[i]
			}
		}),
		jvmti.WithoutHeap(121, "GetJNIFunctionTable", started, func(c *jvmti.Call) {
			*jvmti.Out[uintptr](c, 1) = jvmti.NewArray(c, jni.Functions())
		}),
		jvmti.WithoutHeap(150, "SetVerboseFlag", jvmti.AnyPhase, h.setVerboseFlag),
	)
}

func (h Host) setVerboseFlag(c *jvmti.Call) {
	const other, collections, classes, natives = 0, 1, 2, 4
	switch c.Int(1) {
	case collections:
		h.SetVerboseGC(c.Bool(2))
	case classes:
		h.SetVerboseClasses(c.Bool(2))
	case other, natives: // there are no such logs
	default:
		jvmti.Fail(jvmti.ErrIllegalArgument)
	}
}
