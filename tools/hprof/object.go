package hprof

import (
	"cmp"
	"fmt"
)

// ID is an object's id in the dump, as a rule its address.
func (g *Graph) ID(node uint32) uint64 { return g.entry(node).id }

// Value returns the bits of an instance's field, or 0 if it has no such field.
func (g *Graph) Value(node uint32, name string) (bits uint64) {
	if node == 0 {
		return 0
	}
	if e := g.entry(node); e.tag == entryInstance {
		for s := range g.slotsOf(g.Class(node), e.length) {
			if s.Name == name { // a subclass may reuse the name, so the last one counts
				bits = g.peek.value(e.data+s.offset, s.Type)
			}
		}
	}
	return bits
}

// Follow returns the node that an instance's field strongly refers to, or 0.
func (g *Graph) Follow(node uint32, name string) uint32 {
	if id := g.Value(node, name); id != 0 {
		for _, target := range g.Successors(node) {
			if g.ID(target) == id {
				return target
			}
		}
	}
	return 0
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
			if g.peek.id(e.data+i*g.idSize) == id {
				return fmt.Sprintf("[%d]", i), nil
			}
		}
	}
	return "<class>", nil
}
