package arm64

import (
	"math/bits"

	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
)

func sizeOf(t ssa.Type) Size { return Size(ssa.SizeOf(t)) }

// Compute may be given the register of any argument for the result.
func (a *assembler) Compute(v *ssa.Value, out masm.Reg, args []masm.Operand) {
	if ssa.IsFloating(v.Type) || ssa.IsFloating(v.Args[0].Type) {
		a.floating(v, reg(out), args)
	} else {
		a.integer(v, reg(out), args)
	}
}

func (a *assembler) integer(v *ssa.Value, out Reg, args []masm.Operand) {
	size := sizeOf(v.Args[0].Type)
	x, y := reg(args[0].Reg), args[len(args)-1]
	if last := v.Args[len(args)-1]; last.Op == ssa.Const && (v.Op == ssa.Div || v.Op == ssa.Rem) {
		y = masm.Const(last.Aux) // even while a register has it
	}
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor:
		a.binary(v.Op, size, out, x, y)
	case ssa.Mul:
		a.multiply(size, out, x, y)
	case ssa.Div, ssa.Rem:
		a.divide(v.Op, size, out, x, y)
	case ssa.Shl, ssa.Shr, ssa.Ushr:
		a.shift(v.Op, size, out, x, y)
	case ssa.Rotate:
		a.x.RotateRight(size, out, x, int(-v.Args[1].Aux)&(size.Bits()-1))
	case ssa.Neg:
		a.x.Op(Sub, size, out, ZR, x)
	case ssa.Min:
		a.extreme(Less, size, out, x, y)
	case ssa.Max:
		a.extreme(Greater, size, out, x, y)
	case ssa.MulHigh:
		a.multiplyHigh(size, out, x, a.inRegister(size, y, scratch2))
	case ssa.BitCount:
		a.x.Transfer(FmovToVector, size, size, floatScratch, x)
		a.countBits(size, floatScratch, floatScratch)
		a.x.Transfer(FmovToGeneral, Word, Word, out, floatScratch)
	case ssa.LeadingZeros:
		a.x.Unary(Clz, size, out, x)
	case ssa.TrailingZeros:
		a.x.Unary(Rbit, size, out, x)
		a.x.Unary(Clz, size, out, out)
	case ssa.ReverseBytes:
		a.reverseBytes(size, out, x)
	case ssa.Convert:
		if v.Type == ssa.Long {
			a.x.SignExtend(Double, out, x, Word)
		} else {
			a.x.Copy(Word, out, x)
		}
	case ssa.Narrow:
		a.narrow(v.Access.Kind, out, x)
	case ssa.Compare:
		a.apply(Subs, size, ZR, x, y)
		a.threeWay(out, Less)
	default:
		panic("no instruction for the integer " + v.Op.String())
	}
}

var binaryOpcodes = [...]Opcode{ssa.Add: Add, ssa.Sub: Sub, ssa.And: And, ssa.Or: Orr, ssa.Xor: Eor}

func (a *assembler) binary(op ssa.Op, size Size, out, x Reg, y masm.Operand) {
	if op == ssa.Add && y.Kind == masm.Constant {
		a.addConstant(size, out, x, y.Value)
	} else {
		a.apply(binaryOpcodes[op], size, out, x, y)
	}
}

var shifts = [...]struct {
	byConstant Shift
	byRegister Opcode
}{ssa.Shl: {LSL, Lslv}, ssa.Shr: {ASR, Asrv}, ssa.Ushr: {LSR, Lsrv}}

// shift takes only the low bits of the count, as Java does.
func (a *assembler) shift(op ssa.Op, size Size, out, x Reg, count masm.Operand) {
	if count.Kind == masm.Constant {
		a.x.Shift(shifts[op].byConstant, size, out, x, int(count.Value)&(size.Bits()-1))
	} else {
		a.x.Op(shifts[op].byRegister, size, out, x, a.inRegister(Word, count, scratch2))
	}
}

// extreme gives x if it stands to y as the condition says, and else y.
func (a *assembler) extreme(c Condition, size Size, out, x Reg, y masm.Operand) {
	other := a.inRegister(size, y, scratch2)
	a.x.Op(Subs, size, ZR, x, other)
	a.x.Select(Csel, size, out, x, other, c)
}

func (a *assembler) reverseBytes(size Size, out, x Reg) {
	if size == Double {
		a.x.Unary(Rev64, size, out, x)
	} else {
		a.x.Unary(Rev32, size, out, x)
	}
}

func (a *assembler) narrow(kind byte, out, x Reg) {
	switch kind {
	case 'Z':
		a.x.Immediate(And, Word, out, x, 1)
	case 'B':
		a.x.SignExtend(Word, out, x, Byte)
	case 'C':
		a.x.ZeroExtend(out, x, Half)
	default:
		a.x.SignExtend(Word, out, x, Half)
	}
}

// threeWay turns the flags into 0 for equality, -1 on the condition, and else 1.
func (a *assembler) threeWay(out Reg, less Condition) {
	a.x.Set(out, NotEqual)
	a.x.Select(Csneg, Word, out, out, out, less.Not())
}

func isPowerOfTwo(k int64) bool { return k > 0 && k&(k-1) == 0 }

func log2(k int64) int { return bits.TrailingZeros64(uint64(k)) }

func (a *assembler) multiply(size Size, out, x Reg, y masm.Operand) {
	switch k := y.Value; {
	case y.Kind == masm.Constant && k > 0 && isPowerOfTwo(k-1):
		a.x.Shifted(Add, size, out, x, x, LSL, log2(k-1))
	case y.Kind == masm.Constant && isPowerOfTwo(k+1):
		a.x.Shift(LSL, size, scratch, x, log2(k+1))
		a.x.Op(Sub, size, out, scratch, x)
	default:
		a.x.Op(Mul, size, out, x, a.inRegister(size, y, scratch2))
	}
}

func (a *assembler) multiplyHigh(size Size, out, x, y Reg) {
	if size == Double {
		a.x.Op(Smulh, Double, out, x, y)
		return
	}
	a.x.Op(Smull, Double, out, x, y)
	a.x.Shift(LSR, Double, out, out, Word.Bits())
}

// divide writes a Div or a Rem. The one quotient that overflows comes out as Java wants it.
func (a *assembler) divide(op ssa.Op, size Size, out, x Reg, y masm.Operand) {
	quotient := scratch
	if op == ssa.Div {
		quotient = out
	}
	if y.Kind == masm.Constant && y.Value >= 2 {
		a.divideByConstant(size, quotient, x, y.Value)
	} else {
		y = masm.R(named(a.inRegister(size, y, scratch2)))
		a.x.Op(Sdiv, size, quotient, x, reg(y.Reg))
	}
	switch {
	case op == ssa.Div:
	case y.Kind == masm.Constant && isPowerOfTwo(y.Value):
		a.x.Shifted(Sub, size, out, x, quotient, LSL, log2(y.Value))
	default:
		a.x.MulSub(size, out, quotient, a.inRegister(size, y, scratch2), x)
	}
}

// divideByConstant shifts, or multiplies by the reciprocal as code.Translate does. Either rounds down, and so a
// negative dividend needs a correction.
func (a *assembler) divideByConstant(size Size, out, x Reg, divisor int64) {
	sign, log := size.Bits()-1, bits.Len64(uint64(divisor-1))
	switch {
	case isPowerOfTwo(divisor):
		a.x.Shift(ASR, size, scratch, x, sign)
		a.x.Shifted(Add, size, scratch, x, scratch, LSR, size.Bits()-log)
		a.x.Shift(ASR, size, out, scratch, log)
		return
	case size == Word:
		a.x.Constant(Double, scratch2, 1<<(31+log)/divisor+1)
		a.x.SignExtend(Double, scratch, x, Word)
		a.x.Op(Mul, Double, scratch, scratch, scratch2)
		a.x.Shift(ASR, Double, scratch, scratch, 31+log)
	default:
		factor, _ := bits.Div64(1<<(log-1), 0, uint64(divisor))
		a.x.Constant(Double, scratch2, int64(factor+1)) // less 2⁶⁴, which the addition makes good
		a.x.Op(Smulh, Double, scratch, x, scratch2)
		a.x.Op(Add, Double, scratch, scratch, x)
		a.x.Shift(ASR, Double, scratch, scratch, log-1)
	}
	a.x.Shifted(Sub, size, out, scratch, x, ASR, sign)
}
