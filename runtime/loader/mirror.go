package loader

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

var (
	mirrorName      = env.RefField{Class: env.MirrorClass, Name: "name"}
	mirrorLoader    = env.RefField{Class: env.MirrorClass, Name: "classLoader"}
	mirrorModule    = env.RefField{Class: env.MirrorClass, Name: "module"}
	mirrorComponent = env.RefField{Class: env.MirrorClass, Name: "componentType"}
	mirrorData      = env.RefField{Class: env.MirrorClass, Name: "classData"}
	mirrorArray     = env.RefField{Class: env.MirrorClass, Name: "<arrayClass>"}
	// MirrorDomain is a class's protection domain.
	MirrorDomain = env.RefField{Class: env.MirrorClass, Name: "protectionDomain"}
	// MirrorSigners are a class's signers.
	MirrorSigners = env.RefField{Class: env.MirrorClass, Name: "signers"}
)

// NameOf returns what Class.getName does.
func NameOf(t *env.Thread, c *class.Class) env.Handle {
	if mirrorName.Get(t, c.Mirror()) == 0 {
		name := t.Handle(t.InternString(t.NewString(c.String()).Ref()))
		mirrorName.Set(t, c.Mirror(), name.Ref())
	}
	return t.Handle(mirrorName.Get(t, c.Mirror()))
}

// newMirror allocates c's mirror. Until java.lang.Class itself is loaded it returns null.
func newMirror(t *env.Thread, c *class.Class) env.Handle {
	if t.VM.Known.Class == nil {
		return env.Handle{}
	}
	size := heap.Layout.MirrorStatics + c.StaticSize
	mirror := t.AllocateRaw(t.VM.Known.Class, size, int(size-heap.ArrayBase))
	*heap.At[uint32](mirror, heap.MirrorStaticRefsOffset) = uint32(c.StaticRefs)
	return t.Handle(mirror)
}

// attachMirror ties an installed class to its mirror, and makes that a root.
func attachMirror(t *env.Thread, c *class.Class, mirror env.Handle) {
	registry.add(c)
	if !mirror.IsNull() {
		fillMirror(t, c, mirror.Ref())
	}
}

func fillMirror(t *env.Thread, c *class.Class, mirror heap.Ref) {
	c.Record.Mirror, *heap.At[heap.Meta](mirror, class.MirrorRecordOffset) = mirror, c.Meta
	mirrorLoader.Set(t, mirror, c.Loader.Object)
	mirrorModule.Set(t, mirror, c.Module().Object)
	describeInMirror(t.VM, c, mirror)
}

var (
	mirrorModifiers = env.Field[uint16]{Class: env.MirrorClass, Name: "modifiers"}
	mirrorPrimitive = env.Field[bool]{Class: env.MirrorClass, Name: "primitive"}
)

// describeInMirror fills the fields that have replaced natives of Class in 25.
func describeInMirror(vm *env.VM, c *class.Class, mirror heap.Ref) {
	if vm.Known.Class.FieldNamed(mirrorPrimitive.Name) != nil {
		*mirrorModifiers.At(mirror), *mirrorPrimitive.At(mirror) = uint16(c.Modifiers()), c.Primitive != 0
	}
}
