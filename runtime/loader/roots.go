package loader

import (
	"sync/atomic"

	"govm/gc"
	"govm/runtime/class"
)

// TouchMirrors takes a cache miss for each class out of the next pause.
func TouchMirrors() {
	r := &registry
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, list := range [...][]*class.Class{r.permanent, r.unloadable} {
		for _, c := range list {
			atomic.LoadUint32((*uint32)(&c.Record.Mirror))
		}
	}
}

// VisitPermanentMirrors visits the mirrors of the classes that are never unloaded, in a pause.
func VisitPermanentMirrors(visit gc.RootVisitor) {
	for _, c := range registry.permanent {
		visit(&c.Record.Mirror)
	}
}

// VisitUnloadableMirrors visits the mirrors of the other classes, in a pause.
func VisitUnloadableMirrors(visit gc.RootVisitor) {
	for _, c := range registry.unloadable {
		visit(&c.Record.Mirror)
	}
}

// VisitWeakRoots visits the objects of loaders and modules, and the tokens of pools, in a pause.
func VisitWeakRoots(visit gc.RootVisitor) {
	for _, c := range registry.redefined {
		for _, p := range c.History.Pools {
			p.Token.Visit(visit)
		}
	}
	for _, l := range registry.loaders.Items {
		if l != nil {
			visit(&l.Object)
		}
	}
	for _, m := range registry.modules.Items {
		if m != nil {
			visit(&m.Object)
		}
	}
}
