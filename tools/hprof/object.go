package hprof

import (
	"cmp"
	"fmt"
	"iter"
)

// ID is an object's id in the dump, as a rule its address.
func (g *Graph) ID(node uint32) uint64 { return g.index.ids[node] }

// Node is 0 for null, and for an object that the dump lacks.
func (g *Graph) Node(id uint64) uint32 { return g.index.node(id) }

// Fields returns the fields of an instance, those of its own class first, or the statics of a class.
func (g *Graph) Fields(node uint32) (fields []Field) {
	if c := g.Mirrored[node]; c != nil {
		return c.Statics
	}
	if e := g.entry(node); e.tag == entryInstance {
		for s := range g.slotsOf(g.Class(node), e.length) {
			s.Value = g.peek.value(e.data+s.offset, s.Type)
			fields = append(fields, s.Field)
		}
	}
	return fields
}

// Field returns an instance's field. If a subclass has reused the name, it is that of the superclass.
func (g *Graph) Field(node uint32, name string) (field Field, found bool) {
	if e := g.entry(node); e.tag == entryInstance {
		for s := range g.slotsOf(g.Class(node), e.length) {
			if s.Name == name {
				field, found = s.Field, true
				field.Value = g.peek.value(e.data+s.offset, s.Type)
			}
		}
	}
	return field, found
}

// OwnField is the field that a name means in an object's own class, or a static of a class.
func (g *Graph) OwnField(node uint32, name string) (field Field, found bool) {
	e := g.entry(node)
	switch e.tag {
	case entryInstance:
		for s := range g.slotsOf(g.Class(node), e.length) {
			if s.Name == name {
				s.Value = g.peek.value(e.data+s.offset, s.Type)
				return s.Field, true
			}
		}
	case entryClass:
		for _, static := range g.Fields(node) {
			if static.Name == name {
				return static, true
			}
		}
	}
	return Field{}, false
}

// Value returns the bits of an instance's field, or 0 if it has no such field.
func (g *Graph) Value(node uint32, name string) (bits uint64) {
	field, _ := g.Field(node, name)
	return field.Value
}

// Follow returns the node that an instance's field refers to, or 0. Further names are followed from there.
func (g *Graph) Follow(node uint32, names ...string) uint32 {
	for _, name := range names {
		field, _ := g.Field(node, name)
		node = g.Target(field)
	}
	return node
}

// Target is the node that a field refers to, or 0.
func (g *Graph) Target(field Field) uint32 {
	if field.Type != Reference {
		return 0
	}
	return g.Node(field.Value)
}

// Array is the elements of an array, which are read on demand.
type Array struct {
	Length  int64
	Element Type
	dump    *Dump
	data    int64
}

// Array has the length 0 for a node that is no array.
func (g *Graph) Array(node uint32) Array {
	switch e := g.entry(node); e.tag {
	case entryReferenceArray:
		return Array{e.length / g.idSize, Reference, g.Dump, e.data}
	case entryPrimitiveArray:
		return Array{e.length / e.element.size(0), e.element, g.Dump, e.data}
	}
	return Array{}
}

// At returns an element as a field without a name. Outside the array it is null.
func (a Array) At(i int64) Field {
	if i < 0 || i >= a.Length {
		return Field{Type: Reference}
	}
	offset := a.data + i*a.Element.size(a.dump.idSize)
	return Field{Type: a.Element, Value: a.dump.elements.value(offset, a.Element)}
}

// All yields the elements in order.
func (a Array) All() iter.Seq2[int64, Field] {
	return func(yield func(int64, Field) bool) {
		for i := int64(0); i < a.Length && yield(i, a.At(i)); i++ {
		}
	}
}

// Edge names the way from one node to the next: a field, "[3]", or "<class>".
// A field comes with the class that declares it.
func (g *Graph) Edge(from, to uint32) (name string, owner *Class) {
	id, e := g.ID(to), g.entry(from)
	switch e.tag {
	case entryClass:
		self := cmp.Or(g.Mirrored[from], g.unknown)
		for _, f := range self.Statics {
			if f.Type == Reference && f.Value == id {
				return f.Name, self
			}
		}
	case entryInstance:
		for s := range g.slotsOf(g.Class(from), e.length) {
			if s.Type == Reference && g.peek.id(e.data+s.offset) == id {
				return s.Name, s.owner
			}
		}
	case entryReferenceArray:
		for i := range e.length / g.idSize {
			if g.elements.id(e.data+i*g.idSize) == id {
				return fmt.Sprintf("[%d]", i), nil
			}
		}
	}
	return "<class>", nil
}
