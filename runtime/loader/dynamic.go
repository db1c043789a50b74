package loader

import (
	"slices"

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

// ResolveConstant resolves what an ldc of a class, a string or a dynamic constant loads.
func ResolveConstant(t *env.Thread, p *class.Pool, index uint16) *class.Entry {
	pool := &p.File.Pool
	switch pool.Tag(index) {
	case classfile.TagClass:
		ResolveClass(t, p, index)
		return p.Resolved(index).Load()
	case classfile.TagString:
		return resolved(t, p, index, func() *class.Entry { return entryFor(t, p, t.Intern(pool.Text(index))) })
	case classfile.TagMethodType:
		return resolvedOnce(t, p, index, func() *class.Entry {
			return entryFor(t, p, methodType(t, p, pool.Text(index)))
		})
	case classfile.TagMethodHandle:
		return resolvedOnce(t, p, index, func() *class.Entry { return entryFor(t, p, methodHandle(t, p, index)) })
	default:
		return resolvedOnce(t, p, index, func() *class.Entry { return dynamicConstant(t, p, index) })
	}
}

// entryFor makes an object one of p's constants.
func entryFor(t *env.Thread, p *class.Pool, object env.Handle) *class.Entry {
	return &class.Entry{Constant: AddConstant(t, p, object)}
}

// callLinker calls a method of MethodHandleNatives that returns an object.
func callLinker(t *env.Thread, name, descriptor string, args ...env.Arg) env.Handle {
	return t.Handle(t.CallStatic(MethodHandleNatives, name, descriptor, args...).Ref())
}

// boxedConstant returns any loadable constant as an object.
func boxedConstant(t *env.Thread, p *class.Pool, index uint16) env.Arg {
	pool := &p.File.Pool
	tag := pool.Tag(index)
	if tag >= classfile.TagInteger && tag <= classfile.TagDouble {
		return t.Box("IFJD"[tag-classfile.TagInteger], env.Value(pool.Bits(index)))
	}
	switch entry := ResolveConstant(t, p, index); {
	case entry.Class != nil:
		return env.Mirror{Class: entry.Class}
	case entry.Constant != 0:
		return t.Handle(Constant(t, p.Class, entry.Constant-1))
	case code.IsReference(pool.Descriptor(index)):
		return env.Null
	default:
		return t.Box(pool.Descriptor(index)[0], env.Value(entry.Bits))
	}
}

// accessibleType returns the class for a descriptor that p uses in a method type or a dynamic constant.
func accessibleType(t *env.Thread, p *class.Pool, descriptor string) env.Mirror {
	target := TypeOf(t, p.Class.Loader, descriptor)
	checkPackageAccess(t, p.Class, target)
	t.Check(p.Class.CheckAccess(target))
	return env.Mirror{Class: target}
}

func methodType(t *env.Thread, p *class.Pool, descriptor string) env.Handle {
	parameters := slices.Collect(classfile.Params(descriptor))
	types := t.NewObjects("java/lang/Class", len(parameters), func(i int) env.Arg {
		return accessibleType(t, p, parameters[i])
	})
	const find = "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"
	return callLinker(t, "findMethodHandleType", find, accessibleType(t, p, classfile.Result(descriptor)), types)
}

// methodHandle resolves the member before the library does, which would turn most errors into IllegalAccessError.
func methodHandle(t *env.Thread, p *class.Pool, index uint16) env.Handle {
	kind, member := p.File.Pool.MethodHandle(index)
	r := Reference(t, p, member)
	var memberType env.Arg
	if tag := p.File.Pool.Tag(member); tag == classfile.TagFieldref {
		Link(t, r.Named)
		HandleField(t, r)
		memberType = accessibleType(t, p, r.Descriptor)
	} else {
		t.Check(r.CheckHandleOwner(index, tag == classfile.TagInterfaceMethodref))
		if !r.Named.IsLinkedByLibrary(r.Name) {
			Link(t, r.Named)
			HandleMethod(t, r, int(kind))
		}
		memberType = methodType(t, p, r.Descriptor)
	}
	return callLinker(t, "linkMethodHandleConstant",
		"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject+")Ljava/lang/invoke/MethodHandle;",
		env.Mirror{Class: p.Class}, env.Int(int(kind)), env.Mirror{Class: r.Named}, t.Intern(r.Name), memberType)
}

// bootstrap returns the arguments that the library takes to link a call site or a dynamic constant.
func bootstrap(t *env.Thread, p *class.Pool, index uint16) []env.Arg {
	which, name, descriptor := p.File.Pool.Dynamic(index)
	handle, arguments := p.File.Bootstrap(which)
	method := boxedConstant(t, p, handle)
	var siteType, static env.Arg
	if descriptor[0] == '(' {
		siteType = methodType(t, p, descriptor)
	} else {
		siteType = accessibleType(t, p, descriptor)
	}
	static = env.Null
	if len(arguments) > 0 {
		static = t.NewObjects("java/lang/Object", len(arguments), func(i int) env.Arg {
			return boxedConstant(t, p, arguments[i])
		})
	}
	return []env.Arg{method, t.Intern(name), siteType, static}
}

// maxConstantNesting stops a dynamic constant that depends on itself before Go's stack runs out.
const maxConstantNesting = 1000

func dynamicConstant(t *env.Thread, p *class.Pool, index uint16) *class.Entry {
	t.ConstantNesting++
	defer func() { t.ConstantNesting-- }()
	if t.ConstantNesting > maxConstantNesting {
		t.Rethrow(t.NewStackOverflow())
	}
	parameters, args := linkerArguments(t, "linkDynamicConstant", ")"+anyObject, p, index)
	result := callLinker(t, "linkDynamicConstant", "("+parameters+")"+anyObject, args...)
	if code.IsReference(p.File.Pool.Descriptor(index)) {
		return entryFor(t, p, result)
	}
	_, value := t.Unbox(result.Ref())
	return &class.Entry{Bits: uint64(value)}
}

// linkerArguments returns the parameters and the arguments of linkCallSite or linkDynamicConstant, given what follows
// those parameters in its descriptor. Until 21 they include the constant's index.
func linkerArguments(t *env.Thread, name, rest string, p *class.Pool, index uint16) (string, []env.Arg) {
	const tail = anyObject + anyObject + anyObject + anyObject
	caller := env.Mirror{Class: p.Class}
	if t.Class(MethodHandleNatives).Method(name, "("+anyObject+"I"+tail+rest) != nil {
		return anyObject + "I" + tail, append([]env.Arg{caller, env.Int(index)}, bootstrap(t, p, index)...)
	}
	return anyObject + tail, append([]env.Arg{caller}, bootstrap(t, p, index)...)
}
