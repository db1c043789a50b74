package redefine

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/loader"
)

// checkShape returns the error for a file that changes more than a redefinition may. If there are several, it is the
// one that HotSpot reports. It puts the methods of a good file, which nothing else has yet, in the order of c's.
func checkShape(c *class.Class, file *classfile.File) error {
	old := c.File
	switch {
	case old.Super != file.Super || !slices.Equal(old.Interfaces, file.Interfaces):
		return refuse(c, HierarchyChanged, "its superclass or interfaces differ")
	case loader.IsErroneous(c):
		return refuse(c, InvalidClass, "its initialiser has failed")
	case nestHost(old) != nestHost(file) || !sameClasses(old, file, "NestMembers"):
		return refuse(c, ClassAttributeChanged, "its nest differs")
	case !sameComponents(old, file):
		return refuse(c, ClassAttributeChanged, "its record components differ")
	case !sameClasses(old, file, "PermittedSubclasses"):
		return refuse(c, ClassAttributeChanged, "its permitted subclasses differ")
	case old.Flags != file.Flags:
		return refuse(c, ClassModifiersChanged, "its modifiers differ")
	case !slices.EqualFunc(old.Fields, file.Fields, sameDeclaration):
		return refuse(c, SchemaChanged, "its fields differ")
	}
	return matchMethods(c, file)
}

func sameDeclaration(a, b classfile.Member) bool {
	return a.Flags == b.Flags && a.Name == b.Name && a.Descriptor == b.Descriptor
}

func nestHost(file *classfile.File) string {
	if file.NestHost() == 0 {
		return ""
	}
	return file.Pool.Text(file.NestHost())
}

// sameClasses compares an attribute that lists classes, in any order.
func sameClasses(a, b *classfile.File, attribute string) bool {
	names := func(file *classfile.File) (names []string) {
		for _, index := range file.ClassList(file.Attributes, attribute) {
			names = append(names, file.Pool.Text(index))
		}
		slices.Sort(names)
		return names
	}
	return slices.Equal(names(a), names(b))
}

func sameComponents(a, b *classfile.File) bool {
	before, wasRecord := a.RecordComponents()
	after, isRecord := b.RecordComponents()
	return wasRecord == isRecord && slices.EqualFunc(before, after, sameDeclaration)
}

func matchMethods(c *class.Class, file *classfile.File) error {
	ordered := make([]classfile.Member, len(c.Methods))
	for _, member := range file.Methods {
		m := c.Method(member.Name, member.Descriptor)
		switch {
		case m == nil:
			return refuse(c, MethodAdded, "it adds "+class.MethodName(c.Name, member.Name, member.Descriptor))
		case (m.Flags^member.Flags)&^classfile.Native != 0:
			return refuse(c, MethodModifiersChanged, "it changes the modifiers of "+m.String())
		}
		ordered[m.Record().Index] = member
	}
	for i, member := range ordered {
		if member.Name == "" {
			return refuse(c, MethodDeleted, "it lacks "+c.Methods[i].String())
		}
	}
	file.Methods = ordered
	return nil
}
