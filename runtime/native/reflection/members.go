package reflection

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/loader"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
)

// A member's slot is its index in its class.
var (
	fieldOwner            = env.RefField{Class: fieldClass, Name: "clazz"}
	fieldSlot             = env.Field[int32]{Class: fieldClass, Name: "slot"}
	methodOwner           = env.RefField{Class: methodClass, Name: "clazz"}
	methodSlot            = env.Field[int32]{Class: methodClass, Name: "slot"}
	methodParameters      = env.RefField{Class: methodClass, Name: "parameterTypes"}
	constructorOwner      = env.RefField{Class: constructorClass, Name: "clazz"}
	constructorSlot       = env.Field[int32]{Class: constructorClass, Name: "slot"}
	constructorParameters = env.RefField{Class: constructorClass, Name: "parameterTypes"}
)

// FieldFor returns the field that a java.lang.reflect.Field stands for.
func FieldFor(t *env.Thread, field heap.Ref) *class.Field {
	return &env.ClassFor(fieldOwner.Get(t, field)).DeclaredFields()[*fieldSlot.At(field)]
}

// MethodFor returns the method that a Method or a Constructor stands for.
func MethodFor(t *env.Thread, executable heap.Ref) *class.Method {
	if class.Of(executable).Name == constructorClass {
		return &env.ClassFor(constructorOwner.Get(t, executable)).Methods[*constructorSlot.At(executable)]
	}
	return &env.ClassFor(methodOwner.Get(t, executable)).Methods[*methodSlot.At(executable)]
}

// builder fills the fields of a new reflection object, whose constructors do nothing else.
type builder struct {
	t *env.Thread
	c *class.Class
	env.Handle
}

func build(t *env.Thread, className string) builder {
	c := t.Class(className)
	return builder{t, c, t.Allocate(c)}
}

func (b builder) set(name string, value env.Arg) {
	b.t.SetField(b.c.FieldNamed(name), b.Ref(), value.Value())
}

// describe sets what fields, methods, constructors and record components have in common.
func (b builder) describe(pool *class.Pool, member *classfile.Member) {
	b.set("clazz", env.Mirror{Class: pool.Class})
	b.set("signature", b.t.NewSymbol(pool.File.Signature(member.Attributes)))
	b.set("annotations", attributeBytes(b.t, pool, member.Attributes, annotations))
}

func classMembers(m env.Methods) {
	m.Add("getDeclaredFields0(Z)[Ljava/lang/reflect/Field;", func(t *env.Thread, a env.Args) env.Value {
		c := a.Class(0)
		loader.Link(t, c)
		var slots []int
		for i, f := range c.DeclaredFields() {
			if !a.Bool(1) || f.Flags.Has(classfile.Public) {
				slots = append(slots, i)
			}
		}
		return t.NewObjects(fieldClass, len(slots), func(i int) env.Arg { return NewField(t, c, slots[i]) }).Value()
	})
	m.Add("getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;", declaredExecutables(methodClass))
	m.Add("getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;", declaredExecutables(constructorClass))
	onFile(m, "getRecordComponents0()[Ljava/lang/reflect/RecordComponent;", recordComponents)
}

// NewField returns a java.lang.reflect.Field for the field at that place among those that c declares.
func NewField(t *env.Thread, c *class.Class, slot int) env.Handle {
	f := &c.DeclaredFields()[slot]
	b := build(t, fieldClass)
	b.describe(c.Pool(), f.Member)
	b.set("slot", env.Int(slot))
	b.set("name", t.Intern(f.Name))
	b.set("type", env.Mirror{Class: loader.TypeOf(t, c.Loader, f.Descriptor)})
	b.set("modifiers", env.Int(f.Flags))
	b.set("trustedFinal", env.Bool(f.IsTrustedFinal()))
	return b.Handle
}

func declaredExecutables(className string) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		c := a.Class(0)
		loader.Link(t, c)
		var chosen []*class.Method
		for i := range c.Methods {
			m := &c.Methods[i]
			isWantedKind := m.Name != "<clinit>" && m.IsConstructor() == (className == constructorClass)
			if isWantedKind && (!a.Bool(1) || m.Flags.Has(classfile.Public)) {
				chosen = append(chosen, m)
			}
		}
		return t.NewObjects(className, len(chosen), func(i int) env.Arg { return NewExecutable(t, chosen[i]) }).Value()
	}
}

// NewExecutable returns a Method or a Constructor.
func NewExecutable(t *env.Thread, m *class.Method) env.Handle {
	c := m.Class
	pool, member := c.Pool(), m.Member // the class may be redefined meanwhile
	// The types load in HotSpot's order, which decides the error if several are missing.
	var parameters, exceptions []*class.Class
	for parameter := range classfile.Params(m.Descriptor) {
		parameters = append(parameters, loader.TypeOf(t, c.Loader, parameter))
	}
	var b builder
	if m.IsConstructor() {
		b = build(t, constructorClass)
	} else {
		b = build(t, methodClass)
		b.set("name", t.Intern(m.Name))
		b.set("returnType", env.Mirror{Class: loader.TypeOf(t, c.Loader, classfile.Result(m.Descriptor))})
		b.set("annotationDefault", attributeBytes(t, pool, member.Attributes, "AnnotationDefault"))
	}
	for _, entry := range pool.File.ClassList(member.Attributes, "Exceptions") {
		exceptions = append(exceptions, loader.ResolveClass(t, pool, entry))
	}
	b.describe(pool, member)
	b.set("slot", env.Int(m.Record().Index))
	b.set("modifiers", env.Int(m.Flags))
	b.set("parameterTypes", mirrors(t, parameters))
	b.set("exceptionTypes", mirrors(t, exceptions))
	b.set("parameterAnnotations", attributeBytes(t, pool, member.Attributes, "RuntimeVisibleParameterAnnotations"))
	return b.Handle
}

func recordComponents(t *env.Thread, c *class.Class) env.Value {
	const componentClass = "java/lang/reflect/RecordComponent"
	pool := c.Pool()
	components, isRecord := pool.File.RecordComponents()
	if !isRecord {
		return env.Null
	}
	return t.NewObjects(componentClass, len(components), func(i int) env.Arg {
		component, b := &components[i], build(t, componentClass)
		b.describe(pool, component)
		b.set("name", t.Intern(component.Name))
		if signature := pool.File.Signature(component.Attributes); signature != "" { // only a component's is interned
			b.set("signature", t.Intern(signature))
		}
		b.set("type", env.Mirror{Class: loader.TypeOf(t, c.Loader, component.Descriptor)})
		b.set("typeAnnotations", attributeBytes(t, pool, component.Attributes, typeAnnotations))
		if accessor := c.Method(component.Name, "()"+component.Descriptor); accessor != nil {
			b.set("accessor", NewExecutable(t, accessor))
		}
		return b.Handle
	}).Value()
}

func executable(m env.Methods) {
	m.Add("getTypeAnnotationBytes0()[B", func(t *env.Thread, a env.Args) env.Value {
		method := MethodFor(t, a.Ref(0))
		return attributeBytes(t, method.Class.Pool(), method.Attributes, typeAnnotations).Value()
	})
	m.Add("getParameters0()[Ljava/lang/reflect/Parameter;", func(t *env.Thread, a env.Args) env.Value {
		const parameterClass = "java/lang/reflect/Parameter"
		method := MethodFor(t, a.Ref(0))
		pool := &method.Class.File.Pool
		parameters, present := method.Class.File.Parameters(method.Member)
		if !present {
			return env.Null
		}
		hasBadName := func(p classfile.Parameter) bool { return p.Name != 0 && pool.Tag(p.Name) != classfile.TagUtf8 }
		if slices.ContainsFunc(parameters, hasBadName) {
			t.Throw(illegalArgument, "Wrong type at constant pool index")
		}
		return t.NewObjects(parameterClass, len(parameters), func(i int) env.Arg {
			b := build(t, parameterClass)
			if parameters[i].Name != 0 {
				b.set("name", t.Intern(pool.Utf8(parameters[i].Name)))
			}
			b.set("modifiers", env.Int(parameters[i].Flags))
			b.set("executable", a.Handle(0))
			b.set("index", env.Int(i))
			return b.Handle
		}).Value()
	})
}
