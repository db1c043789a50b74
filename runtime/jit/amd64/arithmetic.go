package amd64

import (
	"math/bits"

	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

func sizeOf(t ssa.Type) Size { return Size(ssa.SizeOf(t)) }

func (a *assembler) Compute(v *ssa.Value, out masm.Reg, args []masm.Operand) {
	if ssa.IsFloating(v.Type) || ssa.IsFloating(v.Args[0].Type) {
		a.floating(v, Reg(out), args)
	} else {
		a.integer(v, Reg(out), args)
	}
}

func (a *assembler) integer(v *ssa.Value, out Reg, args []masm.Operand) {
	size := sizeOf(v.Args[0].Type)
	x, y := Reg(args[0].Reg), args[len(args)-1]
	// A constant makes for better instructions, even while a register has it.
	best := y
	if last := v.Args[len(args)-1]; last.Op == ssa.Const && (FitsLong(last.Aux) || v.Op == ssa.Div || v.Op == ssa.Rem) {
		best = masm.Const(last.Aux)
	}
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor:
		a.binary(v.Op, size, out, x, best)
	case ssa.Shl, ssa.Shr, ssa.Ushr, ssa.Rotate:
		a.shift(v.Op, size, out, x, best)
	case ssa.Div, ssa.Rem:
		if best.Kind == masm.Constant && best.Value >= 2 {
			a.divideByConstant(v.Op, size, out, x, best.Value)
		} else {
			a.divide(v.Op, size, out, x, a.operand(size, y))
		}
	case ssa.Neg:
		a.copyTo(size, out, x)
		a.x.Do(Neg, size, R(out))
	case ssa.Min:
		a.extreme(Less, size, out, x, y)
	case ssa.Max:
		a.extreme(Greater, size, out, x, y)
	case ssa.MulHigh:
		a.load(size, AX, y)
		a.x.Do(MulWide, size, R(x))
		a.copyTo(size, out, DX)
	case ssa.BitCount:
		a.x.Op(Popcnt, size, out, R(x))
	case ssa.LeadingZeros, ssa.TrailingZeros:
		a.countZeros(v.Op, size, out, x)
	case ssa.ReverseBytes:
		a.copyTo(size, out, x)
		a.x.Bswap(size, out)
	case ssa.Convert:
		if v.Type == ssa.Long {
			a.x.Op(SignLong, Quad, out, R(x))
		} else {
			a.x.Op(Load, Long, out, R(x))
		}
	case ssa.Narrow:
		a.narrow(v.Access.Kind, out, x)
	case ssa.Compare:
		a.apply(Cmp, size, x, best)
		a.threeWay(out, Greater, Less)
	default:
		panic("no instruction for the integer " + v.Op.String())
	}
}

// apply does op to a register and an operand of any kind.
func (a *assembler) apply(op Opcode, size Size, to Reg, y masm.Operand) {
	if k, ok := immediate(size, y); ok {
		a.x.WithConstant(op, size, R(to), k)
	} else {
		a.x.Op(op, size, to, a.operand(size, y))
	}
}

var binaryOpcodes = [...]Opcode{ssa.Add: Add, ssa.Sub: Sub, ssa.Mul: Imul, ssa.And: And, ssa.Or: Or, ssa.Xor: Xor}

// binary computes x op y into out, which may be either of them but is in no address of y.
func (a *assembler) binary(op ssa.Op, size Size, out, x Reg, y masm.Operand) {
	k, isImmediate := immediate(size, y)
	switch other := registerOf(y); {
	case op == ssa.Mul && isImmediate:
		a.multiply(size, out, x, k)
	case out == x:
		a.apply(binaryOpcodes[op], size, out, y)
	case op == ssa.Add && isImmediate:
		a.x.Op(Lea, size, out, At(x, int(k)))
	case op == ssa.Add && other != None:
		a.x.Op(Lea, size, out, Indexed(x, other, 1, 0))
	case other == out && op == ssa.Sub:
		a.x.Do(Neg, size, R(out))
		a.x.Op(Add, size, out, R(x))
	case other == out:
		a.x.Op(binaryOpcodes[op], size, out, R(x))
	default:
		a.copyTo(size, out, x)
		a.apply(binaryOpcodes[op], size, out, y)
	}
}

var shifts = [...]struct {
	byConstant Unary
	byRegister Opcode
}{ssa.Shl: {Shl, Shlx}, ssa.Shr: {Sar, Sarx}, ssa.Ushr: {Shr, Shrx}, ssa.Rotate: {byConstant: Rol}}

func (a *assembler) shift(op ssa.Op, size Size, out, x Reg, count masm.Operand) {
	if count.Kind == masm.Constant {
		a.copyTo(size, out, x)
		a.x.Shift(shifts[op].byConstant, size, out, int(count.Value)&(8*int(size)-1))
		return
	}
	r := registerOf(count)
	if r == None {
		r = AX
		a.load(Long, r, count)
	}
	if a.has(avx2) {
		a.x.Vex(shifts[op].byRegister, size, out, r, R(x))
	} else {
		a.shiftByCX(shifts[op].byConstant, size, out, x, r)
	}
}

// shiftByCX is for a processor that takes a count only there. It changes no register but out and floatTemp.
func (a *assembler) shiftByCX(op Unary, size Size, out, x, r Reg) {
	if out == r && x != r { // shift x where it is, and then put it back
		a.x.Vex(ToVector, Quad, floatTemp, None, R(x))
		a.shiftByCX(op, size, x, x, r)
		a.copyTo(size, out, x)
		a.x.Vex(FromVector, Quad, floatTemp, None, R(x))
		return
	}
	a.copyTo(size, out, x)
	shifted := out
	switch out { // where it is after the exchange
	case CX:
		shifted = r
	case r:
		shifted = CX
	}
	a.x.Op(Xchg, Quad, CX, R(r))
	a.x.ShiftByCX(op, size, shifted)
	a.x.Op(Xchg, Quad, CX, R(r))
}

func (a *assembler) countZeros(op ssa.Op, size Size, out, x Reg) {
	switch width := 8 * int64(size); {
	case a.has(avx2) && op == ssa.LeadingZeros:
		a.x.Op(Lzcnt, size, out, R(x))
	case a.has(avx2):
		a.x.Op(Tzcnt, size, out, R(x))
	case op == ssa.LeadingZeros:
		a.scanBits(ScanBackward, size, out, x, 2*width-1)
		a.x.WithConstant(Xor, Long, R(out), width-1)
	default:
		a.scanBits(ScanForward, size, out, x, width)
	}
}

// scanBits gives the index of a bit that is set, or ifNone.
func (a *assembler) scanBits(op Opcode, size Size, out, x Reg, ifNone int64) {
	a.x.Constant(AX, ifNone)
	a.x.Op(op, size, out, R(x))
	a.x.MoveIf(Equal, Long, out, R(AX))
}

// extreme gives x if it stands to y as the condition says, and else y.
func (a *assembler) extreme(c Condition, size Size, out, x Reg, y masm.Operand) {
	a.load(size, AX, y)
	a.x.Op(Cmp, size, x, R(AX))
	a.x.MoveIf(c, size, AX, R(x))
	a.copyTo(size, out, AX)
}

func (a *assembler) narrow(kind byte, out, x Reg) {
	switch kind {
	case 'Z':
		a.copyTo(Long, out, x)
		a.x.WithConstant(And, Long, R(out), 1)
	case 'B':
		a.x.Op(SignByte, Byte, out, R(x))
	case 'C':
		a.x.Op(ZeroWord, Long, out, R(x))
	default:
		a.x.Op(SignWord, Long, out, R(x))
	}
}

// threeWay turns the flags into 1 on one condition, -1 on the other, and 0.
func (a *assembler) threeWay(out Reg, greater, less Condition) {
	a.x.Constant(AX, 0)
	a.x.Constant(DX, 0)
	a.x.Set(greater, AX)
	a.x.Set(less, DX)
	a.x.Op(Sub, Long, AX, R(DX))
	a.copyTo(Long, out, AX)
}

func (a *assembler) multiply(size Size, out, x Reg, k int64) {
	switch {
	case k == 3 || k == 5 || k == 9:
		a.x.Op(Lea, size, out, Indexed(x, x, int(k-1), 0))
	case k > 2 && k&(k+1) == 0: // two steps of one cycle, against three
		a.copyTo(size, AX, x)
		a.x.Shift(Shl, size, AX, bits.Len64(uint64(k)))
		a.x.Op(Sub, size, AX, R(x))
		a.copyTo(size, out, AX)
	default:
		a.x.MulConstant(size, out, R(x), k)
	}
}

// divide writes a Div or a Rem. The processor refuses the one quotient that overflows, so a divisor of -1 goes its own
// way.
func (a *assembler) divide(op ssa.Op, size Size, out, x Reg, divisor Operand) {
	done := a.x.NewLabel()
	a.x.Constant(DX, -1)
	a.copyTo(size, AX, x)
	a.x.Op(Cmp, size, DX, divisor)
	a.x.JumpIf(Equal, a.outOfLine(func() {
		a.x.Do(Neg, size, R(AX))
		a.x.Constant(DX, 0)
		a.x.Jump(done)
	}))
	a.x.SignOfAX(size)
	a.x.Do(Idiv, size, divisor)
	a.x.Bind(done)
	if op == ssa.Div {
		a.copyTo(size, out, AX)
	} else {
		a.copyTo(size, out, DX)
	}
}

func (a *assembler) divideByConstant(op ssa.Op, size Size, out, x Reg, divisor int64) {
	a.quotient(size, x, divisor)
	if op == ssa.Rem {
		a.x.Constant(AX, -divisor)
		a.x.Op(Imul, size, DX, R(AX))
		a.x.Op(Add, size, DX, R(x))
	}
	a.copyTo(size, out, DX)
}

// quotient puts x/divisor in DX, by a multiplication as code.Translate does, or by a shift.
func (a *assembler) quotient(size Size, x Reg, divisor int64) {
	width, log := 8*int(size), bits.Len64(uint64(divisor-1))
	if divisor&(divisor-1) == 0 {
		a.copyTo(size, DX, x)
		a.x.Shift(Sar, size, DX, width-1)
		a.x.Shift(Shr, size, DX, width-log)
		a.x.Op(Add, size, DX, R(x))
		a.x.Shift(Sar, size, DX, log)
		return
	}
	if size == Long {
		a.x.Op(SignLong, Quad, DX, R(x))
		a.x.Constant(AX, 1<<(31+log)/divisor+1)
		a.x.Op(Imul, Quad, DX, R(AX))
		a.x.Shift(Sar, Quad, DX, 31+log)
	} else {
		factor, _ := bits.Div64(1<<(log-1), 0, uint64(divisor))
		a.x.Constant(AX, int64(factor+1)) // less 2⁶⁴, which the addition makes good
		a.x.Do(MulWide, Quad, R(x))
		a.x.Op(Add, Quad, DX, R(x))
		a.x.Shift(Sar, Quad, DX, log-1)
	}
	a.copyTo(size, AX, x)
	a.x.Shift(Sar, size, AX, width-1)
	a.x.Op(Sub, size, DX, R(AX))
}
