package heapwalk

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jvmti"
)

// This file has the functions of JVMTI 1.0, which have a callback for each sort of reference, and no values.

// The values of a jvmtiIterationControl.
const stops, continues = 0, 1

// The bits of a jvmtiHeapObjectFilter.
const wantsTagged, wantsUntagged = 1, 2

// ask calls a callback with an object's class tag, size and tag between the other arguments. It returns whether to
// follow the object's references.
func (w *walk) ask(callback uintptr, before []uintptr, object heap.Ref, after ...uintptr) (follows bool) {
	w.lendTag(object, &w.shared.tag, func(tag uintptr) {
		described := []uintptr{w.classTag(object), object.Size(), tag}
		control := int32(cc.Call(callback, slices.Concat(before, described, after, []uintptr{w.userData})...))
		w.aborted, follows = control == stops, control == continues
	})
	return follows
}

// iterateInstances takes nil for all classes, and the number of the argument that has the filter.
func iterateInstances(c *jvmti.Call, super *class.Class, first int) {
	filter, callback := c.Int(first), requiredCallback(c, first+1)
	jvmti.Require(filter >= wantsTagged && filter <= wantsTagged|wantsUntagged, jvmti.ErrIllegalArgument)
	w := newWalk(c, first+2)
	w.eachObject(func(object heap.Ref) {
		if super != nil && !class.Of(object).Is(super) {
			return
		}
		needed := wantsUntagged
		if w.tags.Get(object) != 0 {
			needed = wantsTagged
		}
		if filter&needed != 0 {
			w.ask(callback, nil, object)
		}
	})
}

func requiredCallback(c *jvmti.Call, i int) uintptr {
	jvmti.Require(c.Pointer(i) != 0, jvmti.ErrNullPointer)
	return c.Pointer(i)
}

// plainWalk has the callbacks for references. Any may be NULL.
type plainWalk struct {
	*walk
	onRoot, onLocal, onReference uintptr
}

func iterateFromObject(c *jvmti.Call) {
	first := c.Object(1)
	plainWalk{walk: newWalk(c, 3), onReference: requiredCallback(c, 2)}.follow(first)
}

func iterateFromRoots(c *jvmti.Call) {
	plainWalk{newWalk(c, 4), c.Pointer(1), c.Pointer(2), c.Pointer(3)}.follow(env.Handle{})
}

func (w plainWalk) follow(first env.Handle) {
	g := graph{walk: w.walk, report: func(r reference) bool { return w.report(r) && w.onReference != 0 }}
	w.run(func() { g.follow(first.Ref()) })
}

func (w plainWalk) report(r reference) (follows bool) {
	rootKind := []uintptr{uintptr(r.kind - jniGlobal + 1)}
	switch at := r.local; {
	case r.referrer != 0:
		if r.kind == toSuperclass { // which 1.0 has no name for
			r.kind = toClass
		}
		referrerTag := uintptr(w.tags.Get(r.referrer))
		return w.ask(w.onReference, []uintptr{uintptr(r.kind)}, r.object, referrerTag, uintptr(r.index))
	case at != nil:
		return w.onLocal == 0 || w.ask(w.onLocal, rootKind, r.object,
			uintptr(at.threadTag), uintptr(at.depth), uintptr(at.method), uintptr(at.slot))
	}
	return w.onRoot == 0 || w.ask(w.onRoot, rootKind, r.object)
}
