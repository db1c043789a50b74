package gctest

import (
	"slices"
	"sync"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
)

// The offsets of the fake classes' fields.
const (
	// Left and Right are the references of a Node, and Value its int.
	Value, Left, Right = 12, 16, 20

	referent, queue, next, discovered, timestamp = 12, 16, 20, 24, 32
	mirrorLoader, mirrorStatics                  = 20, 24
)

// Classes are the shapes that tests allocate.
type Classes struct {
	// Wide has references that a RefMap cannot reach.
	Node, Wide, Bytes, Objects, Mirror heap.Meta
	Soft, Weak, Final, Phantom         heap.Meta

	classLock        sync.Mutex
	nextRecord       heap.Meta
	unloadable, dead []heap.Meta
	freed            int
}

// RefMap returns the map of references at the offsets.
func RefMap(offsets ...uintptr) (refs uint64) {
	for _, offset := range offsets {
		refs |= 1 << (offset / heap.RefSize)
	}
	return refs
}

func (c *Classes) defineClasses() {
	heap.Layout = heap.Offsets{
		Referent: referent, Next: next, Discovered: discovered, SoftTimestamp: timestamp, MirrorStatics: mirrorStatics,
	}
	far := heap.FirstClass
	c.nextRecord = far + 16
	*(*[3]uint32)(far.Pointer()) = [...]uint32{2, 256, 700}
	c.Node = c.Define(heap.Shape{Size: 24, RefMap: RefMap(Left, Right)})
	c.Wide = c.Define(heap.Shape{Size: 704, RefMap: RefMap(12, 252), FarRefs: far})
	c.Bytes = c.Define(heap.Shape{Kind: heap.PrimitiveArray})
	c.Objects = c.Define(heap.Shape{Kind: heap.RefArray, ElementShift: 2})
	c.Mirror = c.Define(heap.Shape{Kind: heap.Mirror, RefMap: RefMap(mirrorLoader)})
	for i, class := range []*heap.Meta{&c.Soft, &c.Weak, &c.Final, &c.Phantom} {
		slots := RefMap(queue, next, discovered)
		*class = c.Define(heap.Shape{Kind: heap.SoftReference + heap.Kind(i), Size: 40, RefMap: slots})
	}
}

func shapeOf(class heap.Meta) *heap.Shape { return (*heap.Shape)(class.Pointer()) }

// Define adds a class record.
func (c *Classes) Define(shape heap.Shape) heap.Meta {
	c.classLock.Lock()
	defer c.classLock.Unlock()
	class := c.nextRecord
	c.nextRecord += heap.Meta(unsafe.Sizeof(shape))
	*shapeOf(class) = shape
	if shape.Unloadable {
		c.unloadable = append(c.unloadable, class)
	}
	return class
}

// ClassRoots visits the mirrors of the unloadable classes.
func (c *Classes) ClassRoots(visit gc.RootVisitor) {
	for _, class := range c.unloadable {
		visit(&shapeOf(class).Mirror)
	}
}

func (c *Classes) unlinkClasses() {
	c.classLock.Lock()
	defer c.classLock.Unlock()
	c.unloadable = slices.DeleteFunc(c.unloadable, func(class heap.Meta) bool {
		dead := shapeOf(class).Mirror == 0
		if dead {
			c.dead = append(c.dead, class)
		}
		return dead
	})
}

// FreeClasses spoils the records of dead classes, so that a walk over one of their objects goes astray.
func (c *Classes) FreeClasses() {
	c.classLock.Lock()
	defer c.classLock.Unlock()
	for _, class := range c.dead {
		*shapeOf(class) = heap.Shape{Size: 1<<32 - 1}
	}
	c.freed, c.dead = c.freed+len(c.dead), c.dead[:0]
}

// Freed returns how many classes have been freed.
func (c *Classes) Freed() int {
	c.classLock.Lock()
	defer c.classLock.Unlock()
	return c.freed
}
