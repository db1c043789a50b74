package vm

import (
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/flat"
	"govm/runtime/interp"
	"govm/runtime/jit/abi"
)

// Restore takes the place of BootModules, once the saved metadata and objects are mapped. It returns the extra
// objects that Save was given.
func (t *Thread) Restore(from flat.Block, saved *Saved) []heap.Ref {
	vm, r, known := t.VM, &t.VM.registry, &t.VM.known
	heap.Layout, interp.Layout, heap.ImmortalTop = saved.heapLayout, saved.handleLayout, saved.immortalTop
	vm.Boot.Arena.SkipTo(heap.Meta(heap.AlignUp(uintptr(saved.metaTop), heap.PageStep)))
	world := saved.classes.Restore(from, vm.Image.Bytes(), vm.JavaBase, vm.metaspace.NewArena)
	r.loaders.items, r.modules.items = world.Loaders, append(r.modules.items, world.Modules...)
	for _, global := range saved.globals.In(from) {
		vm.Global(global)
	}
	r.mu.Lock()
	r.stats.ClassesLoaded, r.stats.BytesLoaded = saved.classesLoaded, saved.bytesLoaded
	r.mu.Unlock()
	vm.strings.saved = saved.strings.In(from)
	for i, locks := range saved.nativeLocks.In(from) {
		if vm.natives.count++; locks {
			vm.natives.bound[i].locks = true
		}
	}

	known.object, known.class, known.string = t.Class("java/lang/Object"), t.Class(mirrorClass), t.Class("java/lang/String")
	known.arrayInterfaces = []*class.Class{t.Class("java/lang/Cloneable"), t.Class("java/io/Serializable")}
	for i, record := range saved.primitives {
		known.primitives[i] = class.At(record)
	}
	known.stackOverflow, known.noClassDefFound = t.Class("java/lang/StackOverflowError"), t.Class(noClassDefFound)
	known.softClock, known.canThrow = mustField(t.Class("java/lang/ref/SoftReference"), "clock"), true
	known.systemGroup, known.mainGroup = vm.Global(saved.systemGroup), vm.Global(saved.mainGroup)
	t.adopt(saved.thread, t.holderOf(saved.thread))
	t.preallocateErrors()
	vm.modulesUp.Store(true)
	if hook := vm.Hooks.ClassLoaded; hook != nil {
		for _, c := range class.SavedClasses() {
			if c.File != nil {
				hook(c.String(), "shared objects file")
			}
		}
	}
	return saved.extra.In(from)
}

// relocateStubs makes the snapshot's methods callable from compiled code. They were saved with no code cache, so their
// records hold only a stub's offset. Waiting for the first compilation spares short runs a copy of their pages.
func (vm *VM) relocateStubs() {
	start := vm.Compiler.Stub(abi.StubInterpret) - uintptr(abi.StubInterpret.Offset())
	for record := range class.SavedMethods {
		if offset := atomic.LoadUintptr(&record.Code); offset < uintptr(abi.StubsSize) {
			atomic.CompareAndSwapUintptr(&record.Code, offset, start+offset)
		}
	}
}
