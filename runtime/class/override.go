package class

import (
	"iter"
	"slices"
)

// ConstrainOverrides makes the loader of each method that c inherits agree on its descriptor's classes with the loader
// of the method that takes its place in c (JVMS 5.4.2).
func (c *Class) ConstrainOverrides() error {
	if c.IsInterface() || c.Loader.IsBoot() || !c.spansLoaders() {
		return nil
	}
	for s := c.Super; s != nil; s = s.Super {
		for inherited := range s.constrainable() {
			m := c.Method(inherited.Name, inherited.Descriptor)
			if m == nil || c.lowestOverrider(inherited) != m {
				continue
			}
			if err := c.constrainOverride(m, inherited); err != nil {
				return err
			}
		}
	}
	for _, i := range c.allInterfaces {
		for inherited := range i.constrainable() {
			if err := c.constrainInterfaceMethod(inherited); err != nil {
				return err
			}
		}
	}
	return nil
}

// spansLoaders reports whether a supertype of c, other than Object, has another loader.
func (c *Class) spansLoaders() bool {
	for s := c.Super; s.Super != nil; s = s.Super {
		if s.Loader != c.Loader {
			return true
		}
	}
	return slices.ContainsFunc(c.allInterfaces, func(i *Class) bool { return i.Loader != c.Loader })
}

// constrainable yields c's methods that can be overridden and that name a class on which loaders could disagree.
func (c *Class) constrainable() iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		for i := range c.Methods {
			m := &c.Methods[i]
			if isOverridable(m) && m.Name[0] != '<' && namesForeignClass(m.Descriptor) && !yield(m) {
				return
			}
		}
	}
}

func (c *Class) constrainInterfaceMethod(inherited *Method) error {
	own := c.Method(inherited.Name, inherited.Descriptor)
	isOld := c.Super.Is(inherited.Class)
	if isOld && own == nil && len(c.Interfaces) == 0 { // the superclass has made the same choice
		return nil
	}
	target := c.Target(inherited)
	if isOld && c.Super.FindMethod(inherited.Name, inherited.Descriptor) == inherited {
		// The superclass has the method as if it were its own, so even an abstract one overrides it.
		if isOverridable(own) {
			target = own
		}
		if target != nil {
			return c.constrainOverride(target, inherited)
		}
	}
	if target == nil { // a call fails, so no object crosses between the loaders
		return nil
	}
	i, owner := inherited.Class, target.Class
	disputed := constrainTypes(target.Descriptor, owner.Loader, i.Loader)
	if disputed == "" {
		return nil
	}
	return errorf(linkage, "loader constraint violation in interface itable initialization for class %s: "+
		"when selecting method '%s' the class loader %s for super interface %s, "+
		"and the class loader %s of the selected method's %s, %s "+
		"have different Class objects for the type %s used in the signature (%s; %s)",
		c, inherited, i.Loader, i, owner.Loader, owner.Kind(), owner, Dotted(disputed), i.lineage(), owner.lineage())
}

func (c *Class) constrainOverride(m, inherited *Method) error {
	owner, super := m.Class, inherited.Class
	disputed := constrainTypes(m.Descriptor, owner.Loader, super.Loader)
	if disputed == "" {
		return nil
	}
	return errorf(linkage, "loader constraint violation for class %s: when selecting overriding method '%s' "+
		"the class loader %s of the selected method's type %s, and the class loader %s for its super type %s "+
		"have different Class objects for the type %s used in the signature (%s; %s)",
		c, m, owner.Loader, owner, super.Loader, super, Dotted(disputed), owner.lineage(), super.lineage())
}
