package heapwalk

import (
	"runtime"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jvmti"
)

// This file has FollowReferences and IterateThroughHeap, which share their filters and callbacks.

// callbacks is the start of a jvmtiHeapCallbacks. Any may be NULL.
type callbacks struct{ object, reference, primitiveField, primitiveArray, text uintptr }

// details is a jvmtiHeapReferenceInfo: a union of an index, a local and eight reserved words.
type details [8]int64

// The bits of a heap filter. Each leaves out what it names.
const (
	noTagged = 4 << iota
	noUntagged
	noTaggedClass
	noUntaggedClass
)

// The bits of a callback's result.
const visitObjects, abort = 0x100, 0x8000

// filteredWalk tells an agent of the objects that pass its filters.
type filteredWalk struct {
	*walk
	callbacks
	filter int
	// only is nil, or the one class whose instances are wanted. Those of its subclasses are not.
	only *class.Class
}

// newFilteredWalk takes the number of the argument that has the callbacks.
func newFilteredWalk(c *jvmti.Call, given int) *filteredWalk {
	w := &filteredWalk{walk: newWalk(c, given+1), callbacks: *jvmti.Out[callbacks](c, given), filter: c.Int(1)}
	if c.Pointer(2) != 0 {
		w.only = c.Class(2)
	}
	return w
}

func followReferences(c *jvmti.Call) {
	w, first := newFilteredWalk(c, 4), c.Handle(3)
	g := graph{walk: w.walk, report: w.reportReference, visited: w.reportValues}
	w.run(func() { g.follow(first.Ref()) })
}

func iterateThroughHeap(c *jvmti.Call) {
	w := newFilteredWalk(c, 3)
	w.eachObject(func(object heap.Ref) {
		if w.wants(w.object, object) {
			w.describe(w.object, object, lengthOf(object), w.userData)
		}
		w.reportValues(object)
	})
}

// wants reports whether a callback is to be called for an object.
func (w *filteredWalk) wants(callback uintptr, object heap.Ref) bool {
	if callback == 0 || w.aborted || w.only != nil && class.Of(object) != w.only {
		return false
	}
	if w.filter == 0 {
		return true
	}
	traits := noUntagged | noUntaggedClass
	if w.tags.Get(object) != 0 {
		traits ^= noUntagged | noTagged
	}
	if w.classTag(object) != 0 {
		traits ^= noUntaggedClass | noTaggedClass
	}
	return w.filter&traits == 0
}

// call calls a callback, and returns whether that wants to visit the object.
func (w *filteredWalk) call(callback uintptr, arguments ...uintptr) bool {
	result := cc.Call(callback, arguments...)
	w.aborted = result&abort != 0
	return result&visitObjects != 0
}

// describe calls a callback whose first arguments are an object's class tag, size and tag.
func (w *filteredWalk) describe(callback uintptr, object heap.Ref, more ...uintptr) {
	w.lendTag(object, &w.shared.tag, func(tag uintptr) {
		w.call(callback, append([]uintptr{w.classTag(object), object.Size(), tag}, more...)...)
	})
}

// lengthOf returns -1 for what is no array.
func lengthOf(object heap.Ref) uintptr {
	if class.Of(object).Element == nil {
		return ^uintptr(0)
	}
	return uintptr(object.Length())
}

// detailsOf returns NULL for a kind of reference that has none.
func (w *filteredWalk) detailsOf(r reference) uintptr {
	union := unsafe.Pointer(&w.shared.details)
	switch {
	case r.local != nil:
		*(*local)(union) = *r.local
	case r.index != noIndex:
		*(*int32)(union) = r.index
	default:
		return 0
	}
	return uintptr(union)
}

func (w *filteredWalk) reportReference(r reference) (follows bool) {
	if !w.wants(w.reference, r.object) {
		return true
	}
	w.lendTag(r.object, &w.shared.tag, func(tag uintptr) {
		report := func(referrerTag uintptr) {
			var referrerClassTag uintptr
			if r.referrer != 0 {
				referrerClassTag = w.classTag(r.referrer)
			}
			follows = w.call(w.reference, uintptr(r.kind), w.detailsOf(r), w.classTag(r.object), referrerClassTag,
				r.object.Size(), tag, referrerTag, lengthOf(r.object), w.userData)
		}
		switch r.referrer {
		case 0:
			report(0)
		case r.object:
			report(tag)
		default:
			w.lendTag(r.referrer, &w.shared.referrerTag, report)
		}
	})
	return follows
}

// reportValues tells of an object's primitive fields, elements and characters.
func (w *filteredWalk) reportValues(object heap.Ref) {
	switch c := class.Of(object); c.Record.Kind {
	case heap.RefArray:
	case heap.PrimitiveArray:
		if w.wants(w.primitiveArray, object) {
			elements := uintptr(unsafe.Pointer(heap.At[byte](object, heap.ArrayBase)))
			w.describe(w.primitiveArray, object, lengthOf(object), uintptr(c.Element.Primitive), elements, w.userData)
		}
	case heap.Mirror:
		if owner := linkedClass(object); owner != nil && w.wants(w.primitiveField, object) {
			w.reportFields(inStaticField, object, w.layoutOf(owner).static)
		}
	default:
		if w.wants(w.primitiveField, object) {
			w.reportFields(inField, object, w.layoutOf(c).instance)
		}
		if c == w.Thread.VM.Known.String && w.wants(w.text, object) {
			w.reportText(object)
		}
	}
}

func (w *filteredWalk) reportFields(k kind, object heap.Ref, list fields) {
	for _, f := range list.primitives {
		if !w.wants(w.primitiveField, object) { // the last call may have changed the tag
			return
		}
		value := w.Thread.Read(object, f.offset, f.kind)
		w.lendTag(object, &w.shared.tag, func(tag uintptr) {
			w.call(w.primitiveField, uintptr(k), w.detailsOf(reference{index: f.index}), w.classTag(object), tag,
				uintptr(value), uintptr(f.kind), w.userData)
		})
	}
}

func (w *filteredWalk) reportText(text heap.Ref) {
	if env.StringValue.Get(w.Thread, text) == 0 { // its constructor has yet to run
		return
	}
	chars := w.Thread.Content(text).Chars()
	var pinned runtime.Pinner
	defer pinned.Unpin()
	w.describe(w.text, text, jvmti.Share(&pinned, unsafe.SliceData(chars)), uintptr(len(chars)), w.userData)
}
