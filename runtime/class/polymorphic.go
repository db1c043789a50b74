package class

import (
	"math"
	"strings"

	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/meta"
)

// Polymorphic returns the signature-polymorphic method of that name that c declares, or nil.
func (c *Class) Polymorphic(name string) *Method {
	if !c.Loader.IsBoot() || !code.HasPolymorphicMethods(c.Name) {
		return nil
	}
	const flags = classfile.Native | classfile.Varargs
	for i := range c.Methods {
		m := &c.Methods[i]
		if m.Name == name && m.Flags&flags == flags && strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)") {
			return m
		}
	}
	return nil
}

// IsLinkedByLibrary reports whether c's method of that name is a public signature-polymorphic one.
func (c *Class) IsLinkedByLibrary(name string) bool {
	m := c.Polymorphic(name)
	return m != nil && m.Flags.Has(classfile.Public)
}

// Specialize returns the form of the signature-polymorphic method m that has the given parameters, as far as
// a frame cares: how many there are, and which are references.
func (m *Method) Specialize(descriptor string, first meta.Entries) (*Method, error) {
	erased := "("
	for parameter := range classfile.Params(descriptor) {
		if code.IsReference(parameter) {
			erased += "[I"
		} else {
			erased += "I"
		}
	}
	erased += ")V"
	c := m.Class
	c.Mu.Lock()
	defer c.Mu.Unlock()
	if known := c.specialized(m.Name, erased); known != nil {
		return known, nil
	}
	if len(c.Methods)+len(c.intrinsics) > math.MaxUint16 { // a record's Index could not tell it from another
		return nil, meta.ErrLimit
	}
	at, record, err := meta.NewSlice[meta.Method](c.Arena, 1)
	if err != nil {
		return nil, err
	}
	index := uint16(len(c.Methods) + len(c.intrinsics))
	record[0] = meta.Method{Entry: first.Entry, Code: first.Code, Class: c.Meta, Index: index}
	member := &classfile.Member{Flags: m.Flags &^ classfile.Varargs, Name: m.Name, Descriptor: erased}
	special := &Method{Member: member, Class: c, Meta: at}
	c.intrinsics = append(c.intrinsics, special)
	return special, nil
}

// Specialized returns a method that Specialize has made, given its erased descriptor, or nil.
func (c *Class) Specialized(name, descriptor string) *Method {
	c.Mu.Lock()
	defer c.Mu.Unlock()
	return c.specialized(name, descriptor)
}

func (c *Class) specialized(name, descriptor string) *Method {
	for _, known := range c.intrinsics {
		if known.Name == name && known.Descriptor == descriptor {
			return known
		}
	}
	return nil
}

// IsSpecialized reports whether m came from Specialize.
func (m *Method) IsSpecialized() bool { return int(m.Record().Index) >= len(m.Class.Methods) }
