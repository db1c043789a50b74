package reflection

import (
	"slices"
	"strings"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// onClass adds a native whose first argument is a class, and which needs no other.
func onClass(m env.Methods, method string, run func(t *env.Thread, c *class.Class) env.Value) {
	m.Add(method, func(t *env.Thread, a env.Args) env.Value { return run(t, a.Class(0)) })
}

// onFile is onClass for a native that gives null for arrays and primitives.
func onFile(m env.Methods, method string, run func(t *env.Thread, c *class.Class) env.Value) {
	onClass(m, method, func(t *env.Thread, c *class.Class) env.Value {
		if c.File == nil {
			return env.Null
		}
		return run(t, c)
	})
}

func classBasics(m env.Methods) {
	is := func(method string, test func(c *class.Class) bool) {
		m.Add(method, func(_ *env.Thread, a env.Args) env.Value { return env.Bool(test(a.Class(0))) })
	}
	m.Empty("registerNatives()V")
	is("isInterface()Z", (*class.Class).IsInterface)
	is("isArray()Z", func(c *class.Class) bool { return c.Element != nil })
	is("isPrimitive()Z", func(c *class.Class) bool { return c.Primitive != 0 })
	is("isHidden()Z", func(c *class.Class) bool { return c.Hidden })
	is("isRecord0()Z", (*class.Class).IsRecord)
	m.Add("isInstance(Ljava/lang/Object;)Z", func(_ *env.Thread, a env.Args) env.Value {
		return env.Bool(a.Ref(1) != 0 && class.Of(a.Ref(1)).Is(a.Class(0)))
	})
	m.Add("isAssignableFrom(Ljava/lang/Class;)Z", func(t *env.Thread, a env.Args) env.Value {
		return env.Bool(env.ClassFor(t.NonNull(a.Ref(1))).Is(a.Class(0)))
	})
	m.Add("forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", forName)
	m.Add("getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;", func(t *env.Thread, a env.Args) env.Value {
		name := t.String(a.Ref(0))
		i := strings.IndexFunc(class.Primitives, func(r rune) bool { return class.PrimitiveName(byte(r)) == name })
		return mirror(t.VM.Primitive(class.Primitives[i]))
	})
	onClass(m, "initClassName()Ljava/lang/String;", func(t *env.Thread, c *class.Class) env.Value {
		return loader.NameOf(t, c).Value()
	})
	onClass(m, "getSuperclass()Ljava/lang/Class;", func(_ *env.Thread, c *class.Class) env.Value {
		if c.IsInterface() {
			return env.Null
		}
		return mirror(c.Super)
	})
	onClass(m, "getInterfaces0()[Ljava/lang/Class;", func(t *env.Thread, c *class.Class) env.Value {
		return mirrors(t, c.Interfaces).Value()
	})
	onClass(m, "getModifiers()I", func(_ *env.Thread, c *class.Class) env.Value {
		if c.Record.Modifiers == 0 {
			c.Record.Modifiers = uint16(c.Modifiers())
		}
		return env.Int(c.Record.Modifiers)
	})
	onClass(m, "getClassAccessFlagsRaw0()I", accessFlags)
	onClass(m, "getClassFileVersion0()I", func(t *env.Thread, c *class.Class) env.Value {
		if c.File == nil {
			c = t.Class(classfile.Object)
		}
		return env.Int(uint32(c.File.Minor)<<16 | uint32(c.File.Major))
	})
	onClass(m, "desiredAssertionStatus0(Ljava/lang/Class;)Z", assertionStatus)
	onClass(m, "getProtectionDomain0()Ljava/security/ProtectionDomain;", func(t *env.Thread, c *class.Class) env.Value {
		return env.Ref(loader.MirrorDomain.Get(t, c.Mirror()))
	})
	onClass(m, "getSigners()[Ljava/lang/Object;", func(t *env.Thread, c *class.Class) env.Value {
		signers := t.Handle(loader.MirrorSigners.Get(t, c.Mirror()))
		if signers.IsNull() {
			return env.Null
		}
		return env.Clone(t, signers).Value()
	})
	m.Add("setSigners([Ljava/lang/Object;)V", func(t *env.Thread, a env.Args) env.Value {
		if a.Class(0).File != nil {
			loader.MirrorSigners.Set(t, a.Ref(0), a.Ref(1))
		}
		return env.Void
	})
	onFile(m, "getGenericSignature0()Ljava/lang/String;", func(t *env.Thread, c *class.Class) env.Value {
		return t.NewSymbol(c.File.Signature(c.File.Attributes)).Value()
	})
	for method, attribute := range map[string]string{
		"getRawAnnotations()[B":     annotations,
		"getRawTypeAnnotations()[B": typeAnnotations,
	} {
		onFile(m, method, func(t *env.Thread, c *class.Class) env.Value {
			return attributeBytes(t, c.Pool(), c.File.Attributes, attribute).Value()
		})
	}
	onFile(m, "getConstantPool()Ljdk/internal/reflect/ConstantPool;", newConstantPool)
}

func forName(t *env.Thread, a env.Args) env.Value {
	binary := t.Symbol(t.NonNull(a.Ref(0)))
	name := strings.ReplaceAll(binary, ".", "/")
	var c *class.Class
	if strings.Contains(binary, "/") {
		name = binary
	} else if isClassName(name) {
		c = loader.LoadClass(t, loader.LoaderFor(t, a.Ref(2)), name)
		if c != nil && a.Bool(1) {
			t.Initialize(c)
		}
	}
	if c == nil {
		t.Rethrow(t.New("java/lang/ClassNotFoundException", "(Ljava/lang/String;)V", t.NewString(classfile.Text(name))))
	}
	return mirror(c)
}

// isClassName reports whether a name is worth a loader's time.
func isClassName(name string) bool {
	if strings.HasPrefix(name, "[") {
		return true
	}
	return name != "" && !strings.ContainsAny(name, ";[") && !strings.Contains(name, "//")
}

// assertionStatus takes the last directive for the class, else for its nearest package, else the default.
func assertionStatus(t *env.Thread, c *class.Class) env.Value {
	assertions := &t.VM.Assertions
	find := func(directives []env.Directive, name string) *env.Directive {
		for i := range slices.Backward(directives) {
			if directives[i].Name == class.Dotted(name) {
				return &directives[i]
			}
		}
		return nil
	}
	directive := find(assertions.Classes, c.Name)
	for name, more := class.PackageOf(c.Name), true; directive == nil && more; more = name != "" {
		directive, name = find(assertions.Packages, name), class.PackageOf(name)
	}
	switch {
	case directive != nil:
		return env.Bool(directive.Enabled)
	case c.Loader.IsBoot():
		return env.Bool(assertions.System)
	}
	return env.Bool(assertions.User)
}
