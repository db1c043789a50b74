package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/meta"
)

// slots gives its items small numbers, which Java objects hold in place of pointers, and reuses them.
type slots[T any] struct {
	items []*T
	free  []int
}

func (s *slots[T]) add(item *T) int {
	if n := len(s.free); n > 0 {
		i := s.free[n-1]
		s.items[i], s.free = item, s.free[:n-1]
		return i
	}
	s.items = append(s.items, item)
	return len(s.items) - 1
}

func (s *slots[T]) remove(i int) { s.items[i], s.free = nil, append(s.free, i) }

// registry lists what has been loaded. Only running threads change the lists, and only they or a pause read them.
type registry struct {
	mu                    sync.Mutex
	permanent, unloadable []*class.Class
	loaders               slots[class.Loader]
	modules               slots[class.Module]
	globals               handleStack
	// deadClasses and deadArenas wait for the collector to be done with the objects that name them.
	deadClasses []*class.Class
	deadArenas  []*meta.Arena
	stats       Stats

	loadNanos, verifyNanos, initNanos atomic.Int64
}

func (r *registry) add(c *class.Class) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.Record.Unloadable {
		r.unloadable = append(r.unloadable, c)
	} else {
		r.permanent = append(r.permanent, c)
	}
}

// touchMirrors takes a cache miss for each class out of the next pause.
func (r *registry) touchMirrors() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, list := range [...][]*class.Class{r.permanent, r.unloadable} {
		for _, c := range list {
			atomic.LoadUint32((*uint32)(&c.Record.Mirror))
		}
	}
}

// publish counts a class as loaded.
func (vm *VM) publish(c *class.Class) {
	r := &vm.registry
	r.mu.Lock()
	if c.Published = true; c.File != nil {
		r.stats.ClassesLoaded++
		r.stats.BytesLoaded += int64(c.Size)
	}
	r.mu.Unlock()
	if hook := vm.Hooks.ClassLoaded; hook != nil && c.File != nil {
		hook(c.String(), c.Source)
	}
}

// Classes lists the loaded classes, with arrays and primitive types, in a pause.
func (vm *VM) Classes() []*class.Class {
	return slices.DeleteFunc(slices.Concat(class.SavedClasses(), vm.registry.permanent, vm.registry.unloadable), func(c *class.Class) bool { return !c.Published })
}

// VisitRivals visits, in a pause, the mirrors that stay alive although another thread defined their class first.
func (vm *VM) VisitRivals(visit func(heap.Ref)) {
	for _, c := range vm.registry.permanent {
		if !c.Published {
			visit(c.Mirror())
		}
	}
}

// Loaders lists the class loaders that the VM has met, in a pause.
func (vm *VM) Loaders() []*class.Loader {
	return slices.DeleteFunc(slices.Clone(vm.registry.loaders.items), func(l *class.Loader) bool { return l == nil })
}

// unlink forgets the classes, loaders and modules whose objects a collection found dead.
func (vm *VM) unlink() {
	r := &vm.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	known := len(r.deadClasses)
	r.unloadable = slices.DeleteFunc(r.unloadable, func(c *class.Class) bool {
		if c.Mirror() != 0 {
			return false
		}
		if r.deadClasses = append(r.deadClasses, c); c.Hidden && c.Arena != c.Loader.Arena {
			r.deadArenas = append(r.deadArenas, c.Arena)
		}
		if c.Published && c.File != nil {
			r.stats.ClassesUnloaded++
			r.stats.BytesUnloaded += int64(c.Size)
			if hook := vm.Hooks.ClassUnloaded; hook != nil {
				hook(c.String(), c.Source)
			}
		}
		return true
	})
	vm.Compiler.Unlink(r.deadClasses[known:])
	anyDead := false
	for i, l := range r.loaders.items {
		if l != nil && l.IsDead() {
			r.deadArenas, anyDead = append(r.deadArenas, l.Arena), true
			r.loaders.remove(i)
		}
	}
	if anyDead {
		for i, m := range r.modules.items {
			if m != nil && m.Loader.IsDead() {
				r.modules.remove(i)
			}
		}
		class.ForgetDead(r.modules.items)
	}
}

func (vm *VM) freeClasses() {
	r := &vm.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.deadClasses {
		c.Forget()
	}
	for _, arena := range r.deadArenas {
		arena.Free()
	}
	if len(r.deadArenas) != 0 { // a concurrent cycle gets here long after the thread that started it raised the trigger
		vm.setMetaspaceTrigger(vm.Metaspace().Committed)
	}
	r.deadClasses, r.deadArenas = nil, nil
}
