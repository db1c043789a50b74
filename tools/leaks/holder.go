package leaks

import "govm/tools/hprof"

const finalizerQueue = "java.lang.ref.Finalizer.queue"

// holder is the reference that a programmer would call the cause.
type holder struct{ kind, name, phrase string }

// holder goes back along a path, past the leaked objects and the collections that they are in.
func (a *analysis) holder(path []uint32, leaked func(node uint32) bool) holder {
	i := len(path) - 1
	for ; i > 0 && (a.role(path[i-1]) == container || leaked(path[i-1])); i-- {
		switch a.Class(path[i-1]).Name {
		case "java.lang.ThreadLocal$ThreadLocalMap$Entry":
			return a.threadLocal(path[:i])
		case "java.lang.ref.Finalizer": // the shortest path may go through the list of all of them instead
			return holder{kindStatic, finalizerQueue, "the queue of objects that wait for finalize()"}
		}
	}
	if i == 0 {
		root := a.rootName(path[0])
		return holder{kindRoot, root, "the " + root}
	}
	h, outer := a.field(path[i-1], path[i]), i
	for outer > 0 && a.isLibraryPart(path[outer-1]) {
		outer--
	}
	if outer == i || outer == 0 || a.role(path[outer-1]) == thread {
		return h
	}
	own := a.field(path[outer-1], path[outer])
	own.phrase += ", through " + h.name
	return own
}

// isLibraryPart tells whether an object's fields are none of the programmer's, as those of a
// StringBuilder or a thread pool.
func (a *analysis) isLibraryPart(node uint32) bool {
	return a.role(node) == container || a.role(node) != thread && !a.isClass(node) && a.Class(node).LoaderID == 0
}

func (a *analysis) field(from, to uint32) holder {
	field, owner := a.Edge(from, to)
	if owner == nil {
		owner = a.Class(from)
	}
	name := hprof.SourceName(owner.Name) + "." + field
	if a.isClass(from) {
		return holder{kindStatic, name, "the static field " + name}
	}
	return holder{kindField, name, "the field " + name}
}

// threadLocal takes a path that ends at an entry of a thread's map, and names the static field that has its key.
func (a *analysis) threadLocal(path []uint32) holder {
	h := holder{
		kind: kindThreadLocal, name: "java.lang.ThreadLocal",
		phrase: "a ThreadLocal that was collected without remove()",
	}
	if key := a.Value(path[len(path)-1], "referent"); key != 0 {
		h.phrase = "a ThreadLocal that is in no static field"
		for _, c := range a.Classes {
			for _, f := range c.Statics {
				if f.Type == hprof.Reference && f.Value == key {
					h.name = c.Name + "." + f.Name
					h.phrase = "the ThreadLocal " + h.name
				}
			}
		}
	}
	const belowThread = 3 // the map, its table, the entry
	if i := len(path) - 1 - belowThread; i >= 0 && a.role(path[i]) == thread {
		h.phrase += " in " + a.threadName(path[i])
	}
	return h
}

var listeners = pattern(`(?i)(listener|observer|subscri|callback|handler)[^.]*$`)

func (h holder) advice() string {
	switch {
	case h.kind == kindThreadLocal:
		return "call remove() on the ThreadLocal in a finally block; a pool's threads outlive their tasks"
	case h.kind == kindRoot:
		return "hold less at a time, or let go of the objects sooner"
	case h.name == finalizerQueue:
		return "look at what the Finalizer thread is doing, and close these objects instead of leaving them to it"
	case listeners().MatchString(h.name):
		return "unregister each listener when its owner is done"
	}
	return "remove entries that are no longer needed, or bound their number"
}
