package class

import (
	"fmt"

	"govm/runtime/classfile"
)

// CheckAccess returns the error, if any, for c naming the class target (JVMS 5.4.4).
func (c *Class) CheckAccess(target *Class) error {
	target = target.Leaf()
	if c.Package == target.Package || c.Unchecked || target.Primitive != 0 {
		return nil
	}
	if !target.Flags.Has(classfile.Public) {
		return errorf(illegalAccess, "failed to access class %s from class %s (%s)", target, c, Whereabouts(target, c))
	}
	return c.checkModuleAccess(target, "")
}

func (c *Class) checkModuleAccess(target *Class, prefix string) error {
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
	return errorf(illegalAccess, "%sclass %s (in %s) cannot access class %s (in %s) because %s",
		prefix, c, from.Label(), target, to.Label(), reason)
}

// CanSee reports whether target is public or in c's package. A method-handle lookup checks modules itself.
func (c *Class) CanSee(target *Class) bool {
	target = target.Leaf()
	return c.Unchecked || target.Flags.Has(classfile.Public) || c.Package == target.Package
}

// canUse reports whether the caller may use a member of owner that has the given flags.
func (r Reference) canUse(owner *Class, flags classfile.Flags, nests Nests) bool {
	c := r.Caller
	switch {
	case c == nil || c == owner || flags.Has(classfile.Public) || c.Unchecked:
		return true
	case flags.Has(classfile.Private):
		return nests.NestHost(c) == nests.NestHost(owner)
	case c.Package == owner.Package:
		return true
	}
	return flags.Has(classfile.Protected) && !c.IsInterface() && c.Is(owner) &&
		(flags.Has(classfile.Static) || r.Named.Is(c) || c.Is(r.Named))
}

// refusal returns the error for a member that the caller may not use.
func (r Reference) refusal(owner *Class, flags classfile.Flags, member string) error {
	var nestFaults string
	switch {
	case flags.Has(classfile.Private):
		member, nestFaults = "private "+member, describeNestFaults(r.Caller, owner)
	case flags.Has(classfile.Protected):
		member = "protected " + member
	}
	text := fmt.Sprintf("class %s tried to access %s%s", r.Caller, abstractWord(flags), member)
	return errorf(illegalAccess, "%s (%s)%s", text, Whereabouts(r.Caller, owner), nestFaults)
}
