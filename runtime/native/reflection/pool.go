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

// libraryPool returns c's constant pool as the library sees it. A Method may be asked for its annotations long after
// its class was redefined, so this is the first pool, followed by the constants of later annotations.
func libraryPool(c *class.Class) *cf.Pool {
	if c.History == nil {
		return &c.File.Pool
	}
	c.Mu.Lock()
	defer c.Mu.Unlock()
	return new(mergedPool(c).Pool)
}

// mergedPool is called with c's lock held.
func mergedPool(c *class.Class) *cf.MergedPool {
	if c.History.Library == nil {
		c.History.Library = cf.NewMergedPool(&c.FirstPool.File.Pool)
	}
	return c.History.Library
}

// renumber gives the annotations of a later pool the indexes of libraryPool.
func renumber(pool *class.Pool, attribute string, data []byte) ([]byte, error) {
	pool.Class.Mu.Lock()
	defer pool.Class.Mu.Unlock()
	return mergedPool(pool.Class).Import(&pool.File.Pool, attribute, data)
}

func constantPool(m env.Methods) {
	type getter = func(t *env.Thread, c *class.Class, index uint16) env.Value
	// The library hides constantPoolOop from reflection, but passes it as the first argument.
	add := func(name, result string, get getter, tags ...cf.Tag) {
		m.Add(name+"(Ljava/lang/Object;I)"+result, func(t *env.Thread, a env.Args) env.Value {
			c, index := a.Class(1), a.Int(2)
			if index <= 0 || int(index) >= libraryPool(c).Len() {
				t.Throw(illegalArgument, "Constant pool index out of bounds")
			}
			if len(tags) > 0 && !slices.Contains(tags, libraryPool(c).Tag(uint16(index))) {
				t.Throw(illegalArgument, "Wrong type at constant pool index")
			}
			return get(t, c, uint16(index))
		})
	}
	m.Add("getSize0(Ljava/lang/Object;)I", func(_ *env.Thread, a env.Args) env.Value {
		return env.Int(libraryPool(a.Class(1)).Len())
	})
	add("getTagAt0", "B", func(_ *env.Thread, c *class.Class, i uint16) env.Value {
		return env.Int(int(libraryPool(c).Tag(i)))
	})

	bits := func(_ *env.Thread, c *class.Class, i uint16) env.Value { return env.Value(libraryPool(c).Bits(i)) }
	add("getIntAt0", "I", bits, cf.TagInteger)
	add("getLongAt0", "J", bits, cf.TagLong)
	add("getFloatAt0", "F", bits, cf.TagFloat)
	add("getDoubleAt0", "D", bits, cf.TagDouble)
	const text, texts = "Ljava/lang/String;", "[Ljava/lang/String;"
	add("getStringAt0", text, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		return t.Intern(libraryPool(c).Text(i)).Value()
	}, cf.TagString)
	add("getUTF8At0", text, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		return t.Intern(libraryPool(c).Utf8(i)).Value()
	}, cf.TagUtf8)

	members := []cf.Tag{cf.TagFieldref, cf.TagMethodref, cf.TagInterfaceMethodref}
	symbols := func(t *env.Thread, parts ...string) env.Value {
		return t.NewObjects("java/lang/String", len(parts), func(i int) env.Arg { return t.Intern(parts[i]) }).Value()
	}
	add("getMemberRefInfoAt0", texts, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		owner, name, descriptor := libraryPool(c).Member(i)
		return symbols(t, libraryPool(c).Text(owner), name, descriptor)
	}, members...)
	add("getNameAndTypeRefInfoAt0", texts, func(t *env.Thread, c *class.Class, i uint16) env.Value {
		name, descriptor := libraryPool(c).NameAndType(i)
		return symbols(t, name, descriptor)
	}, cf.TagNameAndType)
	add("getClassRefIndexAt0", "I", func(_ *env.Thread, c *class.Class, i uint16) env.Value {
		owner, _, _ := libraryPool(c).Member(i)
		return env.Int(owner)
	}, members...)
	add("getNameAndTypeRefIndexAt0", "I", func(_ *env.Thread, c *class.Class, i uint16) env.Value {
		return env.Int(libraryPool(c).NameAndTypeIndex(i))
	}, append(members, cf.TagInvokeDynamic)...)

	// Each of these has a twin that gives null rather than load the class.
	resolving := func(name, result string, get getter, tags ...cf.Tag) {
		add(name+"0", result, get, tags...)
		add(name+"IfLoaded0", result, func(t *env.Thread, c *class.Class, i uint16) env.Value {
			owner := i
			if libraryPool(c).Tag(i) != cf.TagClass {
				owner, _, _ = libraryPool(c).Member(i)
			}
			if c.Loader.Find(libraryPool(c).Text(owner)) == nil {
				return env.Null
			}
			return get(t, c, i)
		}, tags...)
	}
	resolving("getClassAt", "Ljava/lang/Class;", func(t *env.Thread, c *class.Class, i uint16) env.Value {
		return mirror(loader.ResolveClass(t, &c.FirstPool, i))
	}, cf.TagClass)
	resolving("getMethodAt", "Ljava/lang/reflect/Member;", func(t *env.Thread, c *class.Class, i uint16) env.Value {
		owner, name, descriptor := libraryPool(c).Member(i)
		method := loader.ResolveClass(t, &c.FirstPool, owner).FindMethod(name, descriptor)
		if method == nil {
			t.Throw("java/lang/RuntimeException", "Unable to look up method in target class")
		}
		return NewExecutable(t, method).Value()
	}, members[1:]...)
	resolving("getFieldAt", "Ljava/lang/reflect/Field;", func(t *env.Thread, c *class.Class, i uint16) env.Value {
		owner, name, descriptor := libraryPool(c).Member(i)
		named := loader.ResolveClass(t, &c.FirstPool, owner)
		f, err := class.Reference{Named: named, Name: name, Descriptor: descriptor}.Field()
		t.Check(err)
		return NewField(t, f.Class, slices.Index(f.Class.DeclaredFields(), *f)).Value()
	}, cf.TagFieldref)
}
