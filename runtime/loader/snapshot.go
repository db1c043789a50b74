package loader

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/flat"
)

// Saved is the loaded classes in the start-up snapshot.
type Saved struct {
	classes                    class.Saved
	metaTop                    heap.Meta
	primitives                 [len(class.Primitives)]heap.Meta
	classesLoaded, bytesLoaded int64
}

// Defined lists the classes that this run has defined, whether or not they were published, in a pause.
func Defined() []*class.Class { return slices.Concat(registry.permanent, registry.unloadable) }

// Save writes the classes, loaders and modules to the block. Move says where an object will lie.
func Save(vm *env.VM, to *flat.Block, move func(heap.Ref) heap.Ref) (saved Saved, err error) {
	saved.classesLoaded, saved.bytesLoaded = registry.stats.ClassesLoaded, registry.stats.BytesLoaded
	for i, primitive := range vm.Known.Primitives {
		saved.primitives[i] = primitive.Meta
	}
	world := class.World{Loaders: registry.loaders.Items, Modules: registry.modules.Items[1:], Image: vm.Image.Bytes()}
	saved.classes, err = world.Save(to, move)
	return saved, err
}

// Metadata returns the used part of the metadata area, once its records are as the snapshot should have them.
func (saved *Saved) Metadata() []byte {
	metadata := metaspace.Used()
	saved.metaTop = heap.Meta(len(metadata))
	return metadata
}

// Restore takes the place of LoadCoreClasses, once the saved metadata and objects are mapped.
func (saved *Saved) Restore(t *env.Thread, from flat.Block) {
	vm, known := t.VM, &t.VM.Known
	vm.Boot.Arena.SkipTo(heap.Meta(heap.AlignUp(uintptr(saved.metaTop), heap.PageStep)))
	world := saved.classes.Restore(from, vm.Image.Bytes(), vm.JavaBase, metaspace.NewArena)
	registry.loaders.Items = world.Loaders
	registry.modules.Items = append(registry.modules.Items, world.Modules...)
	registry.mu.Lock()
	registry.stats.ClassesLoaded, registry.stats.BytesLoaded = saved.classesLoaded, saved.bytesLoaded
	registry.mu.Unlock()

	known.Object = t.Class("java/lang/Object")
	known.Class = t.Class(env.MirrorClass)
	known.String = t.Class("java/lang/String")
	known.ArrayInterfaces = []*class.Class{t.Class("java/lang/Cloneable"), t.Class("java/io/Serializable")}
	for i, record := range saved.primitives {
		known.Primitives[i] = class.At(record)
	}
}
