package verify

import (
	"fmt"
	"slices"

	"govm/runtime/classfile"
)

// arrayElements maps the operand of newarray.
var arrayElements = [256]vtype{4: boolean, 5: char, 6: float, 7: double, 8: byteKind, 9: short, 10: integer, 11: long}

func (v *verifier) operand() uint16 { return classfile.U2(v.code.Bytes, v.bci+1) }

// checkOperands applies the static constraints (JVMS 4.9.1) to the current instruction, but for its locals and targets.
func (v *verifier) checkOperands(op classfile.Op) {
	switch {
	case op >= classfile.Ldc && op <= classfile.Ldc2W:
		v.checkConstant(op)
	case isSwitch(op):
		v.checkSwitch()
	case op >= classfile.Getstatic && op <= classfile.Putfield:
		v.checkEntry(v.operand(), v.pool.Tag(v.operand()) == classfile.TagFieldref)
	case op >= classfile.Invokevirtual && op <= classfile.Invokedynamic:
		v.checkCall(op)
	case op == classfile.Newarray:
		if arrayElements[v.code.Bytes[v.bci+1]] == top {
			v.rejectCode("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case op == classfile.New, op == classfile.Anewarray, op == classfile.Checkcast, op == classfile.Instanceof,
		op == classfile.Multianewarray:
		v.checkClassOperand(op)
	}
}

func (v *verifier) checkEntry(index uint16, fits bool) {
	if fits {
		return
	}
	checked, inferred := "Illegal type at constant pool entry", "Illegal type in constant pool"
	if index == 0 || int(index) >= v.pool.Len() {
		checked, inferred = "Illegal constant pool index", "Illegal constant pool index"
	}
	v.reject(v.badPoolIndex(index), fmt.Sprintf("%s %d in class %s", checked, index, v.javaName()), inferred)
}

func (v *verifier) checkConstant(op classfile.Op) {
	index := classfile.ConstantIndex(v.code.Bytes, v.bci)
	tag, wide := v.pool.Tag(index), op == classfile.Ldc2W
	if tag != classfile.TagDynamic {
		loadable := tag.Loadable() && (tag != classfile.TagClass || v.file.Major >= classfile.Java5)
		v.checkEntry(index, loadable && tag.Wide() == wide)
	} else if _, t := v.signatureAt(index); t.isWide() != wide {
		v.rejectf("Invalid ldc bytecode at index %d; the constant has the wrong size", index)
	}
}

func isSwitch(op classfile.Op) bool {
	return op == classfile.Tableswitch || op == classfile.Lookupswitch
}

func (v *verifier) checkSwitch() {
	s := classfile.ReadSwitch(v.code.Bytes, v.bci)
	if v.file.Major < classfile.Java7 && slices.ContainsFunc(s.Padding, func(b byte) bool { return b != 0 }) {
		v.rejectCode("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
	}
	for i := 1; i < s.Len(); i++ {
		before, _ := s.Case(i - 1)
		if key, _ := s.Case(i); key <= before {
			v.rejectCode("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}

func (v *verifier) checkCall(op classfile.Op) {
	index, operands := v.operand(), v.code.Bytes[v.bci+3:]
	tag := v.pool.Tag(index)
	switch op {
	case classfile.Invokeinterface:
		v.checkEntry(index, tag == classfile.TagInterfaceMethodref)
		if params, _ := v.signatureAt(index); int(operands[0]) != len(params)+1 {
			v.rejectCode("Inconsistent args count operand in invokeinterface",
				"Inconsistent args_size for invokeinterface")
		}
		if operands[1] != 0 {
			v.rejectf("Fourth operand byte of invokeinterface must be zero")
		}
	case classfile.Invokedynamic:
		if v.inferring {
			v.rejectf("invokedynamic bytecode is not supported in this class file version")
		}
		v.checkEntry(index, tag == classfile.TagInvokeDynamic)
		if operands[0]|operands[1] != 0 {
			v.rejectf("Third and fourth operand bytes of invokedynamic must be zero")
		}
	default:
		v.checkEntry(index, tag == classfile.TagMethodref ||
			tag == classfile.TagInterfaceMethodref && op != classfile.Invokevirtual && v.file.Major >= classfile.Java8)
	}
	owner, name, _ := v.pool.Member(index)
	switch {
	case name == classfile.Constructor && op != classfile.Invokespecial:
		v.rejectCode("Illegal call to internal method", "Must call initializers using invokespecial")
	case name == classfile.Constructor:
	case name[0] == '<':
		v.rejectf("Illegal call to internal method")
	case op == classfile.Invokespecial:
		v.checkSpecialOwner(owner, tag)
	}
}

// checkSpecialOwner checks that invokespecial names this class, a superclass or a direct superinterface.
func (v *verifier) checkSpecialOwner(index uint16, tag classfile.Tag) {
	const nonvirtual = "Illegal use of nonvirtual function call"
	switch owner, name := v.classAt(index), v.pool.Text(index); {
	case owner == v.self || name == v.file.Super:
	case v.inferring:
		if owner.isArray() || !v.isSubclass(v.self, owner) {
			v.rejectf(nonvirtual)
		}
	case slices.Contains(v.file.Interfaces, name):
	case !v.assignable(v.self, owner):
		v.rejectf("Bad invokespecial instruction: current class isn't assignable to reference class.")
	case tag == classfile.TagInterfaceMethodref:
		v.rejectf("Bad invokespecial instruction: interface method reference is in an indirect superinterface.")
	}
}

func (v *verifier) checkClassOperand(op classfile.Op) {
	v.checkEntry(v.operand(), v.pool.Tag(v.operand()) == classfile.TagClass)
	switch t := v.classAt(v.operand()); {
	case op == classfile.New && t.isArray():
		v.reject(v.invalid(v.inPool(t, v.operand())),
			"Illegal new instruction", "Illegal creation of multi-dimensional array")
	case op == classfile.Anewarray && t.dimensions() == classfile.MaxDimensions:
		v.rejectCode("Illegal anewarray instruction, array has more than 255 dimensions",
			"Array with too many dimensions")
	case op == classfile.Multianewarray:
		const illegal = "Illegal dimension argument"
		if !t.isArray() {
			v.reject(v.invalid(v.inPool(t, v.operand())),
				"Illegal constant pool index in multianewarray instruction", illegal)
		}
		if count := int(v.code.Bytes[v.bci+3]); count == 0 || count > t.dimensions() {
			v.rejectCode(fmt.Sprintf("Illegal dimension in multianewarray instruction: %d", count), illegal)
		}
	}
}
