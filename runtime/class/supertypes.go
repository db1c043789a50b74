package class

import (
	"fmt"
	"slices"

	"govm/runtime/classfile"
)

// This file has the checks of a new class against its supertypes (JVMS 5.3.5). They come in HotSpot's order, which
// decides the error when several apply.

// CheckImplementable returns the error, if any, for c naming i among its interfaces.
func (c *Class) CheckImplementable(i *Class) error {
	if i.IsInterface() {
		return nil
	}
	return errorf(incompatibleChange, "class %s can not implement %s, because it is not an interface (%s is in %s)",
		c, i, i, i.home())
}

func (c *Class) checkSupertypes() error {
	switch {
	case c.Super.IsInterface():
		return errorf(incompatibleChange, "class %s has interface %s as super class", c, c.Super)
	case c.Super.Flags.Has(classfile.Final):
		return errorf(incompatibleChange, "class %s cannot inherit from final class %s", c, c.Super)
	case c.Unchecked && !c.Loader.IsReflection:
		return errorf(illegalAccess, "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
			c, c.Loader, c.Super)
	}
	if err := c.checkSupertype(c.Super); err != nil {
		return err
	}
	for _, i := range slices.Backward(c.Interfaces) {
		if err := c.checkSupertype(i); err != nil {
			return err
		}
	}
	return c.checkFinalMethods()
}

func (c *Class) checkSupertype(super *Class) error {
	if err := c.checkPermitted(super); err != nil {
		return err
	}
	role, prefix := "superclass", "superclass access check failed: "
	if super.IsInterface() {
		role, prefix = "superinterface", "superinterface check failed: "
	}
	switch {
	case c.Package == super.Package || c.Unchecked:
		return nil
	case super.Flags.Has(classfile.Public):
		return c.checkModuleAccess(super, prefix)
	case !super.IsInterface():
		role = abstractWord(super.Flags) + role
	}
	return errorf(illegalAccess, "class %s cannot access its %s %s (%s)", c, role, super, Whereabouts(c, super))
}

// PermittedSubclasses returns the constant-pool entries of a sealed class's subclasses, and nil for another class.
func (c *Class) PermittedSubclasses() []uint16 {
	if c.File == nil {
		return nil
	}
	return c.File.ClassList(c.File.Attributes, "PermittedSubclasses")
}

func (c *Class) checkPermitted(super *Class) error {
	switch fault := c.sealingFault(super); {
	case fault == "":
		return nil
	case c.release() >= 25:
		return errorf(incompatibleChange, "%s", fault)
	case !super.IsInterface():
		return errorf(incompatibleChange, "class %s cannot inherit from sealed class %s", c, super)
	case c.IsInterface():
		return errorf(incompatibleChange, "class %s cannot extend sealed interface %s", c, super)
	}
	return errorf(incompatibleChange, "class %s cannot implement sealed interface %s", c, super)
}

// sealingFault says why super is sealed against c, or returns "".
func (c *Class) sealingFault(super *Class) string {
	switch permitted := super.PermittedSubclasses(); {
	case permitted == nil:
	case c.Module() != super.Module():
		return fmt.Sprintf("Failed same module check: subclass %s, and sealed class %s", c.inModule(), super.inModule())
	case !c.Flags.Has(classfile.Public) && c.Package != super.Package:
		return fmt.Sprintf("Failed same package check: non-public subclass %s, and sealed class %s",
			c.inPackage(), super.inPackage())
	case c.Hidden || !super.lists(permitted, c):
		return fmt.Sprintf("Failed listed permitted subclass check: class %s is not a permitted subclass of %s",
			c, super)
	}
	return ""
}

func (c *Class) checkFinalMethods() error {
	for s := c.Super; s != nil; s = s.Super {
		for i := range s.Methods {
			final := &s.Methods[i]
			if !final.Flags.Has(classfile.Final) || !isOverridable(final) {
				continue
			}
			if m := c.Method(final.Name, final.Descriptor); isOverridable(m) && m.canOverride(final) {
				signature := classfile.Text(m.Name + m.Descriptor)
				return errorf(incompatibleChange, "class %s overrides final method %s.%s", c, s, signature)
			}
		}
	}
	return nil
}
