package exec

import (
	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// compiling is a thread as the compiler sees it.
type compiling struct{ *env.Thread }

// Keep holds an object in a handle until the compilation ends.
func (c compiling) Keep(object heap.Ref) *heap.Ref {
	c.KeepAlive(object)
	return c.Handle(object).Slot
}

// Read reads a field through the collector's barriers.
func (c compiling) Read(object heap.Ref, offset uintptr, kind byte) uint64 {
	return uint64(c.Thread.Read(object, offset, kind))
}

// Constant returns one of a class's constants.
func (c compiling) Constant(owner *class.Class, index int) heap.Ref {
	return loader.Constant(c.Thread, owner, index)
}

// Primitive returns the class of a primitive type.
func (c compiling) Primitive(descriptor byte) *class.Class { return c.VM.Primitive(descriptor) }

// BootClass returns a class of the boot loader, if it is loaded.
func (c compiling) BootClass(name string) *class.Class { return c.VM.Boot.Find(name) }

// HandleTarget returns the method that a method handle's form runs.
func (c compiling) HandleTarget(handle heap.Ref) *class.Method {
	return loader.HandleTarget(c.Thread, handle)
}

// MemberTarget returns the method that a MemberName stands for.
func (c compiling) MemberTarget(member heap.Ref) *class.Method {
	return loader.MemberTarget(c.Thread, member)
}

// Pin gives up if the heap is full. Then the code is invalidated, should the form die.
func (c compiling) Pin(user, used *class.Class) {
	for i := range user.Constants {
		if loader.Constant(c.Thread, user, i) == used.Mirror() {
			return
		}
	}
	c.Try(func() { loader.AddConstant(c.Thread, user.Pool(), env.Mirror{Class: used}) })
}

// Sweep frees dead code, in a pause.
func (c compiling) Sweep(size int) {
	c.VM.StopTheWorld(c.Thread, func() { SweepCode(c.VM, size) })
}

// Collect asks for a collection, since the code cache is filling up.
func (c compiling) Collect() { c.VM.Collector.Collect(&c.Mutator, gc.CodeCacheThreshold) }
