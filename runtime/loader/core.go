package loader

import (
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/interp"
	"govm/runtime/meta"
)

// LoadCoreClasses loads the classes without which no object can be made.
func LoadCoreClasses(t *env.Thread) {
	vm, known := t.VM, &t.VM.Known
	known.Object = t.Class("java/lang/Object")
	known.Class = t.Class(env.MirrorClass)
	for _, c := range registry.permanent {
		fillMirror(t, c, newMirror(t, c).Ref())
	}
	interp.Layout.Constants = mirrorConstants.Offset(known.Object.Mirror())
	known.ArrayInterfaces = []*class.Class{t.Class("java/lang/Cloneable"), t.Class("java/io/Serializable")}
	for i := range known.Primitives {
		c := class.NewPrimitive(class.Primitives[i], known.Object)
		mirror := newMirror(t, c)
		WithMetaspace(t, func() error { return c.Install(meta.Entries{}, false, 0) })
		attachMirror(t, c, mirror)
		publish(vm, c)
		known.Primitives[i] = c
	}
	known.String = t.Class("java/lang/String")
}
