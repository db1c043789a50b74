package loader

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
)

// The library links method handles, call sites and dynamic constants; the VM calls it here and keeps the results.
const (
	MethodHandleNatives = "java/lang/invoke/MethodHandleNatives"
	anyObject           = "Ljava/lang/Object;"
	memberName          = "Ljava/lang/invoke/MemberName;"
)

// The path from a method handle to its method.
var (
	HandleForm     = env.RefField{Class: "java/lang/invoke/MethodHandle", Name: "form"}
	FormEntry      = env.RefField{Class: "java/lang/invoke/LambdaForm", Name: "vmentry"}
	MemberResolved = env.RefField{Class: "java/lang/invoke/MemberName", Name: "method"}
	ResolvedMethod = env.Field[uint32]{Class: "java/lang/invoke/ResolvedMethodName", Name: "<method>"}
	resolvedHolder = env.RefField{Class: "java/lang/invoke/ResolvedMethodName", Name: "vmholder"}
)

// MemberTarget returns the method of a resolved MemberName, or nil.
func MemberTarget(t *env.Thread, member heap.Ref) *class.Method {
	resolved := MemberResolved.Get(t, member)
	if resolved == 0 {
		return nil
	}
	return ResolvedTarget(resolved)
}

// ResolvedTarget returns the method of a ResolvedMethodName.
func ResolvedTarget(resolved heap.Ref) *class.Method {
	return class.MethodAt(heap.Meta(*ResolvedMethod.At(resolved)))
}

// SetMemberTarget ties a MemberName to a method, whose class it then keeps loaded.
func SetMemberTarget(t *env.Thread, member env.Handle, m *class.Method) {
	MemberResolved.Assign(t, member, NewResolvedMethod(t, m))
}

// NewResolvedMethod returns a ResolvedMethodName.
func NewResolvedMethod(t *env.Thread, m *class.Method) env.Handle {
	resolved := t.Allocate(t.Class("java/lang/invoke/ResolvedMethodName"))
	*ResolvedMethod.At(resolved.Ref()) = uint32(m.Meta)
	resolvedHolder.Assign(t, resolved, env.Mirror{Class: m.Class})
	return resolved
}

// ResolveConstant resolves what an ldc of a class, a string or a dynamic constant loads.
func ResolveConstant(t *env.Thread, c *class.Class, index uint16) *class.Entry {
	pool := &c.File.Pool
	switch pool.Tag(index) {
	case classfile.TagClass:
		ResolveClass(t, c, index)
		return c.Resolved(index).Load()
	case classfile.TagString:
		return resolved(t, c, index, func() *class.Entry { return &class.Entry{Constant: AddConstant(t, c, t.Intern(pool.Text(index)))} })
	case classfile.TagMethodType:
		return resolvedOnce(t, c, index, func() *class.Entry {
			return &class.Entry{Constant: AddConstant(t, c, methodType(t, c, pool.Text(index)))}
		})
	case classfile.TagMethodHandle:
		return resolvedOnce(t, c, index, func() *class.Entry { return &class.Entry{Constant: AddConstant(t, c, methodHandle(t, c, index))} })
	default:
		return resolvedOnce(t, c, index, func() *class.Entry { return dynamicConstant(t, c, index) })
	}
}

// boxedConstant returns any loadable constant as an object.
func boxedConstant(t *env.Thread, c *class.Class, index uint16) env.Arg {
	pool := &c.File.Pool
	tag := pool.Tag(index)
	if tag >= classfile.TagInteger && tag <= classfile.TagDouble {
		return t.Box("IFJD"[tag-classfile.TagInteger], env.Value(pool.Bits(index)))
	}
	switch entry := ResolveConstant(t, c, index); {
	case entry.Class != nil:
		return env.Mirror{Class: entry.Class}
	case entry.Constant != 0:
		return t.Handle(Constant(t, c, entry.Constant-1))
	case code.IsReference(pool.Descriptor(index)):
		return env.Null
	default:
		return t.Box(pool.Descriptor(index)[0], env.Value(entry.Bits))
	}
}

// accessibleType returns the class for a descriptor that c uses in a method type or a dynamic constant.
func accessibleType(t *env.Thread, c *class.Class, descriptor string) env.Mirror {
	target := TypeOf(t, c.Loader, descriptor)
	t.Check(c.CheckAccess(target))
	return env.Mirror{Class: target}
}

func methodType(t *env.Thread, c *class.Class, descriptor string) env.Handle {
	parameters := slices.Collect(classfile.Params(descriptor))
	types := t.NewObjects("java/lang/Class", len(parameters), func(i int) env.Arg { return accessibleType(t, c, parameters[i]) })
	return t.Handle(t.CallStatic(MethodHandleNatives, "findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
		accessibleType(t, c, classfile.Result(descriptor)), types).Ref())
}

// methodHandle resolves the member before the library does, which would turn most errors into IllegalAccessError.
func methodHandle(t *env.Thread, c *class.Class, index uint16) env.Handle {
	kind, member := c.File.Pool.MethodHandle(index)
	r := Reference(t, c, member)
	var memberType env.Arg
	if tag := c.File.Pool.Tag(member); tag == classfile.TagFieldref {
		Link(t, r.Named)
		HandleField(t, r)
		memberType = accessibleType(t, c, r.Descriptor)
	} else {
		t.Check(r.CheckHandleOwner(index, tag == classfile.TagInterfaceMethodref))
		if !r.Named.IsLinkedByLibrary(r.Name) {
			Link(t, r.Named)
			HandleMethod(t, r, int(kind))
		}
		memberType = methodType(t, c, r.Descriptor)
	}
	return t.Handle(t.CallStatic(MethodHandleNatives, "linkMethodHandleConstant",
		"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject+")Ljava/lang/invoke/MethodHandle;",
		env.Mirror{Class: c}, env.Int(int(kind)), env.Mirror{Class: r.Named}, t.Intern(r.Name), memberType).Ref())
}

// bootstrap returns the arguments that the library takes to link a call site or a dynamic constant.
func bootstrap(t *env.Thread, c *class.Class, index uint16) []env.Arg {
	which, name, descriptor := c.File.Pool.Dynamic(index)
	handle, arguments := c.File.Bootstrap(which)
	method := boxedConstant(t, c, handle)
	var siteType, static env.Arg
	if descriptor[0] == '(' {
		siteType = methodType(t, c, descriptor)
	} else {
		siteType = accessibleType(t, c, descriptor)
	}
	if static = env.Null; len(arguments) > 0 {
		static = t.NewObjects("java/lang/Object", len(arguments), func(i int) env.Arg { return boxedConstant(t, c, arguments[i]) })
	}
	return []env.Arg{method, t.Intern(name), siteType, static}
}

// maxConstantNesting stops a dynamic constant that depends on itself before Go's stack runs out.
const maxConstantNesting = 1000

func dynamicConstant(t *env.Thread, c *class.Class, index uint16) *class.Entry {
	t.ConstantNesting++
	defer func() { t.ConstantNesting-- }()
	if t.ConstantNesting > maxConstantNesting {
		t.Rethrow(t.NewStackOverflow())
	}
	parameters, args := linkerArguments(t, "linkDynamicConstant", ")"+anyObject, c, index)
	result := t.Handle(t.CallStatic(MethodHandleNatives, "linkDynamicConstant", "("+parameters+")"+anyObject, args...).Ref())
	if code.IsReference(c.File.Pool.Descriptor(index)) {
		return &class.Entry{Constant: AddConstant(t, c, result)}
	}
	_, value := t.Unbox(result.Ref())
	return &class.Entry{Bits: uint64(value)}
}

// linkInvoker makes an upcall that returns an invoker and leaves its appendix in a last, array argument.
func linkInvoker(t *env.Thread, c *class.Class, name, parameters string, args ...env.Arg) *class.Entry {
	appendix := t.NewArray(t.ArrayOf(t.VM.Known.Object), 1)
	invoker := t.Handle(t.CallStatic(MethodHandleNatives, name, "("+parameters+"["+anyObject+")"+memberName, append(args, appendix)...).Ref())
	AddConstant(t, c, invoker) // which keeps its class loaded
	return &class.Entry{Constant: AddConstant(t, c, t.Handle(t.Element(appendix.Ref(), 0))), Method: MemberTarget(t, invoker.Ref())}
}

func linkPolymorphic(t *env.Thread, c, named *class.Class, name, descriptor string) *class.Entry {
	return linkInvoker(t, c, "linkMethod", "Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject,
		env.Mirror{Class: c}, env.Int(classfile.RefInvokeVirtual), env.Mirror{Class: named}, t.Intern(name), methodType(t, c, descriptor))
}

// ResolveCallSite links an invokedynamic. Each instruction has a result of its own.
func ResolveCallSite(t *env.Thread, site class.Site, index uint16) *class.Entry {
	c := site.Method.Class
	publish := func(entry *class.Entry) *class.Entry {
		c.Mu.Lock()
		defer c.Mu.Unlock()
		if c.Sites == nil {
			c.Sites = make(map[class.Site]*class.Entry)
		}
		if c.Sites[site] == nil {
			c.Sites[site] = entry
		}
		return c.Sites[site]
	}
	if entry := publish(nil); entry != nil {
		return succeeded(t, c, entry)
	}
	return remembering(t, c, publish, func() *class.Entry {
		parameters, args := linkerArguments(t, "linkCallSite", "["+anyObject+")"+memberName, c, index)
		return linkInvoker(t, c, "linkCallSite", parameters, args...)
	})
}

// linkerArguments returns the parameters and the arguments of linkCallSite or linkDynamicConstant, given what follows
// those parameters in its descriptor. Until 21 they include the constant's index.
func linkerArguments(t *env.Thread, name, rest string, c *class.Class, index uint16) (parameters string, args []env.Arg) {
	const tail = anyObject + anyObject + anyObject + anyObject
	if t.Class(MethodHandleNatives).Method(name, "("+anyObject+"I"+tail+rest) != nil {
		return anyObject + "I" + tail, append([]env.Arg{env.Mirror{Class: c}, env.Int(index)}, bootstrap(t, c, index)...)
	}
	return anyObject + tail, append([]env.Arg{env.Mirror{Class: c}}, bootstrap(t, c, index)...)
}
