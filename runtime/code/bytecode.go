package code

import "govm/runtime/classfile"

// access is a use of a local variable, whichever of its encodings the bytecode has.
type access struct {
	op     classfile.Op // Iload..Aload, Istore..Astore, Iinc or Ret
	index  int
	length int
}

func (a access) isStore() bool { return a.op >= classfile.Istore && a.op <= classfile.Astore }

func (a access) width() int {
	switch a.op {
	case classfile.Lload, classfile.Dload, classfile.Lstore, classfile.Dstore:
		return 2
	default:
		return 1
	}
}

func localAccess(bytes []byte, bci int) (access, bool) {
	op, index := classfile.Local(bytes, bci)
	if index < 0 {
		return access{}, false
	}
	return access{op, index, classfile.Length(bytes, bci)}, true
}

// increment returns the constant of the iinc a, which is at bci.
func (a access) increment(bytes []byte, bci int) int16 {
	if a.length == 3 {
		return int16(int8(bytes[bci+2]))
	}
	return int16(classfile.U2(bytes, bci+4))
}

// branchTarget returns where the branch or jsr at bci goes.
func branchTarget(bytes []byte, bci int) int {
	if op := classfile.Op(bytes[bci]); op == classfile.GotoW || op == classfile.JsrW {
		return bci + int(classfile.S4(bytes, bci+1))
	}
	return bci + int(int16(classfile.U2(bytes, bci+1)))
}

// descriptorAt returns the descriptor of the member or dynamic constant that the bytecode at bci names.
func descriptorAt(pool *classfile.Pool, bytes []byte, bci int) string {
	return pool.Descriptor(classfile.ConstantIndex(bytes, bci))
}

// IsReference reports whether the descriptor is that of a class or an array.
func IsReference(descriptor string) bool { return descriptor[0] == 'L' || descriptor[0] == '[' }

// duplication returns how many entries a dup bytecode copies, and under how many others it puts them.
func duplication(op classfile.Op) (count, under int) {
	return 1 + int(op-classfile.Dup)/3, int(op-classfile.Dup) % 3
}
