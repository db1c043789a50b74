package amd64

import (
	"math/bits"

	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// apply does op to a register and a value, wherever that is.
func (a *Assembly) apply(op Opcode, size Size, to Reg, v ssa.Placed) {
	if k, ok := immediate(v); ok {
		a.WithConstant(op, size, R(to), k)
	} else {
		a.Op(op, size, to, a.operand(v))
	}
}

func (a *Assembly) copyTo(to, from Reg, size Size) {
	if to != from {
		a.Op(Load, size, to, R(from))
	}
}

func (a *Assembly) integer(s *ssa.Step) {
	out, x, size := Reg(s.Reg), Reg(s.In[0].Reg), sizeOf(s.Args[0].Type)
	switch s.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.And, ssa.Or, ssa.Xor:
		a.binary(s, out, x, s.In[1], size)
	case ssa.Div, ssa.Rem:
		a.divide(s, out, x, size)
	case ssa.Shl, ssa.Shr, ssa.Ushr, ssa.Rotate:
		if count, ok := immediate(s.In[1]); ok {
			a.copyTo(out, x, size)
			a.Shift([...]Unary{Shl, Sar, Shr, Rol}[s.Op-ssa.Shl], size, out, int(count)&(8*int(size)-1))
		} else {
			a.Vex([...]Opcode{Shlx, Sarx, Shrx}[s.Op-ssa.Shl], size, out, a.inRegister(s.In[1], AX), R(x))
		}
	case ssa.Neg:
		a.copyTo(out, x, size)
		a.Do(Neg, size, R(out))
	case ssa.Min, ssa.Max:
		a.load(AX, s.In[1])
		a.Op(Cmp, size, x, R(AX))
		a.MoveIf([...]Condition{Less, Greater}[s.Op-ssa.Min], size, AX, R(x))
		a.copyTo(out, AX, size)
	case ssa.MulHigh:
		a.load(AX, s.In[1])
		a.Do(MulWide, size, R(x))
		a.copyTo(out, DX, size)
	case ssa.BitCount, ssa.LeadingZeros, ssa.TrailingZeros:
		a.Op([...]Opcode{Popcnt, Lzcnt, Tzcnt}[s.Op-ssa.BitCount], size, out, R(x))
	case ssa.ReverseBytes:
		a.copyTo(out, x, size)
		a.Bswap(size, out)
	case ssa.Convert:
		if s.Type == ssa.Long {
			a.Op(SignLong, Quad, out, R(x))
		} else {
			a.Op(Load, Long, out, R(x))
		}
	case ssa.Narrow:
		a.narrow(s.Access.Kind, out, x)
	default:
		a.apply(Cmp, size, x, s.In[1])
		a.threeWay(out, Greater, Less)
	}
}

func (a *Assembly) narrow(kind byte, out, x Reg) {
	switch kind {
	case 'Z':
		a.copyTo(out, x, Long)
		a.WithConstant(And, Long, R(out), 1)
	case 'B':
		a.Op(SignByte, Byte, out, R(x))
	default:
		a.Op(loadOpcode(kind), Long, out, R(x))
	}
}

// threeWay turns the flags into 1 on one condition, -1 on the other, and 0.
func (a *Assembly) threeWay(out Reg, greater, less Condition) {
	a.Constant(AX, 0)
	a.Constant(DX, 0)
	a.Set(greater, AX)
	a.Set(less, DX)
	a.Op(Sub, Long, AX, R(DX))
	a.copyTo(out, AX, Long)
}

func (a *Assembly) binary(s *ssa.Step, out, x Reg, y ssa.Placed, size Size) {
	op := [...]Opcode{ssa.Add: Add, ssa.Sub: Sub, ssa.Mul: Imul, ssa.And: And, ssa.Or: Or, ssa.Xor: Xor}[s.Op]
	switch k, isConstant := immediate(y); {
	case op == Imul && isConstant:
		a.multiply(size, out, x, k)
	case op == Add && isConstant && out != x:
		a.Op(Lea, size, out, At(x, int(k)))
	case op == Add && y.Reg != ssa.Home && out != x:
		a.Op(Lea, size, out, Indexed(x, Reg(y.Reg), 1, 0))
	case Reg(y.Reg) == out && out != x && op != Sub:
		a.Op(op, size, out, R(x))
	case Reg(y.Reg) == out && out != x:
		a.Do(Neg, size, R(out))
		a.Op(Add, size, out, R(x))
	default:
		a.copyTo(out, x, size)
		a.apply(op, size, out, y)
	}
}

func (a *Assembly) multiply(size Size, out, x Reg, k int64) {
	switch {
	case k == 3 || k == 5 || k == 9:
		a.Op(Lea, size, out, Indexed(x, x, int(k-1), 0))
	case k > 2 && k&(k+1) == 0: // two steps of one cycle, against three
		a.copyTo(AX, x, size)
		a.Shift(Shl, size, AX, bits.Len64(uint64(k)))
		a.Op(Sub, size, AX, R(x))
		a.copyTo(out, AX, size)
	default:
		a.MulConstant(size, out, R(x), k)
	}
}

func (a *Assembly) divide(s *ssa.Step, out, x Reg, size Size) {
	y := s.In[1]
	if y.Op == ssa.Const && y.Aux >= 2 {
		if a.quotient(x, y.Aux, size); s.Op == ssa.Rem {
			a.Constant(AX, -y.Aux)
			a.Op(Imul, size, DX, R(AX))
			a.Op(Add, size, DX, R(x))
		}
		a.copyTo(out, DX, size)
		return
	}
	// The processor refuses the one quotient that overflows, so a divisor of -1 goes its own way.
	done := a.NewLabel()
	a.Constant(DX, -1)
	a.copyTo(AX, x, size)
	a.Op(Cmp, size, DX, a.operand(y))
	a.JumpIf(Equal, a.outOfLine(func() {
		a.Do(Neg, size, R(AX))
		a.Constant(DX, 0)
		a.Jump(done)
	}))
	a.SignOfAX(size)
	a.Do(Idiv, size, a.operand(y))
	a.Bind(done)
	a.copyTo(out, [...]Reg{AX, DX}[s.Op-ssa.Div], size)
}

// quotient puts x/divisor in DX, by a multiplication as code.Translate does, or by a shift.
func (a *Assembly) quotient(x Reg, divisor int64, size Size) {
	width, log := 8*int(size), bits.Len64(uint64(divisor-1))
	if divisor&(divisor-1) == 0 {
		a.copyTo(DX, x, size)
		a.Shift(Sar, size, DX, width-1)
		a.Shift(Shr, size, DX, width-log)
		a.Op(Add, size, DX, R(x))
		a.Shift(Sar, size, DX, log)
		return
	}
	if size == Long {
		a.Op(SignLong, Quad, DX, R(x))
		a.Constant(AX, 1<<(31+log)/divisor+1)
		a.Op(Imul, Quad, DX, R(AX))
		a.Shift(Sar, Quad, DX, 31+log)
	} else {
		factor, _ := bits.Div64(1<<(log-1), 0, uint64(divisor))
		a.Constant(AX, int64(factor+1)) // less 2⁶⁴, which the addition makes good
		a.Do(MulWide, Quad, R(x))
		a.Op(Add, Quad, DX, R(x))
		a.Shift(Sar, Quad, DX, log-1)
	}
	a.copyTo(AX, x, size)
	a.Shift(Sar, size, AX, width-1)
	a.Op(Sub, size, DX, R(AX))
}

func scalar(op Opcode, t ssa.Type) Opcode {
	if t == ssa.Double {
		return op.Double()
	}
	return op
}

func (a *Assembly) compareFloating(x, y ssa.Placed) {
	op := CompareFloat
	if x.Type == ssa.Double {
		op = CompareDouble
	}
	a.Vex(op, Long, a.inRegister(x, scratch), None, a.operand(y))
}

func (a *Assembly) floating(s *ssa.Step) {
	out, x, from := Reg(s.Reg), Reg(s.In[0].Reg), s.Args[0].Type
	switch s.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div:
		a.Vex(scalar([...]Opcode{AddScalar, SubScalar, MulScalar, DivScalar}[s.Op-ssa.Add], from), Long, out, x, a.operand(s.In[1]))
	case ssa.MulAdd:
		a.load(scratch, s.In[2])
		a.Vex(MulAddScalar, sizeOf(from), scratch, x, a.operand(s.In[1]))
		a.Vex(MoveVector, Long, out, None, R(scratch))
	case ssa.Sqrt:
		a.Vex(scalar(SqrtScalar, from), Long, out, x, R(x))
	case ssa.Round:
		a.Vex(RoundDouble, Long, out, x, R(x))
		a.Immediate(Byte, s.Aux)
	case ssa.Neg:
		a.Constant(AX, 1<<(8*sizeOf(from)-1))
		a.Vex(ToVector, Quad, scratch, None, R(AX))
		a.Vex(XorVector, Long, out, x, R(scratch))
	case ssa.Reinterpret:
		a.load(out, s.In[0])
	case ssa.Compare: // NaN counts as below, so it gives -1; for the other sign, compare the other way round
		if s.Aux < 0 {
			a.compareFloating(s.In[0], s.In[1])
			a.threeWay(out, Above, Below)
		} else {
			a.compareFloating(s.In[1], s.In[0])
			a.threeWay(out, Below, Above)
		}
	default:
		a.convert(s, out, x, from)
	}
}

func (a *Assembly) convert(s *ssa.Step, out, x Reg, from ssa.Type) {
	switch size := sizeOf(s.Type); {
	case !ssa.IsFloating(from):
		a.Vex(XorVector, Long, out, out, R(out)) // or it would wait for the register's last value
		a.Vex(scalar(IntToScalar, s.Type), sizeOf(from), out, out, R(x))
	case ssa.IsFloating(s.Type):
		a.Vex(scalar(ScalarToOther, from), Long, out, x, R(x))
	default:
		// The processor gives the least integer for NaN and for overflow either way.
		done := a.NewLabel()
		a.Vex(scalar(ScalarToInt, from), size, out, None, R(x))
		a.WithConstant(Cmp, size, R(out), 1)
		a.JumpIf(Overflow, a.outOfLine(func() {
			a.Vex(XorVector, Long, scratch, scratch, R(scratch))
			a.Op(Lea, size, DX, At(out, -1))
			a.Constant(AX, 0)
			a.compareFloating(s.In[0], ssa.Placed{Reg: ssa.Reg(scratch)})
			a.MoveIf(Above, size, out, R(DX))
			a.MoveIf(Parity, size, out, R(AX))
			a.Jump(done)
		}))
		a.Bind(done)
	}
}
