package verify

import (
	"fmt"
	"slices"

	"govm/runtime/classfile"
)

const (
	badProtected = "Bad access to protected data"
	badReceiver  = "Incompatible object argument for function call"
)

func (v *verifier) accessField(op classfile.Op) {
	index := v.operand()
	_, t := v.signatureAt(index)
	if op == classfile.Getstatic {
		v.push(t)
		return
	}
	const badValue, badHolder = "Bad type in putfield/putstatic", "Incompatible type for getting or setting field"
	if op == classfile.Putstatic {
		v.popBySlot(t, badValue)
		return
	}
	ownerIndex, name, descriptor := v.pool.Member(index)
	owner := v.classAt(ownerIndex)
	if owner.isArray() && !v.inferring {
		const format = "Expecting reference to class in class %s at constant pool index %d"
		v.reject(v.invalid(v.inPool(owner, index)), fmt.Sprintf(format, v.javaName(), index), "")
	}
	var holder vtype
	if op == classfile.Getfield {
		holder = v.pop(owner, badHolder)
	} else {
		v.popBySlot(t, badValue)
		// A constructor may set its own class's fields before it calls another.
		holder = v.popSlot()
		if holder == uninitThis && owner == v.self && v.declaresField(name, descriptor) {
			holder = v.self
		}
		if !v.assignable(holder, owner) {
			complaint := badHolder
			if !holder.isObject() {
				complaint = expecting(object)
			}
			why := v.notAssignable(v.popped(holder), v.inPool(owner, index).text)
			v.reject(why, badOperand+" in putfield", complaint)
		}
	}
	if v.breaksProtection(holder, owner, name, descriptor) {
		v.rejectProtected(op, holder)
	}
	if op == classfile.Getfield {
		v.push(t)
	}
}

func (v *verifier) rejectProtected(op classfile.Op, holder vtype) {
	v.reject(v.notAssignable(v.popped(holder), v.typeName(v.self)), badProtected+" in "+op.String(), badProtected)
}

func (v *verifier) declaresField(name, descriptor string) bool {
	return slices.ContainsFunc(v.file.Fields, func(f classfile.Member) bool {
		return f.Name == name && f.Descriptor == descriptor
	})
}

// breaksProtection reports whether a protected member from another package is used on an object
// that need not be of this class (JVMS 4.10.1.8).
func (v *verifier) breaksProtection(holder, owner vtype, name, descriptor string) bool {
	switch {
	case holder == v.self || owner == v.self || owner.isArray():
		return false
	case !v.env.IsProtected(v.names[owner.index()], name, descriptor):
		return false
	case holder.isArray() && owner == object && name == "clone": // an array's clone is public
		return false
	}
	return holder == object || !v.assignable(holder, v.self)
}

func (v *verifier) invoke(op classfile.Op) {
	index := v.operand()
	params, result := v.signatureAt(index)
	for _, param := range slices.Backward(params) {
		v.popSlotAs(param, "Incompatible argument to function")
	}
	if op != classfile.Invokestatic && op != classfile.Invokedynamic {
		ownerIndex, name, descriptor := v.pool.Member(index)
		switch owner := v.classAt(ownerIndex); {
		case name == classfile.Constructor:
			v.construct(index, owner, descriptor)
		case op == classfile.Invokespecial:
			v.pop(v.self, "Incompatible object argument for invokespecial")
		case op == classfile.Invokeinterface:
			v.pop(owner, badReceiver)
		default:
			receiver := v.pop(owner, badReceiver)
			if v.breaksProtection(receiver, owner, name, descriptor) {
				v.rejectProtected(op, receiver)
			}
		}
	}
	if result != top {
		v.push(result)
	}
}

// construct applies a call of owner's constructor, which the pool has at index. It may throw before or after it has
// done its work, so the handlers must accept the object in both states.
func (v *verifier) construct(index uint16, owner vtype, descriptor string) {
	const wrongConstructor = "Call to wrong initialization method"
	switch t := v.popSlot(); {
	case t == uninitThis:
		if owner != v.self && owner != v.named(v.file.Super) {
			why := v.notAssignable(suspect{text: v.typeName(owner)}, v.typeName(v.self))
			v.reject(why, "Bad <init> method call", wrongConstructor)
		}
		v.reachHandlers()
		v.replace(t, v.self)
		v.reachHandlers() // with thisUninit still set: no handler may return the object
		v.thisUninit = false
		v.localsVersion++
	case t.kind() == uninit:
		// A stack map can name a new instruction that has not been checked yet.
		created := classfile.U2(v.code.Bytes, t.index()+1)
		v.checkEntry(created, v.pool.Tag(created) == classfile.TagClass)
		if v.classAt(created) != owner {
			why := v.notAssignable(v.inPool(v.classAt(created), created), v.inPool(owner, index).text)
			v.reject(why, "Call to wrong <init> method", wrongConstructor)
		}
		if v.breaksProtection(owner, owner, classfile.Constructor, descriptor) {
			why := v.notAssignable(v.inPool(owner, created), v.typeName(v.self))
			v.reject(why, "Bad access to protected <init> method", badProtected)
		}
		v.reachHandlers()
		v.replace(t, owner)
	case t.isObject() || v.inferring:
		v.reject(v.invalid(v.popped(t)),
			"Bad operand type when invoking <init>", "Expecting to find uninitialized object on stack")
	default:
		v.rejectOperand(t, anyReference, "")
	}
}
