package reflection

import (
	"govm/runtime/class"
	"govm/runtime/vm"
)

func checkAgreement(t *vm.Thread, outer, inner *class.Class) {
	if outer.File != nil {
		for _, entry := range outer.File.InnerClasses() {
			if pool := &outer.File.Pool; pool.Text(entry.Inner) == inner.Name && entry.Outer != 0 && pool.Text(entry.Outer) == outer.Name &&
				t.ResolveClass(outer, entry.Inner) == inner {
				return
			}
		}
	}
	t.Throwf("java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute", outer, inner)
}

func classNesting(m vm.Methods) {
	onFile(m, "getDeclaringClass0()Ljava/lang/Class;", func(t *vm.Thread, c *class.Class) vm.Value {
		entry, _ := c.OwnEntry()
		if entry.Outer == 0 {
			return vm.Null
		}
		outer := t.ResolveClass(c, entry.Outer)
		checkAgreement(t, outer, c)
		return mirror(outer)
	})
	onFile(m, "getSimpleBinaryName0()Ljava/lang/String;", func(t *vm.Thread, c *class.Class) vm.Value {
		entry, _ := c.OwnEntry()
		if entry.Name == 0 {
			return vm.Null
		}
		return t.Intern(c.File.Pool.Utf8(entry.Name)).Value()
	})
	onFile(m, "getEnclosingMethod0()[Ljava/lang/Object;", enclosingMethod)
	onClass(m, "getDeclaredClasses0()[Ljava/lang/Class;", func(t *vm.Thread, c *class.Class) vm.Value {
		var members []*class.Class
		if c.File != nil {
			for _, entry := range c.File.InnerClasses() {
				if entry.Outer != 0 && c.File.Pool.Text(entry.Outer) == c.Name {
					members = append(members, t.ResolveClass(c, entry.Inner))
				}
			}
		}
		return mirrors(t, members).Value()
	})
	onClass(m, "getNestHost0()Ljava/lang/Class;", func(t *vm.Thread, c *class.Class) vm.Value { return mirror(t.NestHost(c)) })
	onClass(m, "getNestMembers0()[Ljava/lang/Class;", func(t *vm.Thread, c *class.Class) vm.Value {
		host := t.NestHost(c)
		nest := []*class.Class{host}
		for _, member := range loadable(t, host, host.NestMembers()) {
			if t.NestHost(member) == host {
				nest = append(nest, member)
			}
		}
		return mirrors(t, nest).Value()
	})
	onFile(m, "getPermittedSubclasses0()[Ljava/lang/Class;", func(t *vm.Thread, c *class.Class) vm.Value {
		permitted := c.PermittedSubclasses()
		if permitted == nil {
			return vm.Null
		}
		return mirrors(t, loadable(t, c, permitted)).Value()
	})
}

// loadable resolves class entries, and leaves out those that fail.
func loadable(t *vm.Thread, c *class.Class, entries []uint16) (classes []*class.Class) {
	for _, entry := range entries {
		exception := t.Try(func() { classes = append(classes, t.ResolveClass(c, entry)) })
		if t.IsInstance(exception, "java/lang/VirtualMachineError") {
			t.Rethrow(exception)
		}
	}
	return classes
}

func enclosingMethod(t *vm.Thread, c *class.Class) vm.Value {
	owner, method := c.File.EnclosingMethod()
	if owner == 0 {
		return vm.Null
	}
	parts := []vm.Handle{t.Handle(t.ResolveClass(c, owner).Mirror()), {}, {}}
	if method != 0 {
		name, descriptor := c.File.Pool.NameAndType(method)
		parts[1], parts[2] = t.Intern(name), t.Intern(descriptor)
	}
	return t.NewArrayOf("java/lang/Object", parts...).Value()
}
