package heapwalk

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/continuation"
	"govm/runtime/jni"
	"govm/runtime/loader"
)

// kind is a jvmtiHeapReferenceKind.
type kind uintptr

// The references between objects.
const (
	toClass kind = iota + 1
	inField
	inElement
	toLoader
	toSigners
	toDomain
	toInterface
	inStaticField
	inConstantPool
	toSuperclass
)

// The roots.
const (
	jniGlobal kind = iota + 21
	systemClass
	monitor
	stackLocal
	jniLocal
	threadRoot
	otherRoot
)

// reference is an edge of the graph. A root has no referrer.
type reference struct {
	kind             kind
	referrer, object heap.Ref
	// index is that of a field, an element or a constant, and else noIndex.
	index int32
	// local is set for stackLocal and jniLocal.
	local *local
}

const noIndex = -1

// local says where a thread has a reference. It is a jvmtiHeapReferenceInfoStackLocal, and starts as that for JNI does.
type local struct {
	threadTag, threadID int64
	depth               int32
	method              jni.MethodID
	location            int64
	slot                int32
}

// graph follows references depth first. Each is reported once, and those of an object only if the agent has asked for
// them when it was told of a reference to it.
type graph struct {
	*walk
	// report tells the agent of a reference, and returns whether to follow it.
	report func(r reference) bool
	// visited may be nil. It is called for each object after its references.
	visited func(object heap.Ref)
	// fromRoots is set if the walk did not begin at one object.
	fromRoots bool

	found   objectSet
	pending []heap.Ref
}

// follow walks from an object, or for null from the roots. The world is stopped.
func (g *graph) follow(first heap.Ref) {
	g.fromRoots = first == 0
	if g.fromRoots {
		g.roots()
	} else {
		g.reach(first)
	}
	for len(g.pending) > 0 && !g.aborted {
		object := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		g.visit(object)
		if g.visited != nil {
			g.visited(object)
		}
	}
}

func (g *graph) reach(object heap.Ref) {
	if g.found.add(object) {
		g.pending = append(g.pending, object)
	}
}

func (g *graph) offer(r reference) {
	if r.object != 0 && !g.aborted && g.report(r) {
		g.reach(r.object)
	}
}

func (g *graph) link(k kind, referrer, object heap.Ref, index int32) {
	g.offer(reference{kind: k, referrer: referrer, object: object, index: index})
}

func (g *graph) visit(object heap.Ref) {
	c := class.Of(object)
	if c.Record.Kind == heap.Mirror {
		g.visitClass(object)
		return
	}
	g.link(toClass, object, c.Mirror(), noIndex)
	switch c.Record.Kind {
	case heap.PrimitiveArray:
	case heap.RefArray:
		for i := range object.Length() {
			g.link(inElement, object, g.Thread.Element(object, i), int32(i))
		}
	default:
		g.visitFields(inField, object, g.layoutOf(c).instance)
		if g.fromRoots && continuation.IsVirtual(object) {
			g.unmountedStack(object)
		}
	}
}

func (g *graph) visitFields(k kind, object heap.Ref, list fields) {
	for _, f := range list.references {
		g.link(k, object, g.Thread.Read(object, f.offset, f.kind).Ref(), f.index)
	}
}

// linkedClass returns the class that a mirror stands for, or nil for one that has no static fields to tell of.
func linkedClass(mirror heap.Ref) *class.Class {
	if c := class.ForMirror(mirror); c != nil && c.File != nil && c.Linked.Load() {
		return c
	}
	return nil
}

// visitClass leaves out the fields that java.lang.Class declares, as the specification does.
func (g *graph) visitClass(mirror heap.Ref) {
	c := linkedClass(mirror)
	if c == nil {
		return
	}
	if c.Super != nil && c.Super.Super != nil {
		g.link(toSuperclass, mirror, c.Super.Mirror(), noIndex)
	}
	g.Thread.KeepAlive(c.Loader.Object)
	g.link(toLoader, mirror, c.Loader.Object, noIndex)
	g.link(toDomain, mirror, loader.MirrorDomain.Get(g.Thread, mirror), noIndex)
	g.link(toSigners, mirror, loader.MirrorSigners.Get(g.Thread, mirror), noIndex)
	g.visitConstants(c)
	for _, implemented := range c.Interfaces {
		g.link(toInterface, mirror, implemented.Mirror(), noIndex)
	}
	g.visitFields(inStaticField, mirror, g.layoutOf(c).static)
}

// visitConstants reports the constants that are resolved. What a call site or an older version holds has the index 0.
func (g *graph) visitConstants(c *class.Class) {
	mirror, pool := c.Mirror(), c.Pool()
	indexes := make([]int32, c.Constants)
	for i := 1; i < pool.File.Pool.Len(); i++ {
		switch entry := pool.Resolved(uint16(i)).Load(); {
		case entry == nil:
		case entry.Constant != 0:
			indexes[entry.Constant-1] = int32(i)
		case entry.Class != nil && entry.Method == nil && entry.Field == nil:
			g.link(inConstantPool, mirror, entry.Class.Mirror(), int32(i))
		}
	}
	for place, index := range indexes {
		g.link(inConstantPool, mirror, loader.Constant(g.Thread, c, place), index)
	}
}

// objectSet has a bit for each place in the heap, in pages that it makes when they are first needed.
type objectSet struct{ pages []*[pageWords]uint64 }

const pageWords = 1 << 10

// add reports whether the object is new to the set.
func (s *objectSet) add(object heap.Ref) bool {
	word, bit := int(object/64), uint64(1)<<(object%64)
	for len(s.pages) <= word/pageWords {
		s.pages = append(s.pages, nil)
	}
	page := &s.pages[word/pageWords]
	if *page == nil {
		*page = new([pageWords]uint64)
	}
	isNew := (*page)[word%pageWords]&bit == 0
	(*page)[word%pageWords] |= bit
	return isNew
}
