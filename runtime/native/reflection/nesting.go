package reflection

import (
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// checkAgreement throws unless outer lists inner as its member.
func checkAgreement(t *env.Thread, outer, inner *class.Class) {
	if outer.File != nil {
		version := outer.Pool()
		pool := &version.File.Pool
		for _, entry := range outer.File.InnerClasses() {
			if pool.Text(entry.Inner) == inner.Name && entry.Outer != 0 && pool.Text(entry.Outer) == outer.Name &&
				loader.ResolveClass(t, version, entry.Inner) == inner {
				return
			}
		}
	}
	t.Throwf("java/lang/IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute", outer, inner)
}

func classNesting(m env.Methods) {
	onFile(m, "getDeclaringClass0()Ljava/lang/Class;", func(t *env.Thread, c *class.Class) env.Value {
		entry, _ := c.OwnEntry()
		if entry.Outer == 0 {
			return env.Null
		}
		outer := loader.ResolveClass(t, c.Pool(), entry.Outer)
		checkAgreement(t, outer, c)
		return mirror(outer)
	})
	onFile(m, "getSimpleBinaryName0()Ljava/lang/String;", func(t *env.Thread, c *class.Class) env.Value {
		entry, _ := c.OwnEntry()
		if entry.Name == 0 {
			return env.Null
		}
		return t.Intern(c.File.Pool.Utf8(entry.Name)).Value()
	})
	onFile(m, "getEnclosingMethod0()[Ljava/lang/Object;", enclosingMethod)
	onClass(m, "getDeclaredClasses0()[Ljava/lang/Class;", func(t *env.Thread, c *class.Class) env.Value {
		var members []*class.Class
		if c.File != nil {
			pool := c.Pool()
			for _, entry := range pool.File.InnerClasses() {
				if entry.Outer != 0 && pool.File.Pool.Text(entry.Outer) == c.Name {
					members = append(members, loader.ResolveClass(t, pool, entry.Inner))
				}
			}
		}
		return mirrors(t, members).Value()
	})
	onClass(m, "getNestHost0()Ljava/lang/Class;", func(t *env.Thread, c *class.Class) env.Value {
		return mirror(loader.NestHost(t, c))
	})
	onClass(m, "getNestMembers0()[Ljava/lang/Class;", func(t *env.Thread, c *class.Class) env.Value {
		host := loader.NestHost(t, c)
		nest := []*class.Class{host}
		for _, member := range loadable(t, host.Pool(), host.NestMembers()) {
			if loader.NestHost(t, member) == host {
				nest = append(nest, member)
			}
		}
		return mirrors(t, nest).Value()
	})
	onFile(m, "getPermittedSubclasses0()[Ljava/lang/Class;", func(t *env.Thread, c *class.Class) env.Value {
		permitted := c.PermittedSubclasses()
		if permitted == nil {
			return env.Null
		}
		return mirrors(t, loadable(t, c.Pool(), permitted)).Value()
	})
}

// loadable resolves class entries, and leaves out those that fail.
func loadable(t *env.Thread, pool *class.Pool, entries []uint16) (classes []*class.Class) {
	for _, entry := range entries {
		exception := t.Try(func() { classes = append(classes, loader.ResolveClass(t, pool, entry)) })
		if t.IsInstance(exception, "java/lang/VirtualMachineError") {
			t.Rethrow(exception)
		}
	}
	return classes
}

func enclosingMethod(t *env.Thread, c *class.Class) env.Value {
	pool := c.Pool()
	owner, method := pool.File.EnclosingMethod()
	if owner == 0 {
		return env.Null
	}
	parts := []env.Handle{t.Handle(loader.ResolveClass(t, pool, owner).Mirror()), {}, {}}
	if method != 0 {
		name, descriptor := pool.File.Pool.NameAndType(method)
		parts[1], parts[2] = t.Intern(name), t.Intern(descriptor)
	}
	return t.NewArrayOf("java/lang/Object", parts...).Value()
}
