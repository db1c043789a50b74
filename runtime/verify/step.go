package verify

import "govm/runtime/classfile"

const wrongResult = "Wrong return type in function"

// step applies the current instruction, whose operands have been checked, to the current frame, and lets
// the exception handlers that cover it see the locals. Where control goes next is the driver's business.
func (v *verifier) step(op classfile.Op, local int) {
	isStore := op >= classfile.Istore && op <= classfile.Astore
	if isStore {
		v.reachHandlers()
	}
	v.apply(op, local)
	if len(v.stack) > v.code.MaxStack {
		v.reject(v.badStackSize("Exceeded max stack size."), "Operand stack overflow", "Stack size too large")
	}
	if !isStore {
		v.reachHandlers()
	}
}

// valueTypes are the types of the loads, stores and returns, and elementTypes those of the array
// loads and stores, in the order of their opcodes.
var (
	valueTypes   = [...]vtype{integer, long, float, double, object}
	elementTypes = [...]vtype{integer, long, float, double, object, byteKind, char, short}
)

func (v *verifier) apply(op classfile.Op, local int) {
	switch op {
	case classfile.AconstNull:
		v.push(null)
	case classfile.Ldc, classfile.LdcW, classfile.Ldc2W:
		v.push(v.constantType(classfile.ConstantIndex(v.code.Bytes, v.bci)))
	case classfile.Iload, classfile.Lload, classfile.Fload, classfile.Dload, classfile.Aload:
		v.push(v.read(local, valueTypes[op-classfile.Iload]))
	case classfile.Istore, classfile.Lstore, classfile.Fstore, classfile.Dstore:
		v.write(local, v.pop(valueTypes[op-classfile.Istore], ""))
	case classfile.Astore:
		v.storeReference(local)
	case classfile.Iinc:
		v.read(local, integer)
	case classfile.Iaload, classfile.Laload, classfile.Faload, classfile.Daload,
		classfile.Aaload, classfile.Baload, classfile.Caload, classfile.Saload:
		v.push(v.popElement(op, elementTypes[op-classfile.Iaload]))
	case classfile.Iastore, classfile.Lastore, classfile.Fastore, classfile.Dastore,
		classfile.Aastore, classfile.Bastore, classfile.Castore, classfile.Sastore:
		v.pop(elementTypes[op-classfile.Iastore].widened(), "")
		v.popElement(op, elementTypes[op-classfile.Iastore])
	case classfile.Pop, classfile.Pop2, classfile.Dup, classfile.DupX1, classfile.DupX2,
		classfile.Dup2, classfile.Dup2X1, classfile.Dup2X2, classfile.Swap:
		v.shuffle(op)
	case classfile.Jsr, classfile.JsrW, classfile.Ret:
		v.stepSubroutine(op, local)
	case classfile.Ireturn, classfile.Lreturn, classfile.Freturn, classfile.Dreturn, classfile.Areturn:
		v.returnValue(valueTypes[op-classfile.Ireturn])
	case classfile.Return:
		v.returnVoid()
	case classfile.Getstatic, classfile.Putstatic, classfile.Getfield, classfile.Putfield:
		v.accessField(op)
	case classfile.Invokevirtual, classfile.Invokespecial, classfile.Invokestatic,
		classfile.Invokeinterface, classfile.Invokedynamic:
		v.invoke(op)
	case classfile.New, classfile.Newarray, classfile.Anewarray, classfile.Multianewarray:
		v.push(v.allocate(op))
	case classfile.Arraylength:
		if t := v.popArray(); t != null && !t.isArray() {
			v.reject(v.invalid(v.popped(t)), badOperand+" in arraylength", "Expecting to find array on stack")
		}
		v.push(integer)
	case classfile.Athrow:
		v.pop(throwable, "Can only throw Throwable objects")
	case classfile.Checkcast:
		v.pop(object, "")
		v.push(v.classAt(v.operand()))
	default:
		v.applyPlain(op)
	}
}

// applyPlain serves the instructions that their row in the opcode table describes in full.
func (v *verifier) applyPlain(op classfile.Op) {
	pops, pushes := op.Stack()
	for i := len(pops) - 1; i >= 0; i-- {
		switch {
		case pops[i] == 'j' || pops[i] == 'd': // goes with the slot below
		case pops[i] != 'A':
			v.pop(letterTypes[pops[i]], "")
		case op == classfile.Instanceof, v.inferring && op != classfile.Ifnull && op != classfile.Ifnonnull:
			v.pop(object, "")
		default:
			v.popReference()
		}
	}
	for i := range len(pushes) {
		v.stack = append(v.stack, letterTypes[pushes[i]])
	}
}

func (v *verifier) constantType(index uint16) vtype {
	switch v.pool.Tag(index) {
	case classfile.TagInteger:
		return integer
	case classfile.TagFloat:
		return float
	case classfile.TagLong:
		return long
	case classfile.TagDouble:
		return double
	case classfile.TagString:
		return v.named("java/lang/String")
	case classfile.TagClass:
		return v.named("java/lang/Class")
	case classfile.TagMethodHandle:
		return v.named("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return v.named("java/lang/invoke/MethodType")
	}
	_, t := v.signatureAt(index)
	return t
}

func (v *verifier) storeReference(local int) {
	if n := len(v.stack); n > 0 && v.stack[n-1].kind() == returnAddress {
		v.write(local, v.popSlot())
	} else {
		v.write(local, v.popReference())
	}
}

// popArray pops what should be an array. Inference has one complaint for whatever is not the right one.
func (v *verifier) popArray() vtype {
	if v.inferring {
		return v.popSlot()
	}
	return v.popReference()
}

// popElement pops an index and an array of the wanted elements, and returns the type of an element on the stack.
func (v *verifier) popElement(op classfile.Op, wanted vtype) vtype {
	v.pop(integer, "")
	array := v.popArray()
	switch element := array - dimension; {
	case array == null && wanted == object:
		return null
	case array == null:
		return wanted.widened()
	case !array.isArray():
	case element == wanted, wanted == object && element.isObject(), wanted == byteKind && element == boolean:
		return element.widened()
	}
	v.rejectArray(op, array, wanted)
	return top
}

func (v *verifier) rejectArray(op classfile.Op, found, element vtype) {
	var why reason
	switch element {
	case byteKind:
		why = v.invalid(v.popped(found))
	case object:
		why = v.notAssignable(v.popped(found), anyReference)
	default:
		why = v.notAssignable(v.popped(found), v.typeName(element+dimension))
	}
	plurals := [...]string{integer: "ints", long: "longs", float: "floats", double: "doubles",
		class: "objects or arrays", byteKind: "bytes or Booleans", char: "chars", short: "shorts"}
	v.reject(why, badOperand+" in "+op.String(), "Expecting to find array of "+plurals[element.kind()]+" on stack")
}

func (v *verifier) allocate(op classfile.Op) vtype {
	switch op {
	case classfile.New:
		return uninit.with(v.bci)
	case classfile.Newarray:
		v.pop(integer, "")
		return arrayElements[v.code.Bytes[v.bci+1]] + dimension
	case classfile.Anewarray:
		v.pop(integer, "")
		return v.classAt(v.operand()) + dimension
	}
	for range v.code.Bytes[v.bci+3] {
		v.pop(integer, "")
	}
	return v.classAt(v.operand())
}

func (v *verifier) returnValue(kind vtype) {
	var t vtype
	if kind == object && !v.inferring {
		t = v.popReference()
	} else {
		t = v.popBySlot(kind, "")
	}
	if v.result != top && v.assignable(t, v.result) {
		return
	}
	why := v.notAssignable(v.popped(t), v.typeName(v.result)+" (from method signature)")
	if v.result == top {
		v.reject(why, "Method does not expect a return value", wrongResult)
	}
	v.reject(why, "Bad return type", wrongResult)
}

func (v *verifier) returnVoid() {
	if v.result != top {
		v.rejectCode("Method expects a return value", wrongResult)
	}
	if v.thisUninit && v.method.Name == classfile.Constructor {
		v.rejectCode("Constructor must call super() or this() before return", "Constructor must call super() or this()")
	}
}
