package vm

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/interp"
)

// The library links method handles, call sites and dynamic constants; the VM calls it here and keeps the results.
const (
	methodHandleNatives = "java/lang/invoke/MethodHandleNatives"
	anyObject           = "Ljava/lang/Object;"
	memberName          = "Ljava/lang/invoke/MemberName;"
)

// The path from a method handle to its method.
var (
	handleForm     = RefField{Class: "java/lang/invoke/MethodHandle", Name: "form"}
	formEntry      = RefField{Class: "java/lang/invoke/LambdaForm", Name: "vmentry"}
	memberResolved = RefField{Class: "java/lang/invoke/MemberName", Name: "method"}
	resolvedMethod = Field[uint32]{Class: "java/lang/invoke/ResolvedMethodName", Name: "<method>"}
	resolvedHolder = RefField{Class: "java/lang/invoke/ResolvedMethodName", Name: "vmholder"}
)

// MemberTarget returns the method of a resolved MemberName, or nil.
func (t *Thread) MemberTarget(member heap.Ref) *class.Method {
	resolved := memberResolved.Get(t, member)
	if resolved == 0 {
		return nil
	}
	return ResolvedTarget(resolved)
}

// ResolvedTarget returns the method of a ResolvedMethodName.
func ResolvedTarget(resolved heap.Ref) *class.Method {
	return class.MethodAt(heap.Meta(*resolvedMethod.At(resolved)))
}

// SetMemberTarget ties a MemberName to a method, whose class it then keeps loaded.
func (t *Thread) SetMemberTarget(member Handle, m *class.Method) {
	memberResolved.Assign(t, member, t.NewResolvedMethod(m))
}

// NewResolvedMethod returns a ResolvedMethodName.
func (t *Thread) NewResolvedMethod(m *class.Method) Handle {
	resolved := t.Allocate(t.Class("java/lang/invoke/ResolvedMethodName"))
	*resolvedMethod.At(resolved.Ref()) = uint32(m.Meta)
	resolvedHolder.Assign(t, resolved, Mirror{m.Class})
	return resolved
}

// findHandlePath tells the interpreter how to get from a method handle to its method.
func (t *Thread) findHandlePath() {
	offset := func(className, name string) uintptr { return mustField(t.Class(className), name).Offset }
	layout := &interp.Layout
	layout.Form, layout.Entry = offset(handleForm.Class, handleForm.Name), offset(formEntry.Class, formEntry.Name)
	layout.Resolved, layout.VMTarget = offset(memberResolved.Class, memberResolved.Name), offset(resolvedMethod.Class, resolvedMethod.Name)
}

// handleIntrinsic returns the body of invokeBasic or one of the linkTo methods, which jump to their target in
// the frame that they were given.
func handleIntrinsic(m *class.Method) (code.Instr, bool) {
	member := code.SlotOf(m.Args() - 1)
	switch m.Name {
	case "invokeBasic":
		return code.Instr{Op: code.InvokeBasic}, true
	case "linkToStatic":
		return code.Instr{Op: code.LinkToDirect, C: member}, true
	case "linkToSpecial":
		return code.Instr{Op: code.LinkToDirect, C: member, N: 1}, true
	case "linkToVirtual", "linkToInterface":
		return code.Instr{Op: code.LinkToVirtual, C: member, N: 1}, true
	}
	return code.Instr{}, false
}

func (t *Thread) jumpThroughHandle(instr *code.Instr) {
	first := t.operand(code.SlotOf(0)).Ref()
	var target *class.Method
	if instr.Op == code.InvokeBasic {
		target = t.MemberTarget(formEntry.Get(t, handleForm.Get(t, t.NonNull(first))))
	} else if target = t.MemberTarget(t.operand(instr.C).Ref()); instr.N != 0 {
		if t.NonNull(first); instr.Op == code.LinkToVirtual {
			target = t.Dispatch(class.Of(first), target)
		}
	}
	t.FP.Header().Method, t.PC = target.Meta, target.Record().Entry
}

// resolveConstant resolves what an ldc of a class, a string or a dynamic constant loads.
func (t *Thread) resolveConstant(c *class.Class, index uint16) *class.Entry {
	pool := &c.File.Pool
	switch pool.Tag(index) {
	case classfile.TagClass:
		t.ResolveClass(c, index)
		return c.Resolved(index).Load()
	case classfile.TagString:
		return t.resolved(c, index, func() *class.Entry { return &class.Entry{Constant: t.addConstant(c, t.Intern(pool.Text(index)))} })
	case classfile.TagMethodType:
		return t.resolvedOnce(c, index, func() *class.Entry {
			return &class.Entry{Constant: t.addConstant(c, t.methodType(c, pool.Text(index)))}
		})
	case classfile.TagMethodHandle:
		return t.resolvedOnce(c, index, func() *class.Entry { return &class.Entry{Constant: t.addConstant(c, t.methodHandle(c, index))} })
	default:
		return t.resolvedOnce(c, index, func() *class.Entry { return t.dynamicConstant(c, index) })
	}
}

// boxedConstant returns any loadable constant as an object.
func (t *Thread) boxedConstant(c *class.Class, index uint16) Arg {
	pool := &c.File.Pool
	tag := pool.Tag(index)
	if tag >= classfile.TagInteger && tag <= classfile.TagDouble {
		return t.Box("IFJD"[tag-classfile.TagInteger], Value(pool.Bits(index)))
	}
	switch entry := t.resolveConstant(c, index); {
	case entry.Class != nil:
		return Mirror{entry.Class}
	case entry.Constant != 0:
		return t.Handle(t.constant(c, entry.Constant-1))
	case code.IsReference(pool.Descriptor(index)):
		return Null
	default:
		return t.Box(pool.Descriptor(index)[0], Value(entry.Bits))
	}
}

// accessibleType returns the class for a descriptor that c uses in a method type or a dynamic constant.
func (t *Thread) accessibleType(c *class.Class, descriptor string) Mirror {
	target := t.TypeOf(c.Loader, descriptor)
	t.Check(c.CheckAccess(target))
	return Mirror{target}
}

func (t *Thread) methodType(c *class.Class, descriptor string) Handle {
	parameters := slices.Collect(classfile.Params(descriptor))
	types := t.NewObjects("java/lang/Class", len(parameters), func(i int) Arg { return t.accessibleType(c, parameters[i]) })
	return t.Handle(t.CallStatic(methodHandleNatives, "findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
		t.accessibleType(c, classfile.Result(descriptor)), types).Ref())
}

// methodHandle resolves the member before the library does, which would turn most errors into IllegalAccessError.
func (t *Thread) methodHandle(c *class.Class, index uint16) Handle {
	kind, member := c.File.Pool.MethodHandle(index)
	r := t.reference(c, member)
	var memberType Arg
	if tag := c.File.Pool.Tag(member); tag == classfile.TagFieldref {
		t.Link(r.Named)
		t.HandleField(r)
		memberType = t.accessibleType(c, r.Descriptor)
	} else {
		t.Check(r.CheckHandleOwner(index, tag == classfile.TagInterfaceMethodref))
		if !r.Named.IsLinkedByLibrary(r.Name) {
			t.Link(r.Named)
			t.HandleMethod(r, int(kind))
		}
		memberType = t.methodType(c, r.Descriptor)
	}
	return t.Handle(t.CallStatic(methodHandleNatives, "linkMethodHandleConstant",
		"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject+")Ljava/lang/invoke/MethodHandle;",
		Mirror{c}, Int(int(kind)), Mirror{r.Named}, t.Intern(r.Name), memberType).Ref())
}

// bootstrap returns the arguments that the library takes to link a call site or a dynamic constant.
func (t *Thread) bootstrap(c *class.Class, index uint16) []Arg {
	which, name, descriptor := c.File.Pool.Dynamic(index)
	handle, arguments := c.File.Bootstrap(which)
	method := t.boxedConstant(c, handle)
	var siteType, static Arg
	if descriptor[0] == '(' {
		siteType = t.methodType(c, descriptor)
	} else {
		siteType = t.accessibleType(c, descriptor)
	}
	if static = Null; len(arguments) > 0 {
		static = t.NewObjects("java/lang/Object", len(arguments), func(i int) Arg { return t.boxedConstant(c, arguments[i]) })
	}
	return []Arg{method, t.Intern(name), siteType, static}
}

// maxConstantNesting stops a dynamic constant that depends on itself before Go's stack runs out.
const maxConstantNesting = 1000

func (t *Thread) dynamicConstant(c *class.Class, index uint16) *class.Entry {
	t.constantNesting++
	defer func() { t.constantNesting-- }()
	if t.constantNesting > maxConstantNesting {
		t.Rethrow(t.newStackOverflow())
	}
	parameters, args := t.linkerArguments("linkDynamicConstant", ")"+anyObject, c, index)
	result := t.Handle(t.CallStatic(methodHandleNatives, "linkDynamicConstant", "("+parameters+")"+anyObject, args...).Ref())
	if code.IsReference(c.File.Pool.Descriptor(index)) {
		return &class.Entry{Constant: t.addConstant(c, result)}
	}
	_, value := t.Unbox(result.Ref())
	return &class.Entry{Bits: uint64(value)}
}

// linkInvoker makes an upcall that returns an invoker and leaves its appendix in a last, array argument.
func (t *Thread) linkInvoker(c *class.Class, name, parameters string, args ...Arg) *class.Entry {
	appendix := t.NewArray(t.ArrayOf(t.VM.known.object), 1)
	invoker := t.Handle(t.CallStatic(methodHandleNatives, name, "("+parameters+"["+anyObject+")"+memberName, append(args, appendix)...).Ref())
	t.addConstant(c, invoker) // which keeps its class loaded
	return &class.Entry{Constant: t.addConstant(c, t.Handle(t.Element(appendix.Ref(), 0))), Method: t.MemberTarget(invoker.Ref())}
}

func (t *Thread) linkPolymorphic(c, named *class.Class, name, descriptor string) *class.Entry {
	return t.linkInvoker(c, "linkMethod", "Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;"+anyObject,
		Mirror{c}, Int(classfile.RefInvokeVirtual), Mirror{named}, t.Intern(name), t.methodType(c, descriptor))
}

// resolveCallSite links an invokedynamic. Each instruction has a result of its own.
func (t *Thread) resolveCallSite(site class.Site, index uint16) *class.Entry {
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
		return t.succeeded(c, entry)
	}
	return t.remembering(c, publish, func() *class.Entry {
		parameters, args := t.linkerArguments("linkCallSite", "["+anyObject+")"+memberName, c, index)
		return t.linkInvoker(c, "linkCallSite", parameters, args...)
	})
}
