package vm

import (
	"encoding/binary"
	"fmt"
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/flat"
	"govm/runtime/interp"
	"govm/runtime/meta"
)

// Saved is the VM's state in the start-up snapshot, apart from the metadata area and the objects.
type Saved struct {
	classes                        class.Saved
	heapLayout                     heap.Offsets
	handleLayout                   interp.Offsets
	metaTop                        heap.Meta
	immortalTop                    heap.Addr
	primitives                     [len(class.Primitives)]heap.Meta
	thread, systemGroup, mainGroup heap.Ref
	globals, extra                 flat.Slice[heap.Ref]
	strings                        flat.SavedIndex
	// nativeLocks says for each bound native whether it is synchronized.
	nativeLocks                flat.Slice[bool]
	classesLoaded, bytesLoaded int64
}

// Save writes the VM's tables to the block, and returns what belongs at the start of the metadata area and of the
// immortal space. The extra objects are for Restore to return. The caller is the only thread, has no frames, and
// runs no Java code afterwards. Nothing has been compiled.
func (t *Thread) Save(to *flat.Block, extra []Handle) (saved Saved, metadata, objects []byte, err error) {
	vm, r := t.VM, &t.VM.registry
	for _, h := range append(vm.errors.traced[:], vm.errors.heapSpace, vm.errors.overhead) {
		*h.slot = 0 // they come to name classes that an immortal object would keep loaded
	}
	vm.StopTheWorld(t, func() {
		c := copier{t: t, moved: make(map[heap.Ref]heap.Ref)}
		classes := slices.Concat(r.permanent, r.unloadable)
		for _, each := range classes { // side by side, so that writes to statics touch few pages
			c.move(each.Mirror())
		}
		saved = t.saveRoots(to, &c, extra)
		world := class.World{Loaders: r.loaders.items, Modules: r.modules.items[1:], Image: vm.Image.Bytes()}
		if saved.classes, err = world.Save(to, c.move); err != nil {
			return
		}
		objects = c.finish()
		for _, each := range classes {
			if state := each.Record.Initializer.Load(); state != 0 && state != meta.Initialized {
				err = fmt.Errorf("the initialiser of %s has not ended", each)
			}
			each.Record.Mirror, each.Record.Unloadable = c.moved[each.Mirror()], false
		}
		metadata = vm.metaspace.Used()
		saved.metaTop, saved.immortalTop = heap.Meta(len(metadata)), heap.ImmortalStart+heap.Addr(len(objects))
	})
	return saved, metadata, objects, err
}

func (t *Thread) saveRoots(to *flat.Block, c *copier, extra []Handle) Saved {
	vm := t.VM
	saved := Saved{
		heapLayout: heap.Layout, handleLayout: interp.Layout,
		thread: c.move(t.Object), systemGroup: c.move(vm.known.systemGroup.Ref()), mainGroup: c.move(vm.known.mainGroup.Ref()),
		classesLoaded: vm.registry.stats.ClassesLoaded, bytesLoaded: vm.registry.stats.BytesLoaded,
	}
	for i, primitive := range vm.known.primitives {
		saved.primitives[i] = primitive.Meta
	}
	var globals, extras []heap.Ref
	vm.registry.globals.visit(func(slot *heap.Ref) {
		if *slot != 0 {
			globals = append(globals, c.move(*slot))
		}
	})
	for _, h := range extra {
		extras = append(extras, c.move(h.Ref()))
	}
	strings := flat.NewIndex(len(vm.strings.strings))
	vm.strings.visit(func(slot *heap.Ref) { strings.Add(t.Content(*slot).Bytes, uint32(c.move(*slot))) })
	locks := make([]bool, vm.natives.count)
	for i := range locks {
		locks[i] = vm.natives.bound[i].locks
	}
	saved.globals, saved.extra, saved.strings, saved.nativeLocks = flat.Put(to, globals), flat.Put(to, extras), flat.Put(to, strings), flat.Put(to, locks)
	return saved
}

// copier lays the reachable objects out as they will lie in the immortal space.
type copier struct {
	t       *Thread
	moved   map[heap.Ref]heap.Ref
	pending []heap.Ref
	objects []byte
}

func (c *copier) move(r heap.Ref) heap.Ref {
	if r != 0 && c.moved[r] == 0 {
		at := len(c.objects)
		c.moved[r], c.pending = (heap.ImmortalStart + heap.Addr(at)).Ref(), append(c.pending, r)
		c.objects = append(c.objects, r.Addr().Bytes(r.Size())...)
		binary.NativeEndian.PutUint64(c.objects[at:], *r.Mark()&heap.HashMask)
	}
	return c.moved[r]
}

// finish copies what the moved objects reach, referents included, and returns all.
func (c *copier) finish() []byte {
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		r := c.pending[0]
		at := uintptr(c.moved[r].Addr() - heap.ImmortalStart)
		for offset := range r.RefOffsets() {
			target := c.move(c.t.Read(r, offset, 'L').Ref())
			binary.NativeEndian.PutUint32(c.objects[at+offset:], uint32(target))
		}
	}
	return c.objects
}
