package classfile

import "iter"

// String returns the JVMS mnemonic, or "" for an undefined opcode.
func (op Op) String() string { return ops[op].name }

// Stack describes what the opcode pops and pushes, a character per slot with the top last:
// I, F and A for an int, float and reference, Jj and Dd for a long and double, * for a constant or
// return address. For pop, dup and swap, digits number the popped slots and show where they go.
// Both are empty where the count depends on the operands; StackEffect knows those.
func (op Op) Stack() (pops, pushes string) { return ops[op].pops, ops[op].pushes }

// FallsThrough reports whether the next instruction can follow this one.
// It is true for jsr, whose subroutine returns there. For Wide, ask of the opcode that OpAt returns.
func (op Op) FallsThrough() bool {
	switch op {
	case Goto, GotoW, Ret, Tableswitch, Lookupswitch, Ireturn, Lreturn, Freturn, Dreturn, Areturn, Return, Athrow:
		return false
	}
	return true
}

// OpAt returns the opcode at bci, or the one that a wide prefix there modifies.
func OpAt(code []byte, bci int) Op {
	if Op(code[bci]) == Wide {
		bci++
	}
	return Op(code[bci])
}

// Local decodes any form of load, store, iinc or ret into its plain opcode (Iload for iload_2 or
// wide iload) and the variable's index. For any other instruction the index is -1.
func Local(code []byte, bci int) (op Op, index int) {
	op = Op(code[bci])
	switch {
	case op >= Iload0 && op <= Aload3:
		return Iload + (op-Iload0)/4, int(op-Iload0) % 4
	case op >= Istore0 && op <= Astore3:
		return Istore + (op-Istore0)/4, int(op-Istore0) % 4
	case op == Wide:
		return Op(code[bci+1]), int(U2(code, bci+2))
	case op.widens():
		return op, int(code[bci+1])
	}
	return op, -1
}

func (op Op) widens() bool {
	return op >= Iload && op <= Aload || op >= Istore && op <= Astore || op == Iinc || op == Ret
}

// ConstantIndex returns the constant-pool operand of the instruction at bci.
func ConstantIndex(code []byte, bci int) uint16 {
	if Op(code[bci]) == Ldc {
		return uint16(code[bci+1])
	}
	return U2(code, bci+1)
}

// Length returns the size of the instruction at bci; 0 if it is malformed or runs past the end.
func Length(code []byte, bci int) int {
	n := int(ops[code[bci]].length)
	if n == 0 {
		n = variableLength(code, bci)
	}
	if n > len(code)-bci {
		return 0
	}
	return n
}

func variableLength(code []byte, bci int) int {
	table := switchOperands(bci)
	switch op := Op(code[bci]); {
	case op == Wide && bci+1 < len(code) && Op(code[bci+1]).widens():
		return 2 * int(ops[code[bci+1]].length)
	case op == Tableswitch && table+12 <= len(code):
		if cases := int(S4(code, table+8)) - int(S4(code, table+4)) + 1; cases > 0 {
			return table + 12 + 4*cases - bci
		}
	case op == Lookupswitch && table+8 <= len(code):
		if cases := int(S4(code, table+4)); cases >= 0 {
			return table + 8 + 8*cases - bci
		}
	}
	return 0
}

// switchOperands is where the operands of a switch at bci start, after its padding.
func switchOperands(bci int) int { return (bci + 4) &^ 3 }

// Switch is a decoded tableswitch or lookupswitch. Its targets are absolute.
type Switch struct {
	Default int
	Padding []byte
	bci     int
	low     int32
	stride  int // 4 in a table, 8 in a lookup
	cases   []byte
}

// ReadSwitch decodes the well-formed switch at bci.
func ReadSwitch(code []byte, bci int) Switch {
	table, end := switchOperands(bci), bci+Length(code, bci)
	s := Switch{Default: bci + int(S4(code, table)), Padding: code[bci+1 : table], bci: bci}
	if Op(code[bci]) == Tableswitch {
		s.low = S4(code, table+4)
		s.stride = 4
		s.cases = code[table+12 : end]
	} else {
		s.stride, s.cases = 8, code[table+8:end]
	}
	return s
}

// Len is the number of cases, without the default.
func (s Switch) Len() int { return len(s.cases) / s.stride }

// Case returns the i-th case.
func (s Switch) Case(i int) (key int32, target int) {
	if s.stride == 4 {
		return s.low + int32(i), s.bci + int(S4(s.cases, 4*i))
	}
	return S4(s.cases, 8*i), s.bci + int(S4(s.cases, 8*i+4))
}

// Targets yields where the branch, jsr or switch at bci jumps to; a switch's default comes first.
func Targets(code []byte, bci int) iter.Seq[int] {
	return func(yield func(int) bool) { yieldTargets(code, bci, yield) }
}

func yieldTargets(code []byte, bci int, yield func(int) bool) {
	switch op := Op(code[bci]); {
	case op >= Ifeq && op <= Jsr, op == Ifnull, op == Ifnonnull:
		yield(bci + int(int16(U2(code, bci+1))))
	case op == GotoW, op == JsrW:
		yield(bci + int(S4(code, bci+1)))
	case op == Tableswitch, op == Lookupswitch:
		s := ReadSwitch(code, bci)
		for i, more := 0, yield(s.Default); more && i < s.Len(); i++ {
			_, target := s.Case(i)
			more = yield(target)
		}
	}
}

// StackEffect returns how many JVM slots the verified instruction at bci pops and pushes.
// A dup or swap pops all the slots that it touches.
func StackEffect(pool *Pool, code []byte, bci int) (pops, pushes int) {
	op := OpAt(code, bci)
	if op == Multianewarray {
		return int(code[bci+3]), 1
	}
	if op < Getstatic || op > Invokedynamic {
		return len(ops[op].pops), len(ops[op].pushes)
	}
	descriptor := pool.Descriptor(U2(code, bci+1))
	switch op {
	case Getstatic:
		return 0, Slots(descriptor)
	case Putstatic:
		return Slots(descriptor), 0
	case Getfield:
		return 1, Slots(descriptor)
	case Putfield:
		return 1 + Slots(descriptor), 0
	}
	pops, result := measure(descriptor)
	if op != Invokestatic && op != Invokedynamic {
		pops++
	}
	return pops, Slots(result)
}
