// Package invoke has the natives of java.lang.invoke: they resolve the MemberNames from which the library builds
// method handles.
package invoke

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	cf "govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/meta"
	"govm/runtime/native/reflection"
)

const memberClass = "java/lang/invoke/MemberName"

var (
	memberOwner    = env.RefField{Class: memberClass, Name: "clazz"}
	memberName     = env.RefField{Class: memberClass, Name: "name"}
	memberType     = env.RefField{Class: memberClass, Name: "type"}
	memberFlags    = env.Field[int32]{Class: memberClass, Name: "flags"}
	memberOffset   = env.Field[uint32]{Class: memberClass, Name: "<offset>"}
	typeResult     = env.RefField{Class: "java/lang/invoke/MethodType", Name: "rtype"}
	typeParameters = env.RefField{Class: "java/lang/invoke/MethodType", Name: "ptypes"}
	callSiteTarget = env.RefField{Class: "java/lang/invoke/CallSite", Name: "target"}
)

// The bits of MemberName.flags above the modifiers.
const (
	isMethod        = 0x10000
	isConstructor   = 0x20000
	isField         = 0x40000
	callerSensitive = 0x100000
	trustedFinal    = 0x200000
	hiddenMember    = 0x400000
	kindShift       = 24
)

// unconditional is the mode of the public lookup.
const unconditional = 0x20

// Register adds the package's natives.
func Register(table env.Natives) {
	table["java/lang/invoke/MethodHandleNatives"] = methodHandleNatives
	table["java/lang/invoke/MethodHandle"] = func(m env.Methods) {
		for _, name := range [...]string{"invoke", "invokeExact"} {
			m.Add(name+"([Ljava/lang/Object;)Ljava/lang/Object;", func(t *env.Thread, _ env.Args) env.Value {
				message := "MethodHandle." + name + " cannot be invoked reflectively"
				t.Throw("java/lang/UnsupportedOperationException", message)
				return env.Null
			})
		}
	}
}

func methodHandleNatives(m env.Methods) {
	const member = "Ljava/lang/invoke/MemberName;"
	m.Empty("registerNatives()V", "clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V")
	m.Add("init("+member+"Ljava/lang/Object;)V", fromReflection)
	m.Add("expand("+member+")V", expand)
	m.Add("resolve("+member+"Ljava/lang/Class;IZ)"+member, resolve)
	offset := func(_ *env.Thread, a env.Args) env.Value { return env.Long(int64(*memberOffset.At(a.Ref(0)))) }
	m.Add("objectFieldOffset("+member+")J", offset)
	m.Add("staticFieldOffset("+member+")J", offset)
	m.Add("staticFieldBase("+member+")Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		return env.Ref(memberOwner.Get(t, a.Ref(0)))
	})
	setTarget := func(t *env.Thread, a env.Args) env.Value {
		t.Swap(a.Ref(0), callSiteTarget.Offset(a.Ref(0)), a.Ref(1))
		return env.Void
	}
	m.Add("setCallSiteTargetNormal(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", setTarget)
	m.Add("setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", setTarget)
	m.Add("getMemberVMInfo("+member+")Ljava/lang/Object;", memberInfo)
	// The VM publishes no constants for the library's assertions to compare with its own.
	m.Add("getNamedCon(I[Ljava/lang/Object;)I", func(t *env.Thread, a env.Args) env.Value {
		t.SetElement(a.Handle(1), 0, env.Null)
		return env.Int(0)
	})
}

// memberInfo serves the library's assertions: an index that is negative for a direct call, and the target.
func memberInfo(t *env.Thread, a env.Args) env.Value {
	flags := *memberFlags.At(a.Ref(0))
	index, target := int64(*memberOffset.At(a.Ref(0))), t.Handle(memberOwner.Get(t, a.Ref(0)))
	if kind := flags >> kindShift; kind == cf.RefInvokeVirtual || kind == cf.RefInvokeInterface {
		index, target = int64(loader.MemberTarget(t, a.Ref(0)).Record().Dispatch), a.Handle(0)
	} else if flags&isField == 0 {
		index, target = -1, a.Handle(0)
	}
	return t.NewArrayOf("java/lang/Object", t.Box('J', env.Long(index)), target).Value()
}

func describeField(t *env.Thread, member heap.Ref, f *class.Field, isSetter bool) {
	kind := int32(cf.RefGetField)
	if f.IsStatic() {
		kind = cf.RefGetStatic
	}
	if isSetter {
		kind += cf.RefPutField - cf.RefGetField
	}
	flags := int32(f.Flags) | isField | kind<<kindShift
	if f.IsTrustedFinal() {
		flags |= trustedFinal
	}
	*memberFlags.At(member), *memberOffset.At(member) = flags, uint32(f.Offset)
	memberOwner.Set(t, member, f.Class.Mirror())
}

// DescribeMethod makes a MemberName stand for a call of m through its own class.
func DescribeMethod(t *env.Thread, member env.Handle, m *class.Method) {
	describeCall(t, member, m.Class, m, false)
}

// methodFlags returns m's modifiers, and whether it is caller-sensitive.
func methodFlags(m *class.Method) int32 {
	if m.IsCallerSensitive() {
		return int32(m.Flags) | callerSensitive
	}
	return int32(m.Flags)
}

// FrameFlags returns the flags with which a stack walk describes a frame of m.
func FrameFlags(m *class.Method) int32 {
	if m.Record().Traits&meta.Hidden != 0 {
		return methodFlags(m) | hiddenMember
	}
	return methodFlags(m)
}

func describeCall(t *env.Thread, member env.Handle, named *class.Class, m *class.Method, direct bool) {
	flags := methodFlags(m) | isMethod
	kind := int32(cf.RefInvokeVirtual)
	owner := m.Class
	switch dispatch := m.Record().Dispatch; {
	case m.IsStatic():
		kind = cf.RefInvokeStatic
	case m.IsConstructor():
		flags, kind = flags&^isMethod|isConstructor, cf.RefInvokeSpecial
	case direct || dispatch == meta.Direct:
		kind = cf.RefInvokeSpecial
	case dispatch == meta.ByInterface && named.IsInterface():
		kind = cf.RefInvokeInterface
	case dispatch == meta.ByInterface: // a virtual call names a class
		owner = named
	}
	loader.SetMemberTarget(t, member, m)
	*memberFlags.At(member.Ref()) = flags | kind<<kindShift
	memberOwner.Assign(t, member, env.Mirror{Class: owner})
}

func fromReflection(t *env.Thread, a env.Args) env.Value {
	if class.Of(a.Ref(1)).Name == "java/lang/reflect/Field" {
		describeField(t, a.Ref(0), reflection.FieldFor(t, a.Ref(1)), false)
	} else if m := reflection.MethodFor(t, a.Ref(1)); m.Class.Polymorphic(m.Name) == nil {
		DescribeMethod(t, a.Handle(0), m)
	}
	return env.Void
}

// expand fills in the name and the type of a method's MemberName.
func expand(t *env.Thread, a env.Args) env.Value {
	m := loader.MemberTarget(t, a.Ref(0))
	if m == nil {
		t.Throw("java/lang/InternalError", "nothing to expand")
	}
	if memberName.Get(t, a.Ref(0)) == 0 {
		memberName.Assign(t, a.Handle(0), t.Intern(m.Name))
	}
	if memberType.Get(t, a.Ref(0)) == 0 {
		memberType.Assign(t, a.Handle(0), t.NewSymbol(m.Descriptor))
	}
	return env.Void
}

// descriptorOf returns the descriptor for a MemberName's type: a Class, a MethodType or a String.
func descriptorOf(t *env.Thread, of heap.Ref) string {
	switch class.Of(of).Name {
	case "java/lang/Class":
		return env.ClassFor(of).Descriptor()
	case "java/lang/String":
		return t.Symbol(of)
	}
	var descriptor strings.Builder
	descriptor.WriteByte('(')
	parameters := typeParameters.Get(t, of)
	for i := range parameters.Length() {
		descriptor.WriteString(descriptorOf(t, t.Element(parameters, i)))
	}
	descriptor.WriteByte(')')
	descriptor.WriteString(descriptorOf(t, typeResult.Get(t, of)))
	return descriptor.String()
}

func resolve(t *env.Thread, a env.Args) env.Value {
	member := a.Handle(0)
	caller := a.Class(1)
	speculative := a.Bool(3)
	named, memberOfType := env.ClassFor(memberOwner.Get(t, member.Ref())), memberType.Get(t, member.Ref())
	if loader.MemberTarget(t, member.Ref()) != nil {
		return member.Value()
	}
	if named == nil || memberOfType == 0 || memberName.Get(t, member.Ref()) == 0 {
		t.Throw("java/lang/IllegalArgumentException", "nothing to resolve")
	}
	name, descriptor := t.Symbol(memberName.Get(t, member.Ref())), descriptorOf(t, memberOfType)
	flags := *memberFlags.At(member.Ref())
	if speculative && flags&isField == 0 && loader.FindMethod(t, named, name, descriptor) == nil {
		return env.Null
	}
	exception := t.Try(func() {
		loader.Link(t, named)
		if caller != nil && !caller.CanSee(named) {
			t.Throw("java/lang/IllegalAccessError", named.String())
		}
		r := class.Reference{Caller: caller, Named: named, Name: name, Descriptor: descriptor}
		r.Unconstrained = a.Int(2)&unconditional != 0
		if kind := int(flags >> kindShift & 0xF); flags&isField != 0 {
			describeField(t, member.Ref(), loader.HandleField(t, r), kind >= cf.RefPutField)
		} else {
			direct := kind == cf.RefInvokeSpecial || kind == cf.RefNewInvokeSpecial
			describeCall(t, member, named, loader.HandleMethod(t, r, kind), direct)
		}
	})
	if exception.IsNull() {
		return member.Value()
	}
	if !speculative {
		t.Rethrow(exception)
	}
	return env.Null
}
