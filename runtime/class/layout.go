package class

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/code"
)

// layout places fields as HotSpot does: widest first, references last, each in the smallest gap that takes it,
// those in the superclasses' part included.
type layout struct {
	end  uintptr
	gaps []gap
}

type gap struct{ start, size uintptr }

const (
	contended        = "Ljdk/internal/vm/annotation/Contended;"
	contendedPadding = 128
)

// SizeOf returns the size of a field or element of the described type.
func SizeOf(descriptor string) uintptr {
	switch descriptor[0] {
	case 'Z', 'B':
		return 1
	case 'C', 'S':
		return 2
	case 'J', 'D':
		return 8
	}
	return 4
}

func (l *layout) place(size uintptr) uintptr {
	best := -1
	for i, g := range l.gaps {
		if heap.AlignUp(g.start, size)+size <= g.start+g.size && (best < 0 || g.size < l.gaps[best].size) {
			best = i
		}
	}
	from := gap{l.end, heap.AlignUp(l.end, size) + size - l.end}
	if best >= 0 {
		from = l.gaps[best]
		l.gaps = slices.Delete(l.gaps, best, best+1)
	} else {
		l.end += from.size
	}
	offset := heap.AlignUp(from.start, size)
	before := gap{from.start, offset - from.start}
	after := gap{offset + size, from.start + from.size - offset - size}
	for _, rest := range [...]gap{before, after} {
		if rest.size > 0 {
			l.gaps = append(l.gaps, rest)
		}
	}
	return offset
}

// placeAll places the chosen fields of the given sizes, in that order. Size 0 stands for the references.
func (l *layout) placeAll(fields []Field, chosen func(*Field) bool, sizes ...uintptr) (count int) {
	for _, size := range sizes {
		for i := range fields {
			f := &fields[i]
			isRef := code.IsReference(f.Descriptor)
			if isRef == (size == 0) && (isRef || SizeOf(f.Descriptor) == size) && chosen(f) {
				f.Offset = l.place(SizeOf(f.Descriptor))
				count++
			}
		}
	}
	return count
}

func (l *layout) pad() { l.end, l.gaps = l.end+contendedPadding, nil }

// injectedFields returns the fields that the VM adds to a class of the boot loader. Some releases declare those
// that have plain names.
func injectedFields(name string) []classfile.Member {
	const object = "Ljava/lang/Object;"
	field := func(name, descriptor string) classfile.Member {
		return classfile.Member{Name: name, Descriptor: descriptor}
	}
	switch name {
	case "java/lang/Class": // the first two land where package heap expects them
		return []classfile.Member{
			field("<size>", "I"), field("<staticRefs>", "I"), field("<class>", "I"), field("<constants>", object),
			field("<arrayClass>", object), field("protectionDomain", object), field("signers", object),
		}
	case "java/lang/ClassLoader":
		return []classfile.Member{field("<id>", "I"), field("<dependencies>", object)}
	case "java/lang/Module":
		return []classfile.Member{field("<id>", "I")}
	case "java/lang/invoke/ResolvedMethodName":
		return []classfile.Member{field("<method>", "I"), field("vmholder", object)}
	case "jdk/internal/vm/StackChunk":
		return []classfile.Member{field("<frames>", object), field("<references>", object)}
	case "java/lang/StackFrameInfo":
		return []classfile.Member{field("<version>", "I")}
	case "java/lang/invoke/MemberName":
		return []classfile.Member{field("<offset>", "I")}
	}
	return nil
}

// layOut makes c's fields and places them.
func (c *Class) layOut() {
	var injected []classfile.Member
	if c.Loader.IsBoot() {
		injected = slices.DeleteFunc(injectedFields(c.Name), func(f classfile.Member) bool {
			return slices.ContainsFunc(c.File.Fields, func(declared classfile.Member) bool {
				return declared.Name == f.Name
			})
		})
	}
	c.Fields = make([]Field, 0, len(injected)+len(c.File.Fields))
	for i := range injected {
		c.Fields = append(c.Fields, Field{Member: &injected[i], Class: c, Injected: true})
	}
	for i := range c.File.Fields {
		c.Fields = append(c.Fields, Field{Member: &c.File.Fields[i], Class: c})
	}

	c.layout = layout{end: heap.HeaderSize}
	if c.Super != nil {
		c.layout = layout{c.Super.layout.end, slices.Clone(c.Super.layout.gaps)}
	}
	padded := c.Privileged && c.File.HasAnnotation(c.File.Attributes, contended)
	if padded {
		c.layout.pad()
	}
	apart := func(f *Field) bool {
		return c.Privileged && !f.Injected && c.File.HasAnnotation(f.Attributes, contended)
	}
	c.layout.placeAll(c.Fields, func(f *Field) bool { return !f.IsStatic() && !apart(f) }, 8, 4, 2, 1, 0)
	unplaced := func(f *Field) bool { return !f.IsStatic() && f.Offset == 0 }
	if slices.ContainsFunc(c.Fields, func(f Field) bool { return unplaced(&f) }) {
		c.layout.pad()
		c.layout.placeAll(c.Fields, unplaced, 8, 4, 2, 1, 0)
		padded = true
	}
	if padded {
		c.layout.pad()
	}
	c.InstanceSize = heap.AlignUp(c.layout.end, 8)

	if injected != nil && c.Name == "java/lang/Class" {
		heap.Layout.MirrorStatics = c.InstanceSize
	}
	statics := layout{end: heap.Layout.MirrorStatics}
	c.StaticRefs = statics.placeAll(c.Fields, (*Field).IsStatic, 0)
	statics.placeAll(c.Fields, (*Field).IsStatic, 8, 4, 2, 1)
	c.StaticSize = heap.AlignUp(statics.end-heap.Layout.MirrorStatics, 8)
}
