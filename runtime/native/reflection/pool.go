package reflection

import (
	"slices"

	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/vm"
)

const poolClass = "jdk/internal/reflect/ConstantPool"

var poolOwner = vm.RefField{Class: poolClass, Name: "constantPoolOop"}

func newConstantPool(t *vm.Thread, c *class.Class) vm.Value {
	pool := t.Allocate(t.Class(poolClass))
	poolOwner.Assign(t, pool, vm.Mirror{Class: c})
	return pool.Value()
}

func constantPool(m vm.Methods) {
	type getter = func(t *vm.Thread, c *class.Class, index uint16) vm.Value
	// The library hides constantPoolOop from reflection, but passes it as the first argument.
	add := func(name, result string, get getter, tags ...cf.Tag) {
		m.Add(name+"(Ljava/lang/Object;I)"+result, func(t *vm.Thread, a vm.Args) vm.Value {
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
	m.Add("getSize0(Ljava/lang/Object;)I", func(_ *vm.Thread, a vm.Args) vm.Value { return vm.Int(a.Class(1).File.Pool.Len()) })
	add("getTagAt0", "B", func(_ *vm.Thread, c *class.Class, i uint16) vm.Value { return vm.Int(int(c.File.Pool.Tag(i))) })

	bits := func(_ *vm.Thread, c *class.Class, i uint16) vm.Value { return vm.Value(c.File.Pool.Bits(i)) }
	add("getIntAt0", "I", bits, cf.TagInteger)
	add("getLongAt0", "J", bits, cf.TagLong)
	add("getFloatAt0", "F", bits, cf.TagFloat)
	add("getDoubleAt0", "D", bits, cf.TagDouble)
	const text, texts = "Ljava/lang/String;", "[Ljava/lang/String;"
	add("getStringAt0", text, func(t *vm.Thread, c *class.Class, i uint16) vm.Value { return t.Intern(c.File.Pool.Text(i)).Value() }, cf.TagString)
	add("getUTF8At0", text, func(t *vm.Thread, c *class.Class, i uint16) vm.Value { return t.Intern(c.File.Pool.Utf8(i)).Value() }, cf.TagUtf8)

	members := []cf.Tag{cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref}
	symbols := func(t *vm.Thread, parts ...string) vm.Value {
		return t.NewObjects("java/lang/String", len(parts), func(i int) vm.Arg { return t.Intern(parts[i]) }).Value()
	}
	add("getMemberRefInfoAt0", texts, func(t *vm.Thread, c *class.Class, i uint16) vm.Value {
		owner, name, descriptor := c.File.Pool.Member(i)
		return symbols(t, c.File.Pool.Text(owner), name, descriptor)
	}, members...)
	add("getNameAndTypeRefInfoAt0", texts, func(t *vm.Thread, c *class.Class, i uint16) vm.Value {
		name, descriptor := c.File.Pool.NameAndType(i)
		return symbols(t, name, descriptor)
	}, cf.TagNameAndType)
	add("getClassRefIndexAt0", "I", func(_ *vm.Thread, c *class.Class, i uint16) vm.Value {
		owner, _, _ := c.File.Pool.Member(i)
		return vm.Int(owner)
	}, members...)
	add("getNameAndTypeRefIndexAt0", "I", func(_ *vm.Thread, c *class.Class, i uint16) vm.Value {
		return vm.Int(c.File.Pool.NameAndTypeIndex(i))
	}, append(members, cf.TagInvokeDynamic)...)

	// Each of these has a twin that gives null rather than load the class.
	resolving := func(name, result string, get getter, tags ...cf.Tag) {
		add(name+"0", result, get, tags...)
		add(name+"IfLoaded0", result, func(t *vm.Thread, c *class.Class, i uint16) vm.Value {
			owner := i
			if c.File.Pool.Tag(i) != cf.TagClass {
				owner, _, _ = c.File.Pool.Member(i)
			}
			if c.Loader.Find(c.File.Pool.Text(owner)) == nil {
				return vm.Null
			}
			return get(t, c, i)
		}, tags...)
	}
	resolving("getClassAt", "Ljava/lang/Class;", func(t *vm.Thread, c *class.Class, i uint16) vm.Value { return mirror(t.ResolveClass(c, i)) }, cf.TagClass)
	resolving("getMethodAt", "Ljava/lang/reflect/Member;", func(t *vm.Thread, c *class.Class, i uint16) vm.Value {
		owner, name, descriptor := c.File.Pool.Member(i)
		method := t.ResolveClass(c, owner).FindMethod(name, descriptor)
		if method == nil {
			t.Throw("java/lang/RuntimeException", "Unable to look up method in target class")
		}
		return newExecutable(t, method).Value()
	}, members[1:]...)
	resolving("getFieldAt", "Ljava/lang/reflect/Field;", func(t *vm.Thread, c *class.Class, i uint16) vm.Value {
		owner, name, descriptor := c.File.Pool.Member(i)
		f, err := class.Reference{Named: t.ResolveClass(c, owner), Name: name, Descriptor: descriptor}.Field()
		t.Check(err)
		return newField(t, f.Class, slices.Index(f.Class.DeclaredFields(), *f)).Value()
	}, cf.TagFieldref)
}
