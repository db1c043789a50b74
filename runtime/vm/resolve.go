package vm

import (
	"fmt"

	"govm/runtime/class"
	"govm/runtime/classfile"
)

const (
	illegalAccessError     = "java/lang/IllegalAccessError"
	incompatibleClassError = "java/lang/IncompatibleClassChangeError"
	linkageError           = "java/lang/LinkageError"
)

// resolved returns a constant-pool entry, resolving it on first use. Of several racers the first to finish wins.
func (t *Thread) resolved(c *class.Class, index uint16, resolve func() *class.Entry) *class.Entry {
	slot := c.Resolved(index)
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, resolve())
	}
	return slot.Load()
}

// remembering turns a LinkageError from resolve into the entry that is published, since every later attempt must
// fail in the same way (JVMS 5.4.3).
func (t *Thread) remembering(c *class.Class, publish func(*class.Entry) *class.Entry, resolve func() *class.Entry) *class.Entry {
	var entry *class.Entry
	exception := t.Try(func() { entry = resolve() })
	if !exception.IsNull() {
		if !t.IsInstance(exception, linkageError) {
			t.Rethrow(exception)
		}
		entry = &class.Entry{Failure: t.failureOf(c, exception)}
	}
	if winner := publish(entry); winner != entry || exception.IsNull() {
		return t.succeeded(c, winner)
	}
	t.Rethrow(exception)
	return nil
}

func (t *Thread) succeeded(c *class.Class, entry *class.Entry) *class.Entry {
	if entry.Failure != nil {
		t.throwFailure(c, entry.Failure)
	}
	return entry
}

// resolvedOnce is resolved for the entries whose failures are remembered.
func (t *Thread) resolvedOnce(c *class.Class, index uint16, resolve func() *class.Entry) *class.Entry {
	slot := c.Resolved(index)
	if entry := slot.Load(); entry != nil {
		return t.succeeded(c, entry)
	}
	return t.remembering(c, func(entry *class.Entry) *class.Entry {
		slot.CompareAndSwap(nil, entry)
		return slot.Load()
	}, resolve)
}

// ResolveClass resolves a class entry of c's constant pool.
func (t *Thread) ResolveClass(c *class.Class, index uint16) *class.Class {
	return t.resolvedOnce(c, index, func() *class.Entry {
		if index == c.File.ThisIndex {
			return &class.Entry{Class: c}
		}
		target := t.RequireClass(c.Loader, c.File.Pool.Text(index))
		t.Check(c.CheckAccess(target))
		return &class.Entry{Class: target}
	}).Class
}

// ResolveField resolves a field entry of c's constant pool.
func (t *Thread) ResolveField(c *class.Class, index uint16) *class.Field {
	return t.resolved(c, index, func() *class.Entry {
		owner, name, descriptor := c.File.Pool.Member(index)
		return &class.Entry{Field: t.LookUpField(c, t.ResolveClass(c, owner), name, descriptor)}
	}).Field
}

// ResolveMethod resolves a method entry of c's constant pool, to the class that it names and the method. For a
// method that the library links, it gives no class, but the invoker and its appendix.
func (t *Thread) ResolveMethod(c *class.Class, index uint16) *class.Entry {
	return t.resolved(c, index, func() *class.Entry {
		owner, name, descriptor := c.File.Pool.Member(index)
		named := t.ResolveClass(c, owner)
		t.CheckInterface(c.File.Pool.Tag(index) == classfile.TagInterfaceMethodref, named)
		if m := named.Polymorphic(name); m != nil && m.Flags.Has(classfile.Public) {
			return t.linkPolymorphic(c, named, name, descriptor)
		}
		return &class.Entry{Class: named, Method: t.LookUpMethod(c, named, name, descriptor)}
	})
}

// CheckInterface throws unless c is an interface exactly if it is expected to be.
func (t *Thread) CheckInterface(expected bool, c *class.Class) {
	switch {
	case expected == c.IsInterface():
	case expected:
		t.Throwf(incompatibleClassError, "Found class %s, but interface was expected", c)
	default:
		t.Throwf(incompatibleClassError, "Found interface %s, but class was expected", c)
	}
}

// LookUpField finds a field through the class named and checks that the caller, if there is one, may use it.
func (t *Thread) LookUpField(caller, named *class.Class, name, descriptor string) *class.Field {
	f := named.FindField(name, descriptor)
	if f == nil {
		t.Throw("java/lang/NoSuchFieldError", t.VM.missingField(named, name, descriptor))
	}
	if caller != nil {
		t.checkUse(caller, named, f.Class, f.Member, f)
	}
	return f
}

// LookUpMethod finds a method through the class named and checks that the caller, if there is one, may use it.
func (t *Thread) LookUpMethod(caller, named *class.Class, name, descriptor string) *class.Method {
	m := t.FindMethod(named, name, descriptor)
	if m == nil {
		t.Throw("java/lang/NoSuchMethodError", "'"+class.MethodName(named.Name, name, descriptor)+"'")
	}
	if arrayClone := named.Element != nil && name == "clone"; caller != nil && !arrayClone {
		t.checkUse(caller, named, m.Class, m.Member, m)
	}
	return m
}

// FindMethod looks a method up, the intrinsics behind method handles included.
func (t *Thread) FindMethod(named *class.Class, name, descriptor string) (found *class.Method) {
	if m := named.Polymorphic(name); m != nil && !m.Flags.Has(classfile.Public) {
		t.WithMetaspace(func() (err error) {
			found, err = m.Specialize(descriptor, t.VM.firstEntries)
			return err
		})
		return found
	}
	return named.FindMethod(name, descriptor)
}

// member is a field or a method.
type member interface {
	fmt.Stringer
	IsStatic() bool
}

func describe(m member) string {
	if _, isField := m.(*class.Field); isField {
		return "field " + m.String()
	}
	return "method '" + m.String() + "'"
}

// CheckStatic throws unless a field or a method is static exactly if it is expected to be.
func (t *Thread) CheckStatic(expected bool, m member) {
	_, isField := m.(*class.Field)
	switch {
	case expected == m.IsStatic():
	case expected:
		t.Throw(incompatibleClassError, "Expected static "+describe(m))
	case isField:
		t.Throw(incompatibleClassError, "Expected non-static "+describe(m))
	default:
		t.Throw(incompatibleClassError, "Expecting non-static "+describe(m))
	}
}

func (t *Thread) checkUse(caller, named, owner *class.Class, declared *classfile.Member, m member) {
	flags := declared.Flags
	if !caller.CanUse(owner, named, flags) && (!flags.Has(classfile.Private) || t.NestHost(caller) != t.NestHost(owner)) {
		var modifiers string
		for i, flag := range [...]classfile.Flags{classfile.Abstract, classfile.Protected, classfile.Private} {
			if flags.Has(flag) {
				modifiers += [...]string{"abstract ", "protected ", "private "}[i]
			}
		}
		t.Throwf(illegalAccessError, "class %s tried to access %s%s (%s)", caller, modifiers, describe(m), class.Whereabouts(caller, owner))
	}
	t.Constrain(caller, owner, declared, m)
}

// Constrain makes the loaders of a member's user and of its owner agree on the classes in its descriptor.
func (t *Thread) Constrain(caller, owner *class.Class, declared *classfile.Member, m member) {
	if name := class.Constrain(declared.Descriptor, caller.Loader, owner.Loader); name != "" {
		t.Throwf(linkageError, "loader constraint violation: when resolving %s the class loader %s of the current class, %s, and the class loader %s "+
			"for the member's defining class, %s, have different Class objects for the type %s used in the signature (%s)",
			describe(m), caller.Loader, caller, owner.Loader, owner, class.Dotted(name), class.Whereabouts(caller, owner))
	}
}

// NestHost returns the host of c's nest. A class whose claim to one does not hold is its own.
func (t *Thread) NestHost(c *class.Class) *class.Class {
	if c.NestHost.Load() == nil {
		host := c
		if c.File != nil && !c.Hidden && c.File.NestHost() != 0 {
			exception := t.Try(func() {
				claimed := t.ResolveClass(c, c.File.NestHost())
				if claimed.File != nil && claimed.Package == c.Package && claimed.Lists(claimed.NestMembers(), c) {
					host = claimed
				}
			})
			if t.IsInstance(exception, "java/lang/VirtualMachineError") {
				t.Rethrow(exception)
			}
		}
		c.NestHost.CompareAndSwap(nil, host)
	}
	return c.NestHost.Load()
}
