package class

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/meta"
)

type signature struct{ name, descriptor string }

// indexFrom is the number of methods from which a class gets an index, so that linking it is not quadratic.
const indexFrom = 500

// Method returns the method that c itself declares, or nil.
func (c *Class) Method(name, descriptor string) *Method {
	if len(c.Methods) >= indexFrom {
		return c.indexedMethods()[signature{name, descriptor}]
	}
	for i := range c.Methods {
		if m := &c.File.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return &c.Methods[i]
		}
	}
	return nil
}

func (c *Class) indexedMethods() map[signature]*Method {
	if c.methodIndex.Load() == nil {
		index := make(map[signature]*Method, len(c.Methods))
		for i := range c.Methods {
			index[signature{c.Methods[i].Name, c.Methods[i].Descriptor}] = &c.Methods[i]
		}
		c.methodIndex.Store(&index)
	}
	return *c.methodIndex.Load()
}

// FieldNamed returns the field of that name that c itself declares or has injected, or nil.
func (c *Class) FieldNamed(name string) *Field {
	for i := range c.Fields {
		if c.Fields[i].Name == name {
			return &c.Fields[i]
		}
	}
	return nil
}

// DeclaredFields returns the fields of c's class file.
func (c *Class) DeclaredFields() []Field {
	if c.File == nil {
		return nil
	}
	return c.Fields[len(c.Fields)-len(c.File.Fields):]
}

// FindField looks a field up in c and its supertypes (JVMS 5.4.3.2).
func (c *Class) FindField(name, descriptor string) *Field {
	declares := func(i *Class) bool { return i.field(name, descriptor) != nil }
	for ; c != nil; c = c.Super {
		if f := c.field(name, descriptor); f != nil {
			return f
		}
		for _, i := range c.Interfaces {
			// A search without this test would try every path through the interfaces, and their number is exponential.
			if declares(i) || slices.ContainsFunc(i.allInterfaces, declares) {
				return i.FindField(name, descriptor)
			}
		}
	}
	return nil
}

func (c *Class) field(name, descriptor string) *Field {
	fields := c.DeclaredFields()
	for i := range fields {
		if f := &fields[i]; f.Name == name && f.Descriptor == descriptor {
			return f
		}
	}
	return nil
}

// FindMethod looks a method up in c and its supertypes (JVMS 5.4.3.3 and 5.4.3.4).
func (c *Class) FindMethod(name, descriptor string) *Method {
	if name == "<init>" {
		return c.Method(name, descriptor)
	}
	for s := c; s != nil; s = s.Super {
		m := s.Method(name, descriptor)
		if m != nil && (s == c || !c.IsInterface() || m.Flags.Has(classfile.Public) && !m.IsStatic()) {
			return m
		}
	}
	candidates := c.mostSpecific(name, descriptor)
	if i := slices.IndexFunc(candidates, isConcrete); i >= 0 {
		return candidates[i]
	} else if len(candidates) > 0 {
		return candidates[0]
	}
	return nil
}

func isAbstract(m *Method) bool { return m.Flags.Has(classfile.Abstract) }

func isConcrete(m *Method) bool { return !isAbstract(m) }

func isOverridable(m *Method) bool {
	return m != nil && !m.Flags.Has(classfile.Static|classfile.Private)
}

// mostSpecific returns the maximally specific superinterface methods.
func (c *Class) mostSpecific(name, descriptor string) []*Method {
	var found []*Method
	for _, i := range c.allInterfaces {
		if m := i.Method(name, descriptor); isOverridable(m) {
			// An interface comes after its own superinterfaces, so only earlier finds can be less specific.
			found = append(slices.DeleteFunc(found, func(other *Method) bool { return i.Is(other.Class) }), m)
		}
	}
	return found
}

// Selector returns the key under which receivers cache their choice for a call to m of an interface through c.
// It differs from m's record where m is inherited, because a hit also vouches that the receiver is a c.
func (c *Class) Selector(m *Method) (heap.Meta, error) {
	if m.Class == c {
		return m.Meta, nil
	}
	c.Mu.Lock()
	defer c.Mu.Unlock()
	if c.selectors[m.Meta] == 0 {
		selector, _, err := meta.NewSlice[meta.Method](c.Arena, 1)
		if err != nil {
			return 0, err
		}
		c.addSelector(m.Meta, selector)
	}
	return c.selectors[m.Meta], nil
}

// CacheInterfaceTarget notes the method that calls with the selector run on instances of c.
func (c *Class) CacheInterfaceTarget(selector heap.Meta, target *Method) error {
	c.Mu.Lock()
	defer c.Mu.Unlock()
	return c.Record.AddInterface(c.Arena, selector, target.Meta)
}

func (c *Class) addSelector(method, selector heap.Meta) {
	if c.selectors == nil {
		c.selectors = make(map[heap.Meta]heap.Meta)
	}
	c.selectors[method] = selector
}

// AllInterfaces returns c's direct and inherited interfaces, each after its own superinterfaces.
func (c *Class) AllInterfaces() []*Class { return c.allInterfaces }

// StaticInitializer returns c's class initialiser, or nil.
func (c *Class) StaticInitializer() *Method { return c.Method("<clinit>", "()V") }
