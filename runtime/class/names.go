package class

import (
	"cmp"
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
	name = classfile.Text(name)
	if owner != "" {
		name = Dotted(owner) + "." + name
	}
	return classfile.JavaMethod(name, classfile.Text(descriptor))
}

func (m *Method) String() string { return MethodName(m.Class.Name, m.Name, m.Descriptor) }

func (f *Field) String() string { return f.Class.String() + "." + classfile.Text(f.Name) }

// ConstantName names a class, method type, method handle or dynamic constant.
func (p *Pool) ConstantName(index uint16) string {
	var name string
	switch pool := &p.File.Pool; pool.Tag(index) {
	case classfile.TagMethodHandle:
		_, member := pool.MethodHandle(index)
		_, name, _ = pool.Member(member)
	case classfile.TagDynamic:
		_, name, _ = pool.Dynamic(index)
	default:
		name = pool.Text(index)
	}
	return classfile.Text(name)
}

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

func abstractWord(flags classfile.Flags) string {
	if flags.Has(classfile.Abstract) {
		return "abstract "
	}
	return ""
}

// release returns that of the JDK in use, for the messages that HotSpot has reworded. c is not a primitive type.
func (c *Class) release() int {
	const versionOfRelease0 = 44
	for c.Super != nil {
		c = c.Super
	}
	return int(c.File.Major) - versionOfRelease0
}

// home names c's module and loader. Only the JDK's own modules go without their versions.
func (c *Class) home() string {
	m := c.Module()
	isInImage := strings.HasPrefix(m.Location, "jrt:/java.") || strings.HasPrefix(m.Location, "jrt:/jdk.")
	if m.Version == "" || isInImage && m.Loader.Builtin {
		return fmt.Sprintf("%s of loader %s", m, c.Loader)
	}
	return fmt.Sprintf("%s@%s of loader %s", m, m.Version, c.Loader)
}

// lineage says which module and loader c is in, and what that loader's parent is.
func (c *Class) lineage() string {
	if c.Loader.Builtin {
		return fmt.Sprintf("%s is in %s", c, c.home())
	}
	return fmt.Sprintf("%s is in %s, parent loader %s", c, c.home(), c.Loader.ParentLabel)
}

func (c *Class) inModule() string {
	return fmt.Sprintf("%s is in module '%s' with loader %s", c, cmp.Or(c.Module().Name, "unnamed module"), c.Loader)
}

func (c *Class) inPackage() string {
	name := cmp.Or(classfile.Text(c.Package.Name), "unnamed")
	return fmt.Sprintf("%s is in package '%s' with classloader %s", c, name, c.Loader)
}

// Whereabouts says which modules and loaders two classes are in, for the end of a message.
func Whereabouts(a, b *Class) string {
	if a.Module() == b.Module() {
		return fmt.Sprintf("%s and %s are in %s", a, b, a.home())
	}
	return fmt.Sprintf("%s is in %s; %s is in %s", a, a.home(), b, b.home())
}
