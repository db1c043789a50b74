package class

import (
	"fmt"
	"slices"
	"strings"

	"govm/runtime/classfile"
)

// This file chooses the method that a call runs (JVMS 5.4.5 and 5.4.6): the lowest one in the classes that overrides
// the resolved method, or else the one default method among the maximally specific ones of the interfaces.

// transitiveOverridingSince is the version from which a method overrides those above the nearest inherited one.
const transitiveOverridingSince = 51

// canOverride reports whether m can override the inherited method of the same signature without a method between.
func (m *Method) canOverride(inherited *Method) bool {
	return inherited.Flags.Has(classfile.Public|classfile.Protected) || m.Class.Package == inherited.Class.Package
}

// overrides reports whether m continues a chain of methods that override its first.
func (m *Method) overrides(chain []*Method) bool {
	if m.Class.File.Major < transitiveOverridingSince {
		return len(chain) > 0 && m.canOverride(chain[len(chain)-1])
	}
	return slices.ContainsFunc(chain, m.canOverride)
}

// overriders returns methods in c or above it that are or override resolved, ending with the lowest. The list is whole
// if resolved has package access, which is when those before the last can matter.
func (c *Class) overriders(resolved *Method) []*Method {
	if c == nil {
		return nil
	}
	m := c.Method(resolved.Name, resolved.Descriptor)
	if m == resolved {
		return []*Method{m}
	}
	if !isOverridable(m) {
		return c.Super.overriders(resolved)
	}
	isOpen := resolved.Flags.Has(classfile.Public | classfile.Protected)
	if resolved.Class.IsInterface() || isOpen && c.File.Major >= transitiveOverridingSince {
		return []*Method{m}
	}
	chain := c.Super.overriders(resolved)
	if m.overrides(chain) {
		return append(chain, m)
	}
	return chain
}

// lowestOverrider returns the method that the classes give for a call to resolved on an instance of c, or nil.
func (c *Class) lowestOverrider(resolved *Method) *Method {
	chain := c.overriders(resolved)
	if len(chain) == 0 {
		return nil
	}
	return chain[len(chain)-1]
}

// defaultFor returns the one default method that c inherits for resolved, or nil if there are none or several.
func (c *Class) defaultFor(resolved *Method) *Method {
	defaults := slices.DeleteFunc(c.mostSpecific(resolved.Name, resolved.Descriptor), isAbstract)
	if len(defaults) != 1 {
		return nil
	}
	return defaults[0]
}

// Route is the way by which a call comes to select a method.
type Route int

// The routes. The last is that of reflection and of method handles.
const (
	ByInvokevirtual Route = iota
	ByInvokeinterface
	ByLibrary
)

// Target returns the method that a call to resolved runs on an instance of c, or nil if it fails by some route.
func (c *Class) Target(resolved *Method) *Method {
	if resolved.Flags.Has(classfile.Private) {
		return resolved
	}
	switch m := c.lowestOverrider(resolved); {
	case m == nil:
		return c.defaultFor(resolved)
	case isAbstract(m), resolved.Class.IsInterface() && !m.Flags.Has(classfile.Public):
		return nil
	default:
		return m
	}
}

// Select returns the method that a call to resolved runs on an instance of c.
func (c *Class) Select(resolved *Method, route Route) (*Method, error) {
	if target := c.Target(resolved); target != nil {
		return target, nil
	}
	selected := c.lowestOverrider(resolved)
	var detail string
	switch {
	case selected == nil:
		// Before JDK 25, invokeinterface reports even a conflict of default methods as a missing method.
		if err := c.defaultsError(resolved); err != nil && (route != ByInvokeinterface || c.release() >= 25) {
			return nil, err
		}
	case route != ByInvokevirtual && resolved.Class.IsInterface() && !selected.Flags.Has(classfile.Public):
		return nil, errorf(illegalAccess, "'%s'", MethodName(c.Name, resolved.Name, resolved.Descriptor))
	case isConcrete(selected): // it is not public, which only calls through an interface mind
		return selected, c.constrainOverride(selected, resolved)
	case selected != resolved:
		detail = fmt.Sprintf(" Selected method is 'abstract %s'.", selected)
	}
	name := abstractWord(resolved.Flags) + MethodName("", resolved.Name, resolved.Descriptor)
	return nil, errorf(abstractMethod, "Receiver class %s does not define or inherit an implementation of "+
		"the resolved method '%s' of %s %s.%s", c, name, resolved.Class.Kind(), resolved.Class, detail)
}

// defaultsError says why c's interfaces give no method for resolved. It is nil if they have no default methods at all.
func (c *Class) defaultsError(resolved *Method) error {
	candidates := c.mostSpecific(resolved.Name, resolved.Descriptor)
	if slices.ContainsFunc(candidates, isConcrete) {
		names := make([]string, len(candidates))
		for i, m := range candidates {
			names[i] = classfile.Text(m.Class.Name + "." + m.Name)
		}
		return errorf(incompatibleChange, "Conflicting default methods: %s", strings.Join(names, " "))
	}
	if !slices.ContainsFunc(c.allInterfaces, (*Class).HasInstanceCode) {
		return nil
	}
	return errorf(abstractMethod, "Method %s is abstract", classfile.Text(c.Name+"."+resolved.Name+resolved.Descriptor))
}

// HasInstanceCode reports whether c declares a method that is neither abstract nor static.
func (c *Class) HasInstanceCode() bool {
	return slices.ContainsFunc(c.File.Methods, func(m classfile.Member) bool {
		return !m.Flags.Has(classfile.Abstract|classfile.Static) && m.Name != "<clinit>"
	})
}

// SelectSpecial returns the method that the caller's invokespecial of resolved runs.
func (r Reference) SelectSpecial(resolved *Method) (*Method, error) {
	if resolved.IsConstructor() || resolved.IsSpecialized() {
		return resolved, nil
	}
	start := r.Named
	if r.Caller != nil && !start.IsInterface() && start != r.Caller && r.Caller.Is(start) {
		start = r.Caller.Super
	}
	selected := start.instanceMethod(resolved)
	if selected == nil {
		selected = start.defaultFor(resolved)
	}
	if selected == nil {
		if err := start.defaultsError(resolved); err != nil {
			return nil, err
		}
		return nil, errorf(abstractMethod, "'%s'", resolved)
	}
	if selected != resolved {
		if err := r.ConstrainMethod(selected); err != nil {
			return nil, err
		}
	}
	if isAbstract(selected) {
		return nil, errorf(abstractMethod, "'%s'", r.method())
	}
	return selected, nil
}

// instanceMethod returns the nearest instance method with m's signature in c or its superclasses, or nil.
func (c *Class) instanceMethod(m *Method) *Method {
	for s := c; s != nil; s = s.Super {
		found := s.Method(m.Name, m.Descriptor)
		if found != nil && !found.IsStatic() && (s == c || !c.IsInterface() || found.Flags.Has(classfile.Public)) {
			return found
		}
	}
	return nil
}

// CheckSpecialReceiver returns the error, if any, for an invokespecial in the interface c. The verifier cannot make
// this check, since it lets any object pass for an interface.
func (c *Class) CheckSpecialReceiver(receiver *Class) error {
	if receiver.Is(c) {
		return nil
	}
	return errorf(illegalAccess, "Receiver class %s must be the current class or a subtype of interface %s",
		receiver, c)
}

// CheckInterfaceReceiver returns the error, if any, for a call through the interface c.
func (c *Class) CheckInterfaceReceiver(receiver *Class) error {
	if receiver.Is(c) {
		return nil
	}
	return errorf(incompatibleChange, "Class %s does not implement the requested interface %s", receiver, c)
}
