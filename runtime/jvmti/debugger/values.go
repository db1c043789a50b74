package debugger

import (
	"slices"
	"strings"

	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// valueType is one of the types for which a function has a variant. They are in the order of the function table.
type valueType struct {
	name string
	kind code.Kind
}

var valueTypes = [...]valueType{
	{"Object", code.Reference}, {"Int", code.Int}, {"Long", code.Long}, {"Float", code.Float}, {"Double", code.Double},
}

// valueArgument returns a function's last argument, as it is now, if that fits a variable of the described type.
func valueArgument(c *jvmti.Call, i int, kind code.Kind, descriptor string) debug.Value {
	jvmti.Require(code.KindOf(descriptor) == kind, jvmti.ErrTypeMismatch)
	v := debug.Value{Kind: kind}
	switch kind {
	case code.Reference:
		object := c.Handle(i)
		jvmti.Require(object.IsNull() || fits(class.Of(object.Ref()), descriptor), jvmti.ErrTypeMismatch)
		v.Bits = object.Value()
	case code.Int:
		v.Bits = env.Int(c.Int(i))
	case code.Long:
		v.Bits = env.Long(c.Long(i))
	case code.Float:
		v.Bits = env.Value(uint32(c.FloatBits()))
	case code.Double:
		v.Bits = env.Value(c.FloatBits())
	}
	return v
}

// fits reports whether c is of the described type. It goes by names, since a pause cannot load a class.
func fits(c *class.Class, descriptor string) bool {
	switch {
	case c.Primitive != 0:
		return descriptor[0] == c.Primitive
	case descriptor[0] == '[':
		return c.Element != nil && fits(c.Element, descriptor[1:])
	}
	name := strings.TrimSuffix(descriptor[1:], ";")
	isNamed := func(super *class.Class) bool { return super.Name == name }
	for super := c; super != nil; super = super.Super {
		if isNamed(super) {
			return true
		}
	}
	return slices.ContainsFunc(c.AllInterfaces(), isNamed)
}

// writeValue writes a value where an argument points.
func writeValue(c *jvmti.Call, i int, v debug.Value) {
	switch v.Kind {
	case code.Reference:
		*jvmti.Out[jni.Object](c, i) = c.JNI.Local(v.Bits.Ref())
	case code.Int, code.Float:
		*jvmti.Out[uint32](c, i) = uint32(v.Bits)
	default:
		*jvmti.Out[uint64](c, i) = uint64(v.Bits)
	}
}

// jvalueOf converts a value of the described type for a callback.
func jvalueOf(j *jni.Env, descriptor string, value env.Arg) uintptr {
	switch code.KindOf(descriptor) {
	case code.Reference:
		return uintptr(j.Local(value.Value().Ref()))
	case code.Int, code.Float:
		return uintptr(uint32(value.Value()))
	case code.Long, code.Double:
		return uintptr(value.Value())
	}
	return 0
}
