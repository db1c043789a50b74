package class

import (
	"fmt"
	"strings"

	"govm/runtime/classfile"
)

// hiddenMark parts a hidden class's name from its suffix. No other name can have it, and it stands for the slash
// that getName shows there.
const hiddenMark = "."

// Dotted returns the binary name for an internal one.
func Dotted(name string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '/':
			return '.'
		case '.':
			return '/'
		}
		return r
	}, classfile.Text(name))
}

// String returns the name that Class.getName gives.
func (c *Class) String() string { return Dotted(c.Name) }

// PrimitiveName returns the keyword for a primitive type's descriptor.
func PrimitiveName(descriptor byte) string { return classfile.JavaType(string(descriptor)) }

// Primitives lists the primitive types' descriptors.
const Primitives = "ZBCSIJFDV"

// MethodName returns a method as HotSpot's messages show it: "void a.B.run(int, long)". The owner may be empty.
func MethodName(owner, name, descriptor string) string {
	if name = classfile.Text(name); owner != "" {
		name = Dotted(owner) + "." + name
	}
	return classfile.JavaMethod(name, classfile.Text(descriptor))
}

func (m *Method) String() string { return MethodName(m.Class.Name, m.Name, m.Descriptor) }

func (f *Field) String() string { return f.Class.String() + "." + classfile.Text(f.Name) }

// Kind returns "interface", "abstract class" or "class".
func (c *Class) Kind() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Element == nil && c.Flags.Has(classfile.Abstract):
		return "abstract class"
	}
	return "class"
}

func (c *Class) home() string { return fmt.Sprintf("%s of loader %s", c.Module(), c.Loader) }

// Whereabouts says which modules and loaders two classes are in, for the end of a message.
func Whereabouts(a, b *Class) string {
	if a.Module() == b.Module() {
		return fmt.Sprintf("%s and %s are in %s", a, b, a.home())
	}
	return fmt.Sprintf("%s is in %s; %s is in %s", a, a.home(), b, b.home())
}
