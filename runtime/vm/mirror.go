package vm

import (
	"govm/gc/heap"
	"govm/runtime/class"
)

const mirrorClass = "java/lang/Class"

var (
	mirrorName      = RefField{Class: mirrorClass, Name: "name"}
	mirrorLoader    = RefField{Class: mirrorClass, Name: "classLoader"}
	mirrorModule    = RefField{Class: mirrorClass, Name: "module"}
	mirrorComponent = RefField{Class: mirrorClass, Name: "componentType"}
	mirrorData      = RefField{Class: mirrorClass, Name: "classData"}
	mirrorArray     = RefField{Class: mirrorClass, Name: "<arrayClass>"}
	// MirrorDomain is a class's protection domain.
	MirrorDomain = RefField{Class: mirrorClass, Name: "protectionDomain"}
	// MirrorSigners are a class's signers.
	MirrorSigners = RefField{Class: mirrorClass, Name: "signers"}
)

// NameOf returns what Class.getName does.
func (t *Thread) NameOf(c *class.Class) Handle {
	if mirrorName.Get(t, c.Mirror()) == 0 {
		name := t.Handle(t.InternString(t.NewString(c.String()).Ref()))
		mirrorName.Set(t, c.Mirror(), name.Ref())
	}
	return t.Handle(mirrorName.Get(t, c.Mirror()))
}

// newMirror allocates c's mirror. Until java.lang.Class itself is loaded it returns null.
func (t *Thread) newMirror(c *class.Class) Handle {
	if t.VM.known.class == nil {
		return Handle{}
	}
	size := heap.Layout.MirrorStatics + c.StaticSize
	mirror := t.allocate(t.VM.known.class, size, int(size-heap.ArrayBase))
	*heap.At[uint32](mirror, heap.MirrorStaticRefsOffset) = uint32(c.StaticRefs)
	return t.Handle(mirror)
}

// attachMirror ties an installed class to its mirror, and makes that a root.
func (t *Thread) attachMirror(c *class.Class, mirror Handle) {
	t.VM.registry.add(c)
	if !mirror.IsNull() {
		t.fillMirror(c, mirror.Ref())
	}
}

func (t *Thread) fillMirror(c *class.Class, mirror heap.Ref) {
	c.Record.Mirror, *heap.At[heap.Meta](mirror, class.MirrorRecordOffset) = mirror, c.Meta
	mirrorLoader.Set(t, mirror, c.Loader.Object)
	mirrorModule.Set(t, mirror, c.Module().Object)
	t.VM.describeInMirror(c, mirror)
}

// ClassFor returns the class that a java.lang.Class stands for, or nil for null.
func ClassFor(mirror heap.Ref) *class.Class { return class.ForMirror(mirror) }
