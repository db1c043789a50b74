package class

import (
	"slices"

	"govm/runtime/classfile"
)

// CheckAccess returns the error, if any, for c naming the class target (JVMS 5.4.4).
func (c *Class) CheckAccess(target *Class) error {
	target = target.Leaf()
	if c.Package == target.Package || c.Unchecked || target.Primitive != 0 {
		return nil
	}
	if !target.Flags.Has(classfile.Public) {
		return errorf("IllegalAccessError", "failed to access class %s from class %s (%s)", target, c, Whereabouts(target, c))
	}
	return c.checkModuleAccess(target, "class %s (in %s) cannot access class %s (in %s) because %s")
}

func (c *Class) checkModuleAccess(target *Class, format string) error {
	from, to := c.Module(), target.Module()
	var reason string
	switch {
	case !from.Reads(to):
		reason = from.Label() + " does not read " + to.Label()
	case !target.Package.IsExportedTo(from):
		reason = to.Label() + " does not export " + Dotted(target.Package.Name) + " to " + from.Label()
	default:
		return nil
	}
	return errorf("IllegalAccessError", format, c, from.Label(), target, to.Label(), reason)
}

// CanUse reports whether c may use a member of owner that has the given flags, through a reference that names
// the class named. A private member is left to the caller, which knows the nests.
func (c *Class) CanUse(owner, named *Class, flags classfile.Flags) bool {
	switch {
	case c == owner || flags.Has(classfile.Public) || c.Unchecked:
		return true
	case flags.Has(classfile.Private):
		return false
	case c.Package == owner.Package:
		return true
	}
	return flags.Has(classfile.Protected) && !c.IsInterface() && c.Is(owner) &&
		(flags.Has(classfile.Static) || named.Is(c) || c.Is(named))
}

func (c *Class) checkSupertypes() error {
	const incompatible = "IncompatibleClassChangeError"
	switch {
	case c.Super.IsInterface():
		return errorf(incompatible, "class %s has interface %s as super class", c, c.Super)
	case c.Super.Flags.Has(classfile.Final):
		return errorf(incompatible, "class %s cannot inherit from final class %s", c, c.Super)
	case !c.Super.permits(c):
		return errorf(incompatible, "class %s cannot inherit from sealed class %s", c, c.Super)
	case c.Unchecked && !c.Loader.IsReflection:
		return errorf("IllegalAccessError", "class %s loaded by %s cannot access jdk/internal/reflect superclass %s", c, c.Loader, c.Super)
	}
	if err := c.checkSupertypeAccess(c.Super, "superclass"); err != nil {
		return err
	}
	for _, i := range c.Interfaces {
		switch {
		case !i.IsInterface():
			return errorf(incompatible, "class %s can not implement %s, because it is not an interface (%s is in %s)", c, i, i, i.home())
		case !i.permits(c) && c.IsInterface():
			return errorf(incompatible, "class %s cannot extend sealed interface %s", c, i)
		case !i.permits(c):
			return errorf(incompatible, "class %s cannot implement sealed interface %s", c, i)
		}
		if err := c.checkSupertypeAccess(i, "superinterface"); err != nil {
			return err
		}
	}
	return c.checkFinalMethods()
}

func (c *Class) checkSupertypeAccess(super *Class, role string) error {
	switch {
	case c.Package == super.Package || c.Unchecked:
		return nil
	case super.Flags.Has(classfile.Public):
		return c.checkModuleAccess(super, role+" access check failed: class %s (in %s) cannot access class %s (in %s) because %s")
	case !super.IsInterface() && super.Flags.Has(classfile.Abstract):
		role = "abstract " + role
	}
	return errorf("IllegalAccessError", "class %s cannot access its %s %s (%s)", c, role, super, Whereabouts(c, super))
}

// PermittedSubclasses returns the constant-pool entries of a sealed class's subclasses, and nil for another class.
func (c *Class) PermittedSubclasses() []uint16 {
	if c.File == nil {
		return nil
	}
	return c.File.ClassList(c.File.Attributes, "PermittedSubclasses")
}

func (c *Class) permits(sub *Class) bool {
	permitted := c.PermittedSubclasses()
	return permitted == nil || c.Module() == sub.Module() && !sub.Hidden &&
		(sub.Flags.Has(classfile.Public) || c.Package == sub.Package) && c.Lists(permitted, sub)
}

// Lists reports whether one of c's given constant-pool entries has other's name.
func (c *Class) Lists(entries []uint16, other *Class) bool {
	return slices.ContainsFunc(entries, func(i uint16) bool { return c.File.Pool.Text(i) == other.Name })
}

func (c *Class) checkFinalMethods() error {
	for s := c.Super; s != nil; s = s.Super {
		for i := range s.Methods {
			final := &s.Methods[i]
			if !final.Flags.Has(classfile.Final) || !isOverridable(final) {
				continue
			}
			if m := c.Method(final.Name, final.Descriptor); isOverridable(m) && m.overrides(final) {
				return errorf("IncompatibleClassChangeError", "class %s overrides final method %s.%s", c, s, classfile.Text(m.Name+m.Descriptor))
			}
		}
	}
	return nil
}

// NestMembers returns the constant-pool entries of the classes that c claims for its nest.
func (c *Class) NestMembers() []uint16 { return c.File.ClassList(c.File.Attributes, "NestMembers") }

// CanSee reports whether target is public or in c's package. A method-handle lookup checks modules itself.
func (c *Class) CanSee(target *Class) bool {
	target = target.Leaf()
	return c.Unchecked || target.Flags.Has(classfile.Public) || c.Package == target.Package
}
