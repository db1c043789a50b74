package loader

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// The path from a method handle to its method.
var (
	HandleForm     = env.RefField{Class: "java/lang/invoke/MethodHandle", Name: "form"}
	FormEntry      = env.RefField{Class: "java/lang/invoke/LambdaForm", Name: "vmentry"}
	MemberResolved = env.RefField{Class: "java/lang/invoke/MemberName", Name: "method"}
	ResolvedMethod = env.Field[uint32]{Class: "java/lang/invoke/ResolvedMethodName", Name: "<method>"}
	resolvedHolder = env.RefField{Class: "java/lang/invoke/ResolvedMethodName", Name: "vmholder"}
)

// HandleTarget returns the method that a method handle's invokeBasic runs.
func HandleTarget(t *env.Thread, handle heap.Ref) *class.Method {
	return MemberTarget(t, FormEntry.Get(t, HandleForm.Get(t, handle)))
}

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

// HandleField resolves the field of a method handle. The library checks the access to it.
func HandleField(t *env.Thread, r class.Reference) *class.Field {
	f, err := r.Field()
	t.Check(err)
	t.Check(r.ConstrainField(f))
	return f
}

// HandleMethod resolves the method of a method handle of the given kind (JVMS 5.4.3.5), as its instruction would.
func HandleMethod(t *env.Thread, r class.Reference, kind int) *class.Method {
	op := classfile.Invokespecial
	switch kind {
	case classfile.RefInvokeVirtual:
		op = classfile.Invokevirtual
		t.Check(r.CheckOwner(op, false))
	case classfile.RefInvokeInterface:
		op = classfile.Invokeinterface
		t.Check(r.CheckOwner(op, true))
	case classfile.RefInvokeStatic:
		op = classfile.Invokestatic
	}
	if r.Name == "<clinit>" || r.Named.Primitive != 0 || r.Named.IsLinkedByLibrary(r.Name) {
		t.Throw("java/lang/NoSuchMethodError", "method resolution failed")
	}
	m := lookUpMethod(t, r)
	t.Check(r.ConstrainMethod(m))
	t.Check(r.CheckCall(op, m))
	if op == classfile.Invokespecial {
		return SelectSpecial(t, r, m)
	}
	return m
}
