package hprof

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
)

// The statics that stand for what the VM knows of a class.
const (
	superField  = "<superclass>"
	loaderField = "<class loader>"
)

// maxDepth ends the walk up a damaged hierarchy. It is as deep as govmd lets one be.
const maxDepth = 4096 + 1

// Class is a class in a dump.
type Class struct {
	// Name is as Class.getName gives it.
	Name string
	// Index is the place in Dump.Classes.
	Index uint32
	// ID and Node are 0 for a class that the dump uses but does not have.
	ID   uint64
	Node uint32
	// LoaderID is 0 for the boot loader. Loader is its node, once the graph is built.
	LoaderID uint64
	Loader   uint32
	Statics  []Field

	super  *Class
	fields []Field
	// rooted says that the class is a root, so that the edges from its instances would change nothing.
	rooted bool
	shape  *shape
}

// Field is a field and, for a static one, its value.
type Field struct {
	Name   string
	Type   Type
	Value  uint64
	nameID uint64
}

// Is tells whether the class has the name, or a superclass has.
func (c *Class) Is(name string) bool {
	for ancestor := range c.Lineage() {
		if ancestor.Name == name {
			return true
		}
	}
	return false
}

// Lineage yields the class and its superclasses.
func (c *Class) Lineage() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		ancestor := c
		for depth := 0; ancestor != nil && depth < maxDepth && yield(ancestor); depth++ {
			ancestor = ancestor.super
		}
	}
}

// FieldNames are those of an instance's fields.
func (c *Class) FieldNames() (names []string) {
	for ancestor := range c.Lineage() {
		for _, f := range ancestor.fields {
			names = append(names, f.Name)
		}
	}
	return names
}

// IsArray tells whether it is the class of an array.
func (c *Class) IsArray() bool { return strings.HasPrefix(c.Name, "[") }

// IsHidden tells whether the VM named the class, as for a lambda.
func (c *Class) IsHidden() bool { return strings.Contains(c.Name, "/") }

// SourceName turns "[[B" into "byte[][]".
func SourceName(name string) string {
	element := strings.TrimLeft(name, "[")
	brackets := strings.Repeat("[]", len(name)-len(element))
	if brackets == "" {
		return name
	}
	if i := strings.Index(letters, element); len(element) == 1 && i >= 4 {
		return [...]string{"boolean", "char", "float", "double", "byte", "short", "int", "long"}[i-4] + brackets
	}
	return strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";") + brackets
}

func (d *Dump) newClass(name string) *Class {
	c := &Class{Name: name, Index: uint32(len(d.Classes))}
	d.Classes = append(d.Classes, c)
	return c
}

func (d *Dump) className(textID uint64) string {
	name := strings.ReplaceAll(d.text(textID), "/", ".")
	return cmp.Or(strings.Replace(name, "+0x", "/0x", 1), "<unnamed class>")
}

// link names the classes and their fields, once all texts are known.
func (d *Dump) link() {
	names, boot := map[uint64]string{}, map[string]*Class{}
	for _, c := range d.Classes {
		c.Name = d.className(d.classNames[c.ID])
		c.super = d.byID[c.Statics[0].Value]
		c.LoaderID = c.Statics[1].Value
		for _, fields := range [][]Field{c.Statics, c.fields} {
			for i := range fields {
				if f := &fields[i]; f.Name == "" {
					if names[f.nameID] == "" {
						names[f.nameID] = d.text(f.nameID)
					}
					f.Name = names[f.nameID]
				}
			}
		}
		if c.LoaderID == 0 {
			boot[c.Name] = c
		}
	}
	d.checkHierarchy()
	need := func(name string) *Class {
		if boot[name] == nil {
			return d.newClass(name)
		}
		return boot[name]
	}
	for t := 4; t < len(letters); t++ {
		d.primitives[t] = need("[" + letters[t:t+1])
	}
	d.Mirror, d.unknown = need("java.lang.Class"), d.newClass("<missing class>")
	d.layout = layoutOf(d.idSize, boot)
	d.layout.alignment = alignmentOf(d.addressBits, d.Objects)
	for _, root := range d.Roots {
		if c := d.byID[root.id]; c != nil {
			c.rooted = true
		}
	}
}

// checkHierarchy notes a class whose Lineage does not reach the top.
func (d *Dump) checkHierarchy() {
	for _, c := range d.Classes {
		top := c
		for ancestor := range c.Lineage() {
			top = ancestor
		}
		if top.super != nil {
			flaw := fmt.Sprintf("the superclasses of %q form a circle, or are more than %d", c.Name, maxDepth-1)
			d.Flaw = cmp.Or(d.Flaw, flaw)
			return
		}
	}
}

// classOf is java.lang.Class for a class.
func (d *Dump) classOf(e *entry) *Class {
	switch e.tag {
	case entryClass:
		return d.Mirror
	case entryPrimitiveArray:
		return d.primitives[e.element]
	}
	const golden = 0x9E3779B97F4A7C15
	recent := &d.recent[e.classID*golden>>54]
	if *recent == nil || (*recent).ID != e.classID {
		*recent = cmp.Or(d.byID[e.classID], d.unknown)
	}
	return *recent
}

// slot is a field in an instance's data.
type slot struct {
	Field
	owner  *Class
	offset int64
}

// slots yields the fields that lie within so many bytes of data.
func (d *Dump) slotsOf(c *Class, length int64) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		var offset int64
		for owner := range c.Lineage() {
			for _, f := range owner.fields {
				end := offset + f.Type.size(d.idSize)
				if end > length || !yield(slot{f, owner, offset}) {
					return
				}
				offset = end
			}
		}
	}
}

// shape is what a pass over the objects needs to know of a class's instances. An absent field's offset is -1.
type shape struct {
	size   uint64
	strong []int64
	// A Finalizer holds its referent like any field once next says that it waits in the queue.
	finalized, next int64
	// value and coder are those of a String.
	value, coder int64
}

func (d *Dump) shapeOf(c *Class, length int64) *shape {
	if c.shape != nil {
		return c.shape
	}
	c.shape = &shape{finalized: -1, next: -1, value: -1, coder: -1}
	size := d.layout.header
	for s := range d.slotsOf(c, length) {
		size += s.Type.size(d.layout.reference)
		switch s.owner.Name + "." + s.Name {
		case "java.lang.ref.Reference.referent":
			if c.Is("java.lang.ref.FinalReference") {
				c.shape.finalized = s.offset
			}
			continue
		case "java.lang.ref.Reference.next":
			c.shape.next = s.offset
		case "java.lang.String.value":
			c.shape.value = s.offset
		case "java.lang.String.coder":
			c.shape.coder = s.offset
		}
		if s.Type == Reference {
			c.shape.strong = append(c.shape.strong, s.offset)
		}
	}
	c.shape.size = d.layout.aligned(size)
	return c.shape
}
