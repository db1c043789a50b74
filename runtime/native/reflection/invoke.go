package reflection

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// widen converts a primitive to a type that is the same or wider, given their descriptors.
func widen(v env.Value, from, to byte) (env.Value, bool) {
	const order = "BSIJFD"
	rank := strings.IndexByte(order, from)
	if from == 'C' {
		rank = strings.IndexByte(order, 'S')
	}
	if from == to || rank < 0 || strings.IndexByte(order, to) <= rank {
		return v, from == to
	}
	integer := int64(v.Int())
	if from == 'J' {
		integer = v.Long()
	}
	switch {
	case from == 'F':
		return env.Double(float64(v.Float())), true
	case to == 'F':
		return env.Float(float32(integer)), true
	case to == 'D':
		return env.Double(float64(integer)), true
	}
	return env.Long(integer), true
}

// convert returns an object as an argument of the given type.
func convert(t *env.Thread, object heap.Ref, to *class.Class) env.Arg {
	if to.Primitive == 0 {
		if object != 0 && !class.Of(object).Is(to) {
			t.Throw(illegalArgument, "argument type mismatch")
		}
		return t.Handle(object)
	}
	if object == 0 {
		t.Throw(illegalArgument, "")
	}
	from, v := t.Unbox(object)
	return widenOrThrow(t, v, from, to.Primitive)
}

func widenOrThrow(t *env.Thread, v env.Value, from, to byte) env.Value {
	v, ok := widen(v, from, to)
	if !ok {
		t.Throw(illegalArgument, "argument type mismatch")
	}
	return v
}

// arguments appends to args the elements of values, which may be null, converted to the given Class[].
func arguments(t *env.Thread, args []env.Arg, types, values heap.Ref) []env.Arg {
	count := 0
	if values != 0 {
		count = values.Length()
	}
	if count != types.Length() {
		t.Throw(illegalArgument, "wrong number of arguments")
	}
	for i := range count {
		args = append(args, convert(t, t.Element(values, i), env.ClassFor(t.Element(types, i))))
	}
	return args
}

// wrapping runs call, and wraps what it throws in an InvocationTargetException.
func wrapping(t *env.Thread, call func()) {
	if exception := t.Try(call); !exception.IsNull() {
		t.Rethrow(t.New("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", exception))
	}
}

func invokeMethod(t *env.Thread, a env.Args) env.Value {
	m := MethodFor(t, a.Ref(0))
	t.Initialize(m.Class)
	args := make([]env.Arg, 0, 8)
	if !m.IsStatic() {
		receiver := class.Of(t.NonNull(a.Ref(1)))
		if !receiver.Is(m.Class) {
			t.Throw(illegalArgument, "object is not an instance of declaring class")
		}
		wrapping(t, func() { m = loader.Dispatch(t, receiver, m) })
		args = append(args, a.Handle(1))
	}
	args = arguments(t, args, methodParameters.Get(t, a.Ref(0)), a.Ref(2))
	var result env.Value
	wrapping(t, func() { result = t.Call(m, args...) })
	switch kind := classfile.Result(m.Descriptor); {
	case kind == "V":
		return env.Null
	case code.IsReference(kind):
		return result
	default:
		return t.Box(kind[0], result).Value()
	}
}

func newInstance(t *env.Thread, a env.Args) env.Value {
	m := MethodFor(t, a.Ref(0))
	t.Initialize(m.Class)
	t.CheckInstantiable(m.Class, "java/lang/InstantiationException")
	object := t.Allocate(m.Class)
	args := arguments(t, append(make([]env.Arg, 0, 8), object), constructorParameters.Get(t, a.Ref(0)), a.Ref(1))
	wrapping(t, func() { t.Call(m, args...) })
	return object.Value()
}
