package code

import (
	"math"
	"math/bits"

	cf "govm/runtime/classfile"
)

// form describes an arithmetic bytecode: its operation, the one for a constant right operand, and the widths
// of its operands and result.
type form struct {
	op, withConstant    Op
	left, right, result uint8
	commutes            bool
}

var forms = [cf.Dcmpg + 1]form{
	cf.Iadd: {IAdd, IAddK, 1, 1, 1, true}, cf.Ladd: {LAdd, LAddK, 2, 2, 2, true},
	cf.Isub: {ISub, IAddK, 1, 1, 1, false}, cf.Lsub: {LSub, LAddK, 2, 2, 2, false},
	cf.Imul: {IMul, IMulK, 1, 1, 1, true}, cf.Lmul: {LMul, LMulK, 2, 2, 2, true},
	cf.Idiv: {IDiv, IDivK, 1, 1, 1, false}, cf.Ldiv: {LDiv, 0, 2, 2, 2, false},
	cf.Irem: {IRem, IRemK, 1, 1, 1, false}, cf.Lrem: {LRem, 0, 2, 2, 2, false},
	cf.Iand: {IAnd, IAndK, 1, 1, 1, true}, cf.Land: {LAnd, LAndK, 2, 2, 2, true},
	cf.Ior: {IOr, IOrK, 1, 1, 1, true}, cf.Lor: {LOr, LOrK, 2, 2, 2, true},
	cf.Ixor: {IXor, IXorK, 1, 1, 1, true}, cf.Lxor: {LXor, LXorK, 2, 2, 2, true},
	cf.Ishl: {IShl, IShlK, 1, 1, 1, false}, cf.Lshl: {LShl, LShlK, 2, 1, 2, false},
	cf.Ishr: {IShr, IShrK, 1, 1, 1, false}, cf.Lshr: {LShr, LShrK, 2, 1, 2, false},
	cf.Iushr: {IUshr, IUshrK, 1, 1, 1, false}, cf.Lushr: {LUshr, LUshrK, 2, 1, 2, false},
	cf.Ineg: {INeg, 0, 1, 0, 1, false}, cf.Lneg: {LNeg, 0, 2, 0, 2, false},

	cf.Fadd: {FAdd, 0, 1, 1, 1, true}, cf.Dadd: {DAdd, DAddK, 2, 2, 2, true},
	cf.Fsub: {FSub, 0, 1, 1, 1, false}, cf.Dsub: {DSub, DAddK, 2, 2, 2, false},
	cf.Fmul: {FMul, FMulK, 1, 1, 1, true}, cf.Dmul: {DMul, DMulK, 2, 2, 2, true},
	cf.Fdiv: {FDiv, 0, 1, 1, 1, false}, cf.Ddiv: {DDiv, 0, 2, 2, 2, false},
	cf.Frem: {FRem, 0, 1, 1, 1, false}, cf.Drem: {DRem, 0, 2, 2, 2, false},
	cf.Fneg: {IXorK, 0, 1, 0, 1, false}, cf.Dneg: {LXorK, 0, 2, 0, 2, false},

	cf.I2l: {I2L, 0, 1, 0, 2, false}, cf.I2f: {I2F, 0, 1, 0, 1, false}, cf.I2d: {I2D, 0, 1, 0, 2, false},
	cf.L2f: {L2F, 0, 2, 0, 1, false}, cf.L2d: {L2D, 0, 2, 0, 2, false},
	cf.F2i: {F2I, 0, 1, 0, 1, false}, cf.F2l: {F2L, 0, 1, 0, 2, false}, cf.F2d: {F2D, 0, 1, 0, 2, false},
	cf.D2i: {D2I, 0, 2, 0, 1, false}, cf.D2l: {D2L, 0, 2, 0, 2, false}, cf.D2f: {D2F, 0, 2, 0, 1, false},
	cf.I2b: {I2B, 0, 1, 0, 1, false}, cf.I2c: {IAndK, 0, 1, 0, 1, false}, cf.I2s: {I2S, 0, 1, 0, 1, false},

	cf.Lcmp:  {LCmp, 0, 2, 2, 1, false},
	cf.Fcmpl: {FCmp, 0, 1, 1, 1, false}, cf.Fcmpg: {FCmp, 0, 1, 1, 1, false},
	cf.Dcmpl: {DCmp, 0, 2, 2, 1, false}, cf.Dcmpg: {DCmp, 0, 2, 2, 1, false},
}

// impliedConstant returns the constant that a bytecode's instruction takes although the bytecode has none.
func impliedConstant(op cf.Op) uint64 {
	switch op {
	case cf.Fneg:
		return 1 << 31
	case cf.Dneg:
		return 1 << 63
	case cf.I2c:
		return math.MaxUint16
	case cf.Fcmpl, cf.Dcmpl:
		return math.MaxUint32
	case cf.Fcmpg, cf.Dcmpg:
		return 1
	default:
		return 0
	}
}

func (t *translator) arithmetic(op cf.Op) {
	if op == cf.L2i { // an int is the low half of its slot
		t.pop(1)
		return
	}
	if op >= cf.Lcmp && t.compareAndBranch(op) {
		return
	}
	f := forms[op]
	instr, constant := Instr{Op: f.op}, impliedConstant(op)
	left, right := int(f.left), int(f.right)
	switch top := len(t.stack); {
	case right == 0:
		instr.B = t.popSlot(left)
	case f.withConstant != 0 && t.stack[top-right].isConstant() && takesConstant(op, t.stack[top-right].value):
		instr.Op, constant = f.withConstant, rightConstant(op, t.pop(right).value)
		instr.B = t.popSlot(left)
	case f.withConstant != 0 && f.commutes && t.stack[top-right-left].isConstant():
		instr.Op = f.withConstant
		instr.B = t.popSlot(right)
		constant = t.pop(left).value
	default:
		instr.C, instr.B = t.popSlot(right), t.popSlot(left)
	}
	instr.X = uint32(constant)
	instr.Y = uint32(constant >> 32)
	instr.A = t.result(int(f.result))
	if instr.Op == IDivK || instr.Op == IRemK {
		instr.Y, instr.N = reciprocal(instr.X)
	}
	t.emit(instr)
}

func takesConstant(op cf.Op, value uint64) bool {
	return op != cf.Idiv && op != cf.Irem || int32(value) >= 2
}

// rightConstant adapts a constant to the form's withConstant, which adds where the bytecode subtracts.
func rightConstant(op cf.Op, value uint64) uint64 {
	switch op {
	case cf.Isub, cf.Lsub:
		return -value
	case cf.Dsub:
		return value ^ 1<<63
	default:
		return value
	}
}

// reciprocal returns a factor and a shift such that n/divisor is n*factor>>shift, plus one for a negative n
// (Granlund and Montgomery, "Division by invariant integers using multiplication").
func reciprocal(divisor uint32) (factor uint32, shift uint8) {
	shift = 31 + uint8(bits.Len32(divisor-1))
	return uint32(1<<shift/uint64(divisor) + 1), shift
}
