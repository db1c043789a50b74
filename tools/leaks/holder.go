package leaks

import (
	"slices"
	"strings"

	"govm/tools/hprof"
)

const (
	finalizerQueue   = "java.lang.ref.Finalizer.queue"
	threadLocalEntry = "java.lang.ThreadLocal$ThreadLocalMap$Entry"
)

// holder is the reference that a programmer would call the cause.
type holder struct {
	kind, name, phrase string
	// at is the place on the path of the object that has the reference.
	at int
}

// holder goes back along a path, past the leaked objects and the collections that they are in.
func (a *analysis) holder(path []uint32, leaked func(node uint32) bool) holder {
	i := len(path) - 1
	for ; i > 0 && (a.role(path[i-1]) == container || leaked(path[i-1])); i-- {
		switch a.Class(path[i-1]).Name {
		case threadLocalEntry:
			return a.threadLocal(path[:i])
		case "java.lang.ref.Finalizer": // the shortest path may go through the list of all of them instead
			return holder{kindStatic, finalizerQueue, "the queue of objects that wait for finalize()", 0}
		}
	}
	if i == 0 {
		return a.root(path[0])
	}
	inner, outer := a.field(path, i-1), i
	for ; outer > 0 && a.isLibraryPart(path[outer-1]); outer-- {
		if a.Class(path[outer-1]).Name == threadLocalEntry {
			return a.threadLocal(path[:outer]).through(inner)
		}
	}
	switch {
	case outer == i:
		return inner
	case outer == 0:
		return a.root(path[0]).through(inner)
	case a.role(path[outer-1]) == thread && a.isLibrary(a.field(path, outer-1).name):
		return inner
	}
	return a.field(path, outer-1).through(inner)
}

func (h holder) through(inner holder) holder {
	h.phrase += ", through " + inner.name
	return h
}

func (a *analysis) root(node uint32) holder {
	name := a.RootName(node)
	return holder{kind: kindRoot, name: name, phrase: "the " + name}
}

// isLibraryPart tells whether an object's fields are none of the programmer's, as those of a
// StringBuilder or a thread pool.
func (a *analysis) isLibraryPart(node uint32) bool {
	c := a.Class(node)
	return a.role(node) == container ||
		a.role(node) != thread && !a.IsClass(node) && (c.LoaderID == 0 || c.IsHidden() || a.isLibrary(c.Name))
}

func (a *analysis) isLibrary(name string) bool {
	return strings.HasPrefix(name, "java.") || libraries().MatchString(name)
}

// field names the reference from an object on a path to the next.
func (a *analysis) field(path []uint32, at int) holder {
	field, owner := a.Edge(path[at], path[at+1])
	if owner == nil {
		owner = a.Class(path[at])
	}
	name := hprof.SourceName(owner.Name) + "." + field
	if a.IsClass(path[at]) {
		return holder{kindStatic, name, "the static field " + name, at}
	}
	return holder{kindField, name, "the field " + name, at}
}

// threadLocal takes a path that ends at an entry of a thread's map, and names the field that has its key.
func (a *analysis) threadLocal(path []uint32) holder {
	h := holder{
		kind: kindThreadLocal, name: "java.lang.ThreadLocal", at: len(path) - 1,
		phrase: "a ThreadLocal that was collected without remove()",
	}
	key := a.Follow(path[h.at], "referent")
	if key == 0 || !a.Reachable(key) {
		return h
	}
	h.phrase = "a ThreadLocal that is in no field"
	toKey := a.Path(key)
	at := len(toKey) - 2
	for at >= 0 && a.role(toKey[at]) == container {
		at--
	}
	if at >= 0 {
		h.name = a.field(toKey, at).name
		h.phrase = "the ThreadLocal " + h.name
	}
	return h
}

// placed completes the holder of a finding, which is too slow to do for each candidate. The field of an
// instance is easier to find from the static field, ThreadLocal or thread that leads to that instance.
func (a *analysis) placed(h holder, path []uint32) holder {
	const belowThread = 3 // the map, its table, the entry
	if i := h.at - belowThread; h.kind == kindThreadLocal && i >= 0 && a.role(path[i]) == thread {
		h.phrase += ", as in " + a.ThreadName(path[i])
	}
	if h.kind != kindField {
		return h
	}
	if a.isLibrary(h.name) {
		if own, found := a.ownField(path[:h.at+1]); found {
			return own.through(h)
		}
	}
	for at := h.at - 1; at >= 0; at-- {
		switch {
		case a.Class(path[at]).Name == threadLocalEntry:
			h.phrase += ", under " + a.threadLocal(path[:at+1]).phrase
			return h
		case a.IsClass(path[at]):
			h.phrase += ", under " + a.field(path, at).phrase
			return h
		}
	}
	h.phrase += ", under " + a.root(path[0]).phrase
	return h
}

// ownField looks for a field of the program that refers to the last object of a path, or to a wrapper of it.
// A path misses it if the object also has a thread, as a pool or a timer does.
func (a *analysis) ownField(path []uint32) (holder, bool) {
	const mostWrappers, mostReferrers = 2, 100
	targets := path[len(path)-1:]
	for range mostWrappers + 1 {
		var wrappers []uint32
		for from, to := range a.Referrers(targets...) {
			switch {
			case !a.Reachable(from) || a.role(from) == container || a.Class(from).IsHidden():
			case !a.isLibraryPart(from) && a.role(from) != thread:
				return a.field([]uint32{from, to}, 0), true
			case len(wrappers) < mostReferrers && a.role(from) != thread && !slices.Contains(path, from):
				wrappers = append(wrappers, from)
			}
		}
		targets = wrappers
	}
	return holder{}, false
}

var (
	listeners = pattern(`(?i)(listener|observer|subscri|callback|handler)[^.]*$`)
	executors = pattern(`Executor\.workQueue|Timer(Thread)?\.queue`)
)

func (h holder) advice() string {
	switch {
	case h.kind == kindThreadLocal:
		return "call remove() on the ThreadLocal in a finally block; a pool's threads outlive their tasks"
	case executors().MatchString(h.phrase):
		return "bound the queue, run its tasks faster than they come, and remove those that are cancelled"
	case h.kind == kindRoot:
		return "hold less at a time, or let go of the objects sooner"
	case h.name == finalizerQueue:
		return "look at what the Finalizer thread is doing, and close these objects instead of leaving them to it"
	case listeners().MatchString(h.name):
		return "unregister each listener when its owner is done"
	}
	return "remove entries that are no longer needed, or bound their number"
}
