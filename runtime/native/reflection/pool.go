package reflection

import (
	"slices"

	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/loader"
)

const poolClass = "jdk/internal/reflect/ConstantPool"

var poolOwner = env.RefField{Class: poolClass, Name: "constantPoolOop"}

func newConstantPool(t *env.Thread, c *class.Class) env.Value {
	pool := t.Allocate(t.Class(poolClass))
	poolOwner.Assign(t, pool, env.Mirror{Class: c})
	return pool.Value()
}

func constantPool(m env.Methods) {
	type getter = func(t *env.Thread, c *class.Class, index uint16) env.Value
	// The library hides constantPoolOop from reflection, but passes it as the first argument.
	add := func(name, result string, get getter, tags ...cf.Tag) {
		m.Add(name+"(Ljava/lang/Object;I)"+result, func(t *env.Thread, a env.Args) env.Value {
			c, index := a.Class(1), a.Int(2)
			if index <= 0 || int(index) >= c.File.Pool.Len() {
				t.Throw(illegalArgument, "Constant pool index out of bounds")
			}
			if len(tags) > 0 && !slices.Contains(tags, c.File.Pool.Tag(uint16(index))) {
				t.Throw(illegalArgument, "Wrong type at constant pool index")
			}
			return get(t, c, uint16(index))
		})
	}
	m.Add("getSize0(Ljava/lang/Object;)I", func(_ *env.Thread, a env.Args) env.Value {
		return env.Int(a.Class(1).File.Pool.Len())
	})
	add("getTagAt0", "B", func(_ *env.Thread, c *class.Class, i uint16) env.Value {
		return env.Int(int(c.File.Pool.Tag(i)))
	})

	bits := func(_ *env.Thread, c *class.Class, i uint16) env.Value { return env.Value(c.File.Pool.Bits(i)) }
	add("getIntAt0", "I", bits, cf.TagInteger)
	add("getLongAt0", "J", bits, cf.TagLong)
	add("getFloatAt0", "F", bits, cf.TagFloat)
	add("getDoubleAt0", "D", bits, cf.TagDouble)
	const text, texts = "Ljava/lang/String;", "[Ljava/lang/String;"
	add("getStringAt0", text, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		return t.Intern(c.File.Pool.Text(i)).Value()
	}, cf.TagString)
	add("getUTF8At0", text, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		return t.Intern(c.File.Pool.Utf8(i)).Value()
	}, cf.TagUtf8)

	members := []cf.Tag{cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref}
	symbols := func(t *env.Thread, parts ...string) env.Value {
		return t.NewObjects("java/lang/String", len(parts), func(i int) env.Arg { return t.Intern(parts[i]) }).Value()
	}
	add("getMemberRefInfoAt0", texts, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		owner, name, descriptor := c.File.Pool.Member(i)
		return symbols(t, c.File.Pool.Text(owner), name, descriptor)
	}, members...)
	add("getNameAndTypeRefInfoAt0", texts, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		name, descriptor := c.File.Pool.NameAndType(i)
		return symbols(t, name, descriptor)
	}, cf.TagNameAndType)
	add("getClassRefIndexAt0", "I", func(_ *env.Thread, c *class.Class, i uint16) env.Value {
		owner, _, _ := c.File.Pool.Member(i)
		return env.Int(owner)
	}, members...)
	add("getNameAndTypeRefIndexAt0", "I", func(_ *env.Thread, c *class.Class, i uint16) env.Value {
		return env.Int(c.File.Pool.NameAndTypeIndex(i))
	}, append(members, cf.TagInvokeDynamic)...)

	// Each of these has a twin that gives null rather than load the class.
	resolving := func(name, result string, get getter, tags ...cf.Tag) {
		add(name+"0", result, get, tags...)
		add(name+"IfLoaded0", result, func(t *env.Thread, c *class.Class, i uint16) env.Value {
			owner := i
			if c.File.Pool.Tag(i) != cf.TagClass {
				owner, _, _ = c.File.Pool.Member(i)
			}
			if c.Loader.Find(c.File.Pool.Text(owner)) == nil {
				return env.Null
			}
			return get(t, c, i)
		}, tags...)
	}
	resolving("getClassAt", "Ljava/lang/Class;", func(t *env.Thread, c *class.Class, i uint16) env.Value {
		return mirror(loader.ResolveClass(t, c, i))
	}, cf.TagClass)
	resolving("getMethodAt", "Ljava/lang/reflect/Member;", func(t *env.Thread, c *class.Class, i uint16) env.Value {
		owner, name, descriptor := c.File.Pool.Member(i)
		method := loader.ResolveClass(t, c, owner).FindMethod(name, descriptor)
		if method == nil {
			t.Throw("java/lang/RuntimeException", "Unable to look up method in target class")
		}
		return newExecutable(t, method).Value()
	}, members[1:]...)
	resolving("getFieldAt", "Ljava/lang/reflect/Field;", func(t *env.Thread, c *class.Class, i uint16) env.Value {
		owner, name, descriptor := c.File.Pool.Member(i)
		f, err := class.Reference{Named: loader.ResolveClass(t, c, owner), Name: name, Descriptor: descriptor}.Field()
		t.Check(err)
		return newField(t, f.Class, slices.Index(f.Class.DeclaredFields(), *f)).Value()
	}, cf.TagFieldref)
}
