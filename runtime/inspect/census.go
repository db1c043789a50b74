package inspect

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/gchost"
	"govm/runtime/loader"
)

// Count is how many instances a class has, and their size.
type Count struct {
	Class            *class.Class
	Instances, Bytes uint64
}

// count counts the objects that walk visits, but for those of dead classes.
func (w *World) count(walk func(visit func(heap.Ref))) []Count {
	classes := w.classes()
	counts := newPerClass[Count](classes)
	for _, c := range classes {
		counts[c.Record.ID].Class = c
	}
	walk(func(object heap.Ref) {
		count := counts.of(object)
		count.Instances++
		count.Bytes += uint64(object.Size())
	})
	return slices.DeleteFunc(counts, func(c Count) bool { return c.Class == nil || c.Instances == 0 })
}

// Histogram counts the objects of each class that has any, dead ones included.
func (w *World) Histogram() []Count { return w.count(w.vm.Collector.Walk) }

var (
	queueHead     = env.RefField{Class: "java/lang/ref/ReferenceQueue", Name: "head"}
	referenceNext = env.RefField{Class: "java/lang/ref/Reference", Name: "next"}
	loaderParent  = env.RefField{Class: "java/lang/ClassLoader", Name: "parent"}
)

// Finalizers counts the objects in the finalizer's queue.
func (w *World) Finalizers() []Count {
	t := w.reader
	queue := t.GetField(w.vm.Boot.Find("java/lang/ref/Finalizer").FieldNamed("queue"), 0).Ref()
	return w.count(func(visit func(heap.Ref)) {
		// The last reference in a queue is its own successor.
		var previous heap.Ref
		for r := queueHead.Get(t, queue); r != 0 && r != previous; r, previous = referenceNext.Get(t, r), r {
			if referent := t.LoadReferent(r, false); referent != 0 {
				visit(referent)
			}
		}
	})
}

// Loader is a class loader and the classes that it has defined, hidden ones included.
type Loader struct {
	*class.Loader
	Parent  heap.Ref
	Classes uint64
	// Committed and Used are its share of the metaspace.
	Committed, Used uintptr
}

// Loaders lists the class loaders, the boot loader first.
func (w *World) Loaders() []*Loader {
	var loaders []*Loader
	byLoader := make(map[*class.Loader]*Loader)
	for _, l := range slices.DeleteFunc(loader.Loaders(), (*class.Loader).IsDead) {
		usage := l.Arena.Usage()
		entry := &Loader{Loader: l, Committed: usage.Committed, Used: usage.Used}
		if !l.IsBoot() {
			entry.Parent = loaderParent.Get(w.reader, l.Object)
		}
		loaders, byLoader[l] = append(loaders, entry), entry
	}
	for _, c := range w.classes() {
		entry := byLoader[c.Loader]
		if entry == nil || c.Primitive != 0 {
			continue
		}
		entry.Classes++
		if c.Hidden && c.Arena != c.Loader.Arena {
			usage := c.Arena.Usage()
			entry.Committed, entry.Used = entry.Committed+usage.Committed, entry.Used+usage.Used
		}
	}
	return loaders
}

// Globals counts the references that the VM holds for no thread and no class.
func (w *World) Globals() (count uint64) {
	gchost.VisitGlobals(w.vm, notNull(func(heap.Ref) { count++ }))
	return count
}

// WeakGlobals counts the weak global references of JNI.
func (w *World) WeakGlobals() uint64 { return uint64(w.vm.JNI.WeakGlobals()) }

func notNull(visit func(heap.Ref)) func(*heap.Ref) {
	return func(slot *heap.Ref) {
		if *slot != 0 {
			visit(*slot)
		}
	}
}
