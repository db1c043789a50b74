package meta

import (
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
)

// Key identifies a type in a subtype check: the id of its innermost element class, and its dimensions in the low
// byte. So the supertypes of an array can be listed without making their classes.
type Key uint32

// DisplaySize is how many levels of superclasses a record lists by depth.
const DisplaySize = 8

// Class is a class record. Its other supertypes lie before it as a list of keys that ends in zero, and its
// virtual table after it.
type Class struct {
	heap.Shape
	// interfaceTable is the table's Meta, and above it the mask for its size.
	interfaceTable atomic.Uint64
	ID             uint32
	Key            Key
	// Depth is the class's place in its subclasses' displays, or DisplaySize if it is not in them.
	Depth uint32
	// Element is an array's element class.
	Element heap.Meta
	// Initializer is the id of the thread that is running the class's initialiser, or Initialized.
	Initializer atomic.Uint32
	// ElementMask is what a byte store keeps of its value: 1 in boolean[].
	ElementMask uint8
	// Sort has the bits from IsArray on.
	Sort uint8
	// Flags are the access flags of the class file, and Modifiers those of reflection once it has asked.
	Flags, Modifiers uint16
	// Array is the class of arrays of this one, once there is one.
	Array heap.Meta
	// Super is the superclass that reflection tells of, or 0.
	Super   heap.Meta
	Display [DisplaySize]Key
}

// The bits of Class.Sort.
const (
	IsArray = 1 << iota
	IsPrimitive
	IsHidden
	// ClonesPlainly is set once an instance has been cloned, if copying its bytes is all that it takes.
	ClonesPlainly
)

// Initialized is Class.Initializer's final value.
const Initialized = ^uint32(0)

// VirtualTable is the offset of the virtual table in a class record. Every method that can be overridden has an
// entry of its own, which is filled with the selected method when it is first called.
const VirtualTable = uint32(unsafe.Sizeof(Class{}))

// InterfaceTableOffset is where compiled code finds the table that Interface reads.
const InterfaceTableOffset = unsafe.Offsetof(Class{}.interfaceTable)

// ClassAt returns the record at the given place.
func ClassAt(at heap.Meta) *Class { return (*Class)(at.Pointer()) }

// NewClass allocates a record whose virtual table ends at the given offset, and returns its place and whole size.
func NewClass(a *Arena, others []Key, end uint32) (heap.Meta, uintptr, error) {
	before := heap.AlignUp(uintptr(len(others)+1)*4, alignment)
	at, err := a.Allocate(before + uintptr(end))
	if err != nil {
		return 0, 0, err
	}
	at += heap.Meta(before)
	for i, key := range others {
		*(*Key)((at - heap.Meta(4*(i+1))).Pointer()) = key
	}
	ClassAt(at).interfaceTable.Store(emptyTable)
	return at, before + uintptr(end), nil
}

// Is reports whether c is a subtype of the class with the given key and depth. It may run on C's stack.
//
//go:nosplit
func (c *Class) Is(key Key, depth uint32) bool {
	if depth < DisplaySize {
		return c.Display[depth] == key
	}
	for p := unsafe.Add(unsafe.Pointer(c), -4); *(*Key)(p) != 0; p = unsafe.Add(p, -4) {
		if *(*Key)(p) == key {
			return true
		}
	}
	return false
}

// Virtual returns an entry of the virtual table.
func (c *Class) Virtual(offset uint32) *heap.Meta {
	return (*heap.Meta)(unsafe.Add(unsafe.Pointer(c), offset))
}

// Interface returns the method that calls through selector have chosen for this class, or 0 before the first.
// The table is open-addressed; an entry holds a selector and, above it, the method.
func (c *Class) Interface(m heap.Memory, selector heap.Meta) heap.Meta {
	table := c.interfaceTable.Load()
	for i := uint64(selector) >> 1; ; i += 8 {
		entry := *(*uint64)(unsafe.Add(m.Meta(heap.Meta(table)), i&(table>>32)))
		if heap.Meta(entry) == selector || entry == 0 {
			return heap.Meta(entry >> 32)
		}
	}
}

// AddInterface records a choice for Interface. Calls for one class must not overlap.
func (c *Class) AddInterface(a *Arena, selector, method heap.Meta) error {
	table := c.interfaceTable.Load()
	entries := unsafe.Slice((*atomic.Uint64)(heap.Meta(table).Pointer()), table>>35+1)
	used := 1
	for i := range entries {
		if entries[i].Load() != 0 {
			used++
		}
	}
	if 2*used > len(entries) {
		at, grown, err := NewSlice[atomic.Uint64](a, max(8, 2*len(entries)))
		if err != nil {
			return err
		}
		for i := range entries {
			insertInterface(grown, entries[i].Load())
		}
		entries, table = grown, uint64(len(grown)-1)<<35|uint64(at)
	}
	insertInterface(entries, uint64(method)<<32|uint64(selector))
	c.interfaceTable.Store(table)
	return nil
}

func insertInterface(entries []atomic.Uint64, entry uint64) {
	for i := int(uint32(entry) >> 4); entry != 0; i++ {
		if slot := &entries[i&(len(entries)-1)]; slot.Load() == 0 || slot.Load() == entry {
			slot.Store(entry)
			return
		}
	}
}
