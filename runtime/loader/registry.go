package loader

import (
	"slices"
	"sync"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/meta"
	"govm/runtime/slots"
)

// classRegistry lists what has been loaded. Only running threads change the lists, and only they or a pause read them.
type classRegistry struct {
	mu                    sync.Mutex
	permanent, unloadable []*class.Class
	// redefined has those of both lists that have a History.
	redefined []*class.Class
	loaders   slots.Table[class.Loader]
	modules   slots.Table[class.Module]
	// deadClasses and deadArenas wait for the collector to be done with the objects that name them.
	deadClasses []*class.Class
	deadArenas  []*meta.Arena
	stats       Stats

	loadNanos, verifyNanos, initNanos atomic.Int64
}

var registry classRegistry

func (r *classRegistry) add(c *class.Class) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.Record.Unloadable {
		r.unloadable = append(r.unloadable, c)
	} else {
		r.permanent = append(r.permanent, c)
	}
}

// publish counts a class as loaded.
func publish(vm *env.VM, c *class.Class) {
	r := &registry
	r.mu.Lock()
	c.Published = true
	if c.File != nil {
		r.stats.ClassesLoaded++
		r.stats.BytesLoaded += int64(c.Size)
	}
	r.mu.Unlock()
	if c.File != nil {
		vm.Events.ClassLoaded.Publish(event.Class{Class: c, Source: c.Source})
	}
}

// Classes lists the loaded classes, with arrays and primitive types, in a pause.
func Classes() []*class.Class {
	all := slices.Concat(class.SavedClasses(), registry.permanent, registry.unloadable)
	return slices.DeleteFunc(all, func(c *class.Class) bool { return !c.Published })
}

// VisitUnpublished visits, in a pause, the mirrors that stay alive although another thread defined their class first.
func VisitUnpublished(visit func(heap.Ref)) {
	for _, c := range registry.permanent {
		if !c.Published {
			visit(c.Mirror())
		}
	}
}

// Loaders lists the class loaders that the VM has met, in a pause.
func Loaders() []*class.Loader {
	return slices.DeleteFunc(slices.Clone(registry.loaders.Items), func(l *class.Loader) bool { return l == nil })
}

// Modules lists the modules, named or not, that have an object, in a pause.
func Modules() []*class.Module {
	return slices.DeleteFunc(slices.Clone(registry.modules.Items), func(m *class.Module) bool { return m == nil })
}

// Unlink forgets the classes, loaders and modules whose objects a collection found dead.
func Unlink(vm *env.VM) {
	r := &registry
	r.mu.Lock()
	defer r.mu.Unlock()
	known := len(r.deadClasses)
	r.unloadable = slices.DeleteFunc(r.unloadable, func(c *class.Class) bool {
		if c.Mirror() != 0 {
			return false
		}
		r.deadClasses = append(r.deadClasses, c)
		vm.JNI.Forget(c)
		if c.Hidden && c.Arena != c.Loader.Arena {
			r.deadArenas = append(r.deadArenas, c.Arena)
		}
		if c.Published && c.File != nil {
			r.stats.ClassesUnloaded++
			r.stats.BytesUnloaded += int64(c.Size)
			vm.Events.ClassUnloaded.Publish(event.Class{Class: c, Source: c.Source})
		}
		return true
	})
	r.forgetDeadPools()
	vm.Compiler.Unlink(r.deadClasses[known:])
	anyDead := false
	for i, l := range r.loaders.Items {
		if l != nil && l.IsDead() {
			r.deadArenas, anyDead = append(r.deadArenas, l.Arena), true
			r.loaders.Remove(i)
		}
	}
	if anyDead {
		for i, m := range r.modules.Items {
			if m != nil && m.Loader.IsDead() {
				r.modules.Remove(i)
			}
		}
		class.ForgetDead(r.modules.Items)
	}
}

// FreeClasses frees the metadata of what Unlink found dead, once no object that names it can be walked.
func FreeClasses(vm *env.VM) {
	r := &registry
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.deadClasses {
		c.Forget()
	}
	for _, arena := range r.deadArenas {
		arena.Free()
	}
	if len(r.deadArenas) != 0 { // a concurrent cycle gets here long after the thread that started it raised the trigger
		setMetaspaceTrigger(vm, Metaspace().Committed)
	}
	r.deadClasses, r.deadArenas = nil, nil
}
