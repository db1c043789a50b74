// Package reflection has the natives of java.lang.Class, java.lang.reflect and jdk.internal.reflect.
package reflection

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/vm"
)

const illegalArgument = "java/lang/IllegalArgumentException"

// Register adds the package's natives.
func Register(table vm.Natives) {
	table["java/lang/Class"] = func(m vm.Methods) {
		classBasics(m)
		classNesting(m)
		classMembers(m)
	}
	table["java/lang/reflect/Array"] = array
	table["java/lang/reflect/Executable"] = executable
	table["java/lang/reflect/Field"] = func(m vm.Methods) {
		m.Add("getTypeAnnotationBytes0()[B", func(t *vm.Thread, a vm.Args) vm.Value {
			f := FieldFor(t, a.Ref(0))
			return attributeBytes(t, f.Class, f.Attributes, typeAnnotations).Value()
		})
	}
	table["jdk/internal/reflect/ConstantPool"] = constantPool
	table["jdk/internal/reflect/NativeMethodAccessorImpl"] = func(m vm.Methods) {
		m.Add("invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", invokeMethod)
	}
	table["jdk/internal/reflect/NativeConstructorAccessorImpl"] = func(m vm.Methods) {
		m.Add("newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", newInstance)
	}
	table["jdk/internal/reflect/Reflection"] = reflection
	table["java/io/ObjectStreamClass"] = func(m vm.Methods) {
		m.Empty("initNative()V")
		m.Add("hasStaticInitializer(Ljava/lang/Class;)Z", func(t *vm.Thread, a vm.Args) vm.Value {
			t.Initialize(a.Class(0))
			return vm.Bool(a.Class(0).StaticInitializer() != nil)
		})
	}
}

func reflection(m vm.Methods) {
	m.Add("getCallerClass()Ljava/lang/Class;", func(t *vm.Thread, _ vm.Args) vm.Value {
		// The first two frames are this native's and that of the caller-sensitive method, which may be Method.invoke.
		depth := 0
		for f := range t.Frames() {
			if depth++; depth > 2 && !f.IsPlumbing() {
				return mirror(f.Method().Class)
			}
		}
		return vm.Null
	})
	onClass(m, "getClassAccessFlags(Ljava/lang/Class;)I", accessFlags)
	m.Add("areNestMates(Ljava/lang/Class;Ljava/lang/Class;)Z", func(t *vm.Thread, a vm.Args) vm.Value {
		return vm.Bool(t.NestHost(a.Class(0)) == t.NestHost(a.Class(1)))
	})
}

func accessFlags(_ *vm.Thread, c *class.Class) vm.Value { return vm.Int(c.Record.Flags) }

func mirror(c *class.Class) vm.Value { return vm.Mirror{Class: c}.Value() }

func mirrors(t *vm.Thread, classes []*class.Class) vm.Handle {
	return t.NewObjects("java/lang/Class", len(classes), func(i int) vm.Arg { return mirror(classes[i]) })
}

// The attributes that the library parses itself.
const (
	annotations     = "RuntimeVisibleAnnotations"
	typeAnnotations = "RuntimeVisibleTypeAnnotations"
)

func attributeBytes(t *vm.Thread, c *class.Class, table classfile.Attributes, name string) vm.Handle {
	data := c.File.Attribute(table, name)
	if data == nil {
		return vm.Handle{}
	}
	return t.NewBytes(data)
}
