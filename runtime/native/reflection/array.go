package reflection

import (
	"slices"
	"strconv"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

func array(m env.Methods) {
	m.Add("getLength(Ljava/lang/Object;)I", func(t *env.Thread, a env.Args) env.Value {
		elementType(t, a.Ref(0))
		return env.Int(a.Ref(0).Length())
	})
	m.Add("get(Ljava/lang/Object;I)Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		kind := elementType(t, a.Ref(0)).Primitive
		v := t.Read(a.Ref(0), elementOffset(t, a), kind)
		if kind == 0 {
			return v
		}
		return t.Box(kind, v).Value()
	})
	m.Add("set(Ljava/lang/Object;ILjava/lang/Object;)V", func(t *env.Thread, a env.Args) env.Value {
		element := elementType(t, a.Ref(0))
		offset := elementOffset(t, a)
		if element.Primitive == 0 && a.Ref(2) != 0 && !class.Of(a.Ref(2)).Is(element) {
			t.Throw(illegalArgument, "array element type mismatch")
		}
		t.Write(a.Ref(0), offset, element.Primitive, convert(t, a.Ref(2), element).Value())
		return env.Void
	})
	for _, kind := range []byte(strings.TrimSuffix(class.Primitives, "V")) {
		name := class.PrimitiveName(kind)
		name = strings.ToUpper(name[:1]) + name[1:]
		m.Add("get"+name+"(Ljava/lang/Object;I)"+string(kind), func(t *env.Thread, a env.Args) env.Value {
			from := primitiveType(t, a.Ref(0))
			return widenOrThrow(t, t.Read(a.Ref(0), elementOffset(t, a), from), from, kind)
		})
		m.Add("set"+name+"(Ljava/lang/Object;I"+string(kind)+")V", func(t *env.Thread, a env.Args) env.Value {
			to := primitiveType(t, a.Ref(0))
			t.Write(a.Ref(0), elementOffset(t, a), to, widenOrThrow(t, a.Value(2), kind, to))
			return env.Void
		})
	}
	m.Add("newArray(Ljava/lang/Class;I)Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		return t.NewArray(arrayClass(t, a.Ref(0), a.Int(1)), int(a.Int(1))).Value()
	})
	m.Add("multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		lengths := slices.Clone(heap.Elements[int32](t.NonNull(a.Ref(1))))
		if len(lengths) == 0 || len(lengths) > classfile.MaxDimensions {
			t.Throw(illegalArgument, "Wrong number of dimensions")
		}
		return t.NewMultiArray(arrayClass(t, a.Ref(0), lengths...), lengths).Value()
	})
}

func arrayClass(t *env.Thread, element heap.Ref, lengths ...int32) *class.Class {
	c := env.ClassFor(t.NonNull(element))
	for _, length := range lengths {
		if length < 0 {
			t.Throw("java/lang/NegativeArraySizeException", strconv.Itoa(int(length)))
		}
		dimensions := len(c.Name) - len(strings.TrimLeft(c.Name, "["))
		if c.Primitive == 'V' || c.Element != nil && dimensions == classfile.MaxDimensions {
			t.Throw(illegalArgument, "")
		}
		c = t.ArrayOf(c)
	}
	return c
}

func elementType(t *env.Thread, array heap.Ref) *class.Class {
	element := class.Of(t.NonNull(array)).Element
	if element == nil {
		t.Throw(illegalArgument, "Argument is not an array")
	}
	return element
}

func primitiveType(t *env.Thread, array heap.Ref) byte {
	kind := elementType(t, array).Primitive
	if kind == 0 {
		t.Throw(illegalArgument, "Argument is not an array of primitive type")
	}
	return kind
}

// elementOffset returns the offset for a native's first two arguments, an array and an index.
func elementOffset(t *env.Thread, a env.Args) uintptr {
	if uint(a.Int(1)) >= uint(a.Ref(0).Length()) {
		t.Throw("java/lang/ArrayIndexOutOfBoundsException", "")
	}
	return heap.ArrayBase + uintptr(a.Int(1))<<a.Ref(0).Shape().ElementShift
}
