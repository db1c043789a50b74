package class

import (
	"slices"

	"govm/runtime/classfile"
)

// Reference is a symbolic reference to a field or a method, whose class has been resolved. Its methods are the steps
// of resolution (JVMS 5.4.3.2 to 5.4.3.4), and the checks that each instruction adds.
type Reference struct {
	// Caller is the class that makes the reference. With none, nothing is refused and no loader is constrained.
	Caller           *Class
	Named            *Class
	Name, Descriptor string
	// Unconstrained is set for a reference of the public lookup, which stands for no loader.
	Unconstrained bool
}

// Field looks the field up.
func (r Reference) Field() (*Field, error) {
	if f := r.Named.FindField(r.Name, r.Descriptor); f != nil {
		return f, nil
	}
	if r.Named.Primitive != 0 {
		return nil, errorf("NoSuchFieldError", "field resolution failed")
	}
	name := classfile.Text(r.Name)
	if r.Named.release() < 21 {
		return nil, errorf("NoSuchFieldError", "%s", name)
	}
	fieldType := classfile.Text(classfile.JavaType(r.Descriptor))
	return nil, errorf("NoSuchFieldError", "Class %s does not have member field '%s %s'", r.Named, fieldType, name)
}

// CheckFieldAccess returns the error, if any, for the caller using f.
func (r Reference) CheckFieldAccess(f *Field, nests Nests) error {
	if r.canUse(f.Class, f.Flags, nests) {
		return nil
	}
	return r.refusal(f.Class, f.Flags, "field "+f.String())
}

// ConstrainField makes the loaders of the caller and of f agree on f's type.
func (r Reference) ConstrainField(f *Field) error {
	if r.Caller == nil || r.Unconstrained {
		return nil
	}
	disputed := Dotted(constrainTypes(f.Descriptor, r.Caller.Loader, f.Class.Loader))
	if disputed == "" {
		return nil
	}
	return errorf(linkage, "loader constraint violation: when resolving field \"%s\" of type %s, "+
		"the class loader %s of the current class, %s, and the class loader %s for the field's defining %s, %s, "+
		"have different Class objects for type %s (%s; %s)",
		classfile.Text(f.Name), disputed, r.Caller.Loader, r.Caller, f.Class.Loader, f.Class.Kind(), f.Class,
		disputed, r.Caller.lineage(), f.Class.lineage())
}

// CheckFieldUse returns the error, if any, for an instruction of the method user that has resolved to f.
func (r Reference) CheckFieldUse(op classfile.Op, user *Method, f *Field) error {
	isStatic := op == classfile.Getstatic || op == classfile.Putstatic
	kind, initializer := "non-static", "<init>"
	if isStatic {
		kind, initializer = "static", "<clinit>"
	}
	const update = "Update to %s final field %s.%s attempted from a different "
	switch {
	case isStatic != f.IsStatic():
		return errorf(incompatibleChange, "Expected %s field %s.%s", kind, r.Named, classfile.Text(f.Name))
	case op == classfile.Getstatic || op == classfile.Getfield || !f.Flags.Has(classfile.Final):
	case user.Class != f.Class:
		return errorf(illegalAccess, update+"class (%s) than the field's declaring class",
			kind, r.Named, classfile.Text(f.Name), user.Class)
	case user.Name != initializer && user.Class.File.Major >= StrictFinalsSince:
		return errorf(illegalAccess, update+"method (%s) than the initializer method %s ",
			kind, r.Named, classfile.Text(f.Name), classfile.Text(user.Name), initializer)
	}
	return nil
}

// method returns the method as the reference spells it.
func (r Reference) method() string { return MethodName(r.Named.Name, r.Name, r.Descriptor) }

// CheckOwner returns the error, if any, for a call that takes the class named for an interface, or for none.
func (r Reference) CheckOwner(op classfile.Op, asInterface bool) error {
	switch {
	case asInterface == r.Named.IsInterface():
		return nil
	case op == classfile.Invokeinterface:
		return errorf(incompatibleChange, "Found class %s, but interface was expected", r.Named)
	case op == classfile.Invokevirtual:
		return errorf(incompatibleChange, "Found interface %s, but class was expected", r.Named)
	case asInterface:
		return errorf(incompatibleChange, "Method '%s' must be Methodref constant", r.method())
	}
	return errorf(incompatibleChange, "Method '%s' must be InterfaceMethodref constant", r.method())
}

// CheckHandleOwner is CheckOwner for the method handle at an index of the caller's constant pool.
func (r Reference) CheckHandleOwner(index uint16, asInterface bool) error {
	if asInterface == r.Named.IsInterface() {
		return nil
	}
	found, due := "CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"
	if asInterface {
		found, due = due, found
	}
	return errorf(incompatibleChange,
		"Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is %s and should be %s",
		classfile.Text(r.Named.Name), MethodName("", r.Name, r.Descriptor), index, found, due)
}

// MissingMethod returns the error for a method that lookup has not found.
func (r Reference) MissingMethod() error {
	for s := r.Named.Super; s != nil && r.Name == classfile.Constructor; s = s.Super {
		if s.Method(r.Name, r.Descriptor) != nil {
			constructor := MethodName("", r.Name, r.Descriptor)
			return errorf("NoSuchMethodError", "%s: method '%s' not found", r.Named, constructor)
		}
	}
	return errorf("NoSuchMethodError", "'%s'", r.method())
}

// CheckMethodAccess returns the error, if any, for the caller using m.
func (r Reference) CheckMethodAccess(m *Method, nests Nests) error {
	isArrayClone := r.Named.Element != nil && r.Name == "clone"
	if isArrayClone || r.canUse(m.Class, m.Flags, nests) {
		return nil
	}
	return r.refusal(m.Class, m.Flags, "method '"+m.String()+"'")
}

// ConstrainMethod makes the loaders of the caller and of m agree on the classes in m's descriptor.
func (r Reference) ConstrainMethod(m *Method) error {
	if r.Caller == nil || r.Unconstrained {
		return nil
	}
	disputed := constrainTypes(m.Descriptor, r.Caller.Loader, m.Class.Loader)
	if disputed == "" {
		return nil
	}
	kind := "method"
	if r.Named.IsInterface() {
		kind = "interface method"
	}
	return errorf(linkage, "loader constraint violation: when resolving %s '%s' "+
		"the class loader %s of the current class, %s, and the class loader %s for the method's defining class, %s, "+
		"have different Class objects for the type %s used in the signature (%s; %s)",
		kind, r.method(), r.Caller.Loader, classfile.Text(r.Caller.Name), m.Class.Loader, classfile.Text(m.Class.Name),
		classfile.Text(disputed), r.Caller.lineage(), m.Class.lineage())
}

// CheckCall returns the error, if any, for an instruction that has resolved to m.
func (r Reference) CheckCall(op classfile.Op, m *Method) error {
	switch {
	case op == classfile.Invokestatic && !m.IsStatic():
		return errorf(incompatibleChange, "Expected static method '%s'", m)
	case op == classfile.Invokestatic:
	case m.IsStatic() && r.Named.IsInterface():
		return errorf(incompatibleChange, "Expected instance not static method '%s'", r.method())
	case m.IsStatic():
		return errorf(incompatibleChange, "Expecting non-static method '%s'", m)
	case op == classfile.Invokespecial && r.namesDistantInterface():
		place := "in an indirect"
		if r.Named.release() >= 25 {
			place = "not in a direct"
		}
		return errorf(incompatibleChange, "Interface method reference: '%s', is %s superinterface of %s",
			r.method(), place, r.Caller)
	}
	return nil
}

// namesDistantInterface reports whether r names an interface that is neither the caller nor directly above it.
func (r Reference) namesDistantInterface() bool {
	c := r.Caller
	return c != nil && !c.Unchecked && r.Named.IsInterface() && r.Named != c && !slices.Contains(c.Interfaces, r.Named)
}
