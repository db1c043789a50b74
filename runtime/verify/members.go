package verify

import (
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
		v.pop(t, badValue)
		return
	}
	ownerIndex, name, descriptor := v.pool.Member(index)
	owner := v.classAt(ownerIndex)
	if owner.isArray() && !v.inferring {
		v.rejectf("Expecting reference to class in class %s at constant pool index %d", v.javaName(), index)
	}
	var holder vtype
	if op == classfile.Getfield {
		holder = v.pop(owner, badHolder)
		v.push(t)
	} else {
		v.pop(t, badValue)
		// A constructor may set its own class's fields before it calls another.
		if holder = v.popSlot(); holder == uninitThis && owner == v.self && v.declaresField(name, descriptor) {
			holder = v.self
		}
		if !holder.isObject() {
			v.reject(badOperand+" in putfield", expecting(object))
		}
		if !v.assignable(holder, owner) {
			v.reject(badOperand+" in putfield", badHolder)
		}
	}
	if v.breaksProtection(holder, owner, name, descriptor) {
		v.reject(badProtected+" in "+op.String(), badProtected)
	}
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
			v.construct(owner, descriptor)
		case op == classfile.Invokespecial:
			v.pop(v.self, "Incompatible object argument for invokespecial")
		case op == classfile.Invokeinterface:
			v.pop(owner, badReceiver)
		case v.breaksProtection(v.pop(owner, badReceiver), owner, name, descriptor):
			v.reject(badProtected+" in invokevirtual", badProtected)
		}
	}
	if result != top {
		v.push(result)
	}
}

// construct applies a call of owner's constructor. It may throw before or after it has done
// its work, so the handlers must accept the object in both states.
func (v *verifier) construct(owner vtype, descriptor string) {
	const wrongConstructor = "Call to wrong initialization method"
	switch t := v.popSlot(); {
	case t == uninitThis:
		if owner != v.self && owner != v.named(v.file.Super) {
			v.reject("Bad <init> method call", wrongConstructor)
		}
		v.reachHandlers()
		v.replace(t, v.self)
		v.reachHandlers() // with thisUninit still set: no handler may return the object
		v.thisUninit = false
		v.edition++
	case t.kind() == uninit:
		// A stack map can name a new instruction that has not been checked yet.
		created := classfile.U2(v.code.Bytes, t.index()+1)
		v.checkEntry(created, v.pool.Tag(created) == classfile.TagClass)
		if v.classAt(created) != owner {
			v.reject("Call to wrong <init> method", wrongConstructor)
		}
		if v.breaksProtection(owner, owner, classfile.Constructor, descriptor) {
			v.reject("Bad access to protected <init> method", badProtected)
		}
		v.reachHandlers()
		v.replace(t, owner)
	case t.isObject() || v.inferring:
		v.reject("Bad operand type when invoking <init>", "Expecting to find uninitialized object on stack")
	default:
		v.rejectf(badOperand)
	}
}
