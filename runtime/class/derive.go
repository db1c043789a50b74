package class

import (
	"fmt"
	"math/bits"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/meta"
)

// Derive completes a class whose File, Name, Loader, Package and supertypes are set: it checks the class against
// its supertypes and lays it out. The class has no record until Install.
func (c *Class) Derive() error {
	c.Flags = c.File.Flags
	c.FirstPool.Class, c.FirstPool.File = c, c.File
	if c.Super != nil {
		c.Unchecked = c.Super.Unchecked
	}
	c.Unchecked = c.Unchecked || c.Loader.IsBoot() && c.Name == "jdk/internal/reflect/MagicAccessorImpl"
	if !c.inheritInterfaces() {
		return errorf(linkage, "%s %s has more than %d superclasses and superinterfaces", c.Kind(), c, maxSupertypes)
	}
	c.Methods = make([]Method, len(c.File.Methods))
	for i := range c.Methods {
		c.Methods[i].Member, c.Methods[i].Class = &c.File.Methods[i], c
	}
	c.layOut()
	if c.Loader.IsBoot() {
		return nil
	}
	return c.checkSupertypes()
}

// maxSupertypes bounds a hierarchy, in which each class lists all that are above it.
const maxSupertypes = 4096

// inheritInterfaces fills c.allInterfaces, and reports whether c stays within maxSupertypes.
func (c *Class) inheritInterfaces() bool {
	limit := maxSupertypes
	if c.Super != nil {
		c.allInterfaces, limit = slices.Clip(c.Super.allInterfaces), limit-c.Super.superclasses
	}
	for _, direct := range c.Interfaces {
		known := c.allInterfaces
		for _, i := range append(slices.Clip(direct.allInterfaces), direct) {
			if !slices.Contains(known, i) {
				c.allInterfaces = append(c.allInterfaces, i)
			}
		}
		if len(c.allInterfaces) > limit {
			break
		}
	}
	return len(c.allInterfaces) <= limit
}

// GoSize estimates the metadata that the class keeps on Go's heap, apart from its bytes.
func (c *Class) GoSize() uintptr {
	const member, poolEntry = unsafe.Sizeof(classfile.Member{}), 12
	size := unsafe.Sizeof(*c) + uintptr(len(c.Methods))*(unsafe.Sizeof(Method{})+member)
	size += uintptr(len(c.Fields)) * (unsafe.Sizeof(Field{}) + member)
	if c.File != nil {
		size += unsafe.Sizeof(*c.File) + uintptr(c.File.Pool.Len())*poolEntry
	}
	return size
}

// NewArray returns the class of arrays of element, without a record. Object, Cloneable and Serializable are given.
func NewArray(element, object *Class, interfaces []*Class) *Class {
	const visibility = classfile.Public | classfile.Private | classfile.Protected
	return &Class{
		Name: "[" + element.Descriptor(), Flags: element.Flags&visibility | classfile.Final | classfile.Abstract,
		Super: object, Interfaces: interfaces, allInterfaces: interfaces, Element: element,
		Loader: element.Loader, Package: element.Package, Arena: element.Arena,
	}
}

// NewPrimitive returns a primitive type, without a record. It belongs to the package of the given class.
func NewPrimitive(descriptor byte, object *Class) *Class {
	return &Class{
		Name: PrimitiveName(descriptor), Flags: classfile.Public | classfile.Final | classfile.Abstract,
		Primitive: descriptor,
		Loader:    object.Loader, Package: object.Package, Arena: object.Arena,
	}
}

// Install writes c's records to its arena, with the given first entries for its methods, and charges the arena for
// bytes more of metadata. If the arena has no limit, it may be called again.
func (c *Class) Install(first meta.Entries, unloadable bool, bytes uintptr) error {
	id := register(c)
	err := c.install(id, first, unloadable, bytes)
	if err != nil {
		unregister(id)
	}
	return err
}

func (c *Class) install(id uint32, first meta.Entries, unloadable bool, bytes uintptr) error {
	key := meta.Key(id << 8)
	if c.Element != nil {
		key = c.Element.Record.Key + 1
	}
	depth := c.listSupertypes(key)
	methods, records, err := meta.NewSlice[meta.Method](c.Arena, len(c.Methods))
	if err != nil {
		return err
	}
	c.virtualEnd = meta.VirtualTable
	if c.Super != nil && !c.IsInterface() {
		c.virtualEnd = c.Super.virtualEnd
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		m.Meta = methods + heap.Meta(uintptr(i)*unsafe.Sizeof(records[0]))
		records[i] = meta.Method{Entry: first.Entry, Code: first.Code, Index: uint16(i), Dispatch: c.dispatchOf(m)}
	}

	shown := min(c.superclasses, meta.DisplaySize)
	var size uintptr
	c.Meta, size, err = meta.NewClass(c.Arena, c.supertypes[shown:], c.virtualEnd)
	if err != nil {
		return err
	}
	c.Record = meta.ClassAt(c.Meta)
	c.Record.ID = id
	c.Record.Key = key
	c.Record.Depth = depth
	c.Record.Unloadable = unloadable
	copy(c.Record.Display[:], c.supertypes[:shown])
	for i := range records {
		records[i].Class = c.Meta
	}
	if err := c.describeShape(); err != nil {
		return err
	}
	c.Size = c.GoSize() + bytes + size
	c.Arena.Charge(c.Size-size, size)
	if c.Hidden {
		c.Name += fmt.Sprintf("%s0x%016x", hiddenMark, uint32(c.Meta))
	}
	return nil
}

// listSupertypes fills c.supertypes and returns c's depth in the display.
func (c *Class) listSupertypes(key meta.Key) uint32 {
	var others []meta.Key
	if c.Super != nil {
		c.supertypes = slices.Clip(c.Super.supertypes[:c.Super.superclasses])
	}
	switch e := c.Element; {
	case e != nil && e.Primitive == 0: // an array of each of the element's supertypes
		for i, super := range e.supertypes {
			if i < e.superclasses {
				c.supertypes = append(c.supertypes, super+1)
			} else {
				others = append(others, super+1)
			}
		}
	case c.IsInterface():
		others = append(others, key)
	default:
		c.supertypes = append(c.supertypes, key)
	}
	c.superclasses = len(c.supertypes)
	c.supertypes = slices.Grow(c.supertypes, len(others)+len(c.allInterfaces))
	c.supertypes = append(c.supertypes, others...)
	for _, i := range slices.Backward(c.allInterfaces) {
		c.supertypes = append(c.supertypes, i.Record.Key)
	}
	if c.supertypes[c.superclasses-1] != key {
		return meta.DisplaySize
	}
	return uint32(min(c.superclasses-1, meta.DisplaySize))
}

func (c *Class) dispatchOf(m *Method) uint32 {
	switch {
	case m.Flags.Has(classfile.Static|classfile.Private|classfile.Final) || m.Name[0] == '<' ||
		c.Flags.Has(classfile.Final):
		return meta.Direct
	case c.IsInterface():
		return meta.ByInterface
	}
	c.virtualEnd += 4
	return c.virtualEnd - 4
}

// describeShape tells the collectors what c's instances look like.
func (c *Class) describeShape() error {
	r := c.Record
	r.Flags = uint16(c.Flags &^ classfile.Module)
	if c.Super != nil && !c.IsInterface() {
		r.Super = c.Super.Meta
	}
	if c.Hidden {
		r.Sort = meta.IsHidden
	}
	if c.File == nil {
		r.Sort = meta.IsPrimitive
		r.Initializer.Store(meta.Initialized)
		c.Linked.Store(true)
		if e := c.Element; e != nil {
			r.Kind = heap.RefArray
			r.Element = e.Meta
			r.ElementMask = 0xFF
			r.Sort = meta.IsArray
			r.ElementShift = uint8(bits.TrailingZeros(uint(SizeOf(c.Name[1:]))))
			if e.Primitive != 0 {
				r.Kind = heap.PrimitiveArray
			}
			if e.Primitive == 'Z' {
				r.ElementMask = 1
			}
		}
		return nil
	}
	var far []uint32
	if c.Super != nil {
		super := c.Super.Record
		r.Kind = super.Kind
		r.RefMap = super.RefMap
		r.Finalizable = super.Finalizable
		far = slices.Clip(super.FarOffsets())
	}
	r.Size = uint32(c.InstanceSize)
	isReference := false
	if c.Loader.IsBoot() {
		isReference = c.noteSpecialKind()
	}
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case f.IsStatic() || !code.IsReference(f.Descriptor) || isReference && f.Name == "referent":
		case f.Offset < 64*heap.RefSize:
			r.RefMap |= 1 << (f.Offset / heap.RefSize)
		default:
			far = append(far, uint32(f.Offset))
		}
	}
	if len(far) > 0 {
		at, list, err := meta.NewSlice[uint32](c.Arena, 1+len(far))
		if err != nil {
			return err
		}
		r.FarRefs, list[0] = at, uint32(copy(list[1:], far))
	}
	if m := c.Method("finalize", "()V"); m != nil && !m.IsStatic() {
		r.Finalizable = !m.IsEmpty()
	}
	return nil
}

// noteSpecialKind handles the library's classes that the collectors know, and reports whether c is Reference.
func (c *Class) noteSpecialKind() (isReference bool) {
	switch c.Name {
	case "java/lang/Class":
		c.Record.Kind, c.Record.Size = heap.Mirror, 0
	case "java/lang/ref/Reference":
		heap.Layout.Referent, heap.Layout.Next = c.FieldNamed("referent").Offset, c.FieldNamed("next").Offset
		heap.Layout.Discovered = c.FieldNamed("discovered").Offset
		return true
	case "java/lang/ref/SoftReference":
		c.Record.Kind, heap.Layout.SoftTimestamp = heap.SoftReference, c.FieldNamed("timestamp").Offset
	case "java/lang/ref/WeakReference":
		c.Record.Kind = heap.WeakReference
	case "java/lang/ref/FinalReference":
		c.Record.Kind = heap.FinalReference
	case "java/lang/ref/PhantomReference":
		c.Record.Kind = heap.PhantomReference
	}
	return false
}
