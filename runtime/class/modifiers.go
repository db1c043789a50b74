package class

import "govm/runtime/classfile"

// OwnEntry returns what c's InnerClasses attribute says of c.
func (c *Class) OwnEntry() (classfile.InnerClass, bool) {
	if c.File != nil {
		for _, entry := range c.File.InnerClasses() {
			if entry.Inner == c.File.ThisIndex || !c.Hidden && c.File.Pool.Text(entry.Inner) == c.Name {
				return entry, true
			}
		}
	}
	return classfile.InnerClass{}, false
}

// Modifiers returns what Class.getModifiers does.
func (c *Class) Modifiers() classfile.Flags {
	const visibility = classfile.Public | classfile.Private | classfile.Protected
	if c.Element != nil {
		return c.Leaf().Modifiers()&visibility | classfile.Abstract | classfile.Final
	}
	flags := c.Flags
	if entry, ok := c.OwnEntry(); ok {
		flags = entry.Flags
	}
	return flags &^ (classfile.Super | classfile.Module)
}
