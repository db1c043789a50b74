package startup

import (
	"fmt"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/exec"
	"govm/runtime/flat"
	"govm/runtime/interp"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/runtime/meta"
)

// savedState is the VM's state in the snapshot, apart from the metadata area and the objects.
type savedState struct {
	classes                        loader.Saved
	heapLayout                     heap.Offsets
	handleLayout                   interp.Offsets
	immortalTop                    heap.Addr
	thread, systemGroup, mainGroup heap.Ref
	globals, extra                 flat.Slice[heap.Ref]
	strings                        flat.SavedIndex
	cells                          processCells
	// nativeLocks says for each bound native whether it is synchronized.
	nativeLocks flat.Slice[bool]
}

// saveState writes the VM's tables to the block, and returns what belongs at the start of the metadata area and of the
// immortal space. The extra objects are for restoreState to return. The caller is the only thread, has no frames, and
// runs no Java code afterwards. Nothing has been compiled.
func saveState(t *env.Thread, to *flat.Block, extra []env.Handle,
) (saved savedState, metadata, objects []byte, err error) {
	machine := t.VM
	for _, h := range append(machine.Errors.Traced[:], machine.Errors.HeapSpace, machine.Errors.Overhead) {
		*h.Slot = 0 // they come to name classes that an immortal object would keep loaded
	}
	cells := findCells(t)
	machine.StopTheWorld(t, func() {
		c := copier{t: t, moved: make(map[heap.Ref]heap.Ref)}
		classes := loader.Defined()
		for _, each := range classes { // side by side, so that writes to statics touch few pages
			c.move(each.Mirror())
		}
		saved = saveRoots(t, to, &c, extra)
		saved.cells = cells
		saved.cells.move(c.move)
		if saved.classes, err = loader.Save(machine, to, c.move); err != nil {
			return
		}
		objects = c.finish()
		for _, each := range classes {
			if state := each.Record.Initializer.Load(); state != 0 && state != meta.Initialized {
				err = fmt.Errorf("the initialiser of %s has not ended", each)
			}
			each.Record.Mirror, each.Record.Unloadable = c.moved[each.Mirror()], false
		}
		metadata = saved.classes.Metadata()
		saved.immortalTop = heap.ImmortalStart + heap.Addr(len(objects))
	})
	return saved, metadata, objects, err
}

func saveRoots(t *env.Thread, to *flat.Block, c *copier, extra []env.Handle) savedState {
	machine := t.VM
	saved := savedState{
		heapLayout:   heap.Layout,
		handleLayout: interp.Layout,
		thread:       c.move(t.Object),
		systemGroup:  c.move(machine.Known.SystemGroup.Ref()),
		mainGroup:    c.move(machine.Known.MainGroup.Ref()),
	}
	var globals, extras []heap.Ref
	machine.VisitGlobalHandles(func(slot *heap.Ref) {
		if *slot != 0 {
			globals = append(globals, c.move(*slot))
		}
	})
	for _, h := range extra {
		extras = append(extras, c.move(h.Ref()))
	}
	interned := flat.NewIndex(len(machine.Strings.Strings))
	machine.Strings.Visit(func(slot *heap.Ref) { interned.Add(t.Content(*slot).Bytes, uint32(c.move(*slot))) })
	saved.globals = flat.Put(to, globals)
	saved.extra = flat.Put(to, extras)
	saved.strings = flat.Put(to, interned)
	saved.nativeLocks = flat.Put(to, exec.SaveNatives())
	return saved
}

// restoreState takes the place of vm.BootModules, once the saved metadata and objects are mapped. It returns the extra
// objects that saveState was given.
func restoreState(t *env.Thread, from flat.Block, saved *savedState) []heap.Ref {
	machine, known := t.VM, &t.VM.Known
	heap.Layout = saved.heapLayout
	heap.ImmortalTop = saved.immortalTop
	interp.Layout = saved.handleLayout
	saved.classes.Restore(t, from)
	for _, global := range saved.globals.In(from) {
		machine.Global(global)
	}
	machine.Strings.Saved = saved.strings.In(from)
	exec.RestoreNatives(saved.nativeLocks.In(from))

	known.StackOverflow = t.Class("java/lang/StackOverflowError")
	known.NoClassDefFound = t.Class(env.NoClassDefFound)
	known.SoftClock = env.MustField(t.Class("java/lang/ref/SoftReference"), "clock")
	known.CanThrow = true
	known.SystemGroup, known.MainGroup = machine.Global(saved.systemGroup), machine.Global(saved.mainGroup)
	javathread.Adopt(t, saved.thread, t.HolderOf(saved.thread))
	env.PreallocateErrors(t)
	machine.ModulesUp.Store(true)
	if machine.Events.ClassLoaded.HasSubscribers() {
		for _, c := range class.SavedClasses() {
			if c.File != nil {
				machine.Events.ClassLoaded.Publish(event.Class{Class: c, Source: "shared objects file"})
			}
		}
	}
	return saved.extra.In(from)
}
