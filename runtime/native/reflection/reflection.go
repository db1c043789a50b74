// Package reflection has the natives of java.lang.Class, java.lang.reflect and jdk.internal.reflect.
package reflection

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/loader"
)

const illegalArgument = "java/lang/IllegalArgumentException"

// Register adds the package's natives.
func Register(table env.Natives) {
	table["java/lang/Class"] = func(m env.Methods) {
		classBasics(m)
		classNesting(m)
		classMembers(m)
	}
	table["java/lang/reflect/Array"] = array
	table["java/lang/reflect/Executable"] = executable
	table["java/lang/reflect/Field"] = func(m env.Methods) {
		m.Add("getTypeAnnotationBytes0()[B", func(t *env.Thread, a env.Args) env.Value {
			f := FieldFor(t, a.Ref(0))
			return attributeBytes(t, f.Class.Pool(), f.Attributes, typeAnnotations).Value()
		})
	}
	table["jdk/internal/reflect/ConstantPool"] = constantPool
	table["jdk/internal/reflect/NativeMethodAccessorImpl"] = func(m env.Methods) {
		const parameters = "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)"
		m.Add("invoke0"+parameters+"Ljava/lang/Object;", invokeMethod)
	}
	table["jdk/internal/reflect/NativeConstructorAccessorImpl"] = func(m env.Methods) {
		m.Add("newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", newInstance)
	}
	table["jdk/internal/reflect/Reflection"] = reflection
	table["java/io/ObjectStreamClass"] = func(m env.Methods) {
		m.Empty("initNative()V")
		m.Add("hasStaticInitializer(Ljava/lang/Class;)Z", func(t *env.Thread, a env.Args) env.Value {
			t.Initialize(a.Class(0))
			return env.Bool(a.Class(0).StaticInitializer() != nil)
		})
	}
}

func reflection(m env.Methods) {
	m.Add("getCallerClass()Ljava/lang/Class;", func(t *env.Thread, _ env.Args) env.Value {
		// The first two frames are this native's and that of the caller-sensitive method, which may be Method.invoke.
		depth := 0
		for f := range t.Frames() {
			depth++
			if depth > 2 && !f.IsPlumbing() {
				return mirror(f.Method().Class)
			}
		}
		return env.Null
	})
	onClass(m, "getClassAccessFlags(Ljava/lang/Class;)I", accessFlags)
	m.Add("areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z", func(t *env.Thread, a env.Args) env.Value {
		return env.Bool(loader.NestHost(t, a.Class(0)) == loader.NestHost(t, a.Class(1)))
	})
}

func accessFlags(_ *env.Thread, c *class.Class) env.Value { return env.Int(c.Record.Flags) }

func mirror(c *class.Class) env.Value { return env.Mirror{Class: c}.Value() }

func mirrors(t *env.Thread, classes []*class.Class) env.Handle {
	return t.NewObjects("java/lang/Class", len(classes), func(i int) env.Arg { return mirror(classes[i]) })
}

// The attributes that the library parses itself.
const (
	annotations     = "RuntimeVisibleAnnotations"
	typeAnnotations = "RuntimeVisibleTypeAnnotations"
)

// attributeBytes returns annotations from a table of the pool's file, with the indexes of libraryPool.
func attributeBytes(t *env.Thread, pool *class.Pool, table classfile.Attributes, name string) env.Handle {
	data := pool.File.Attribute(table, name)
	if data == nil {
		return env.Handle{}
	}
	if pool.Later != nil {
		var err error
		data, err = renumber(pool, name, data)
		t.Check(err)
	}
	return t.NewBytes(data)
}
