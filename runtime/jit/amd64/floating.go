package amd64

import (
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// scalar returns the opcode for floats, or its twin for doubles.
func scalar(op Opcode, size Size) Opcode {
	if size == Quad {
		return op.Double()
	}
	return op
}

var scalarOpcodes = [...]Opcode{ssa.Add: AddScalar, ssa.Sub: SubScalar, ssa.Mul: MulScalar, ssa.Div: DivScalar}

// roundingModes are the immediates of RoundDouble. Their bit 3 suppresses the exception for an inexact result.
var roundingModes = [...]int64{ssa.ToNearest: 8, ssa.Down: 9, ssa.Up: 10}

// floating is Compute for a value whose result or argument is a float or a double.
func (a *assembler) floating(v *ssa.Value, out Reg, args []masm.Operand) {
	size, x := sizeOf(v.Args[0].Type), Reg(args[0].Reg)
	switch v.Op {
	case ssa.Add, ssa.Sub, ssa.Mul, ssa.Div:
		a.x.Vex(scalar(scalarOpcodes[v.Op], size), Long, out, x, a.operand(size, args[1]))
	case ssa.Min:
		a.floatingExtreme(MinScalar, OrVector, size, out, args)
	case ssa.Max:
		a.floatingExtreme(MaxScalar, AndVector, size, out, args)
	case ssa.MulAdd:
		a.loadFloating(size, floatTemp, args[2])
		a.x.Vex(MulAddScalar, size, floatTemp, x, a.operand(size, args[1]))
		a.x.Vex(MoveVector, Long, out, None, R(floatTemp))
	case ssa.Sqrt:
		a.x.Vex(scalar(SqrtScalar, size), Long, out, x, R(x))
	case ssa.Round:
		a.x.Vex(RoundDouble, Long, out, x, R(x))
		a.x.Immediate(Byte, roundingModes[v.Aux])
	case ssa.Neg:
		a.x.Constant(AX, 1<<(8*size-1))
		a.x.Vex(ToVector, Quad, floatTemp, None, R(AX))
		a.x.Vex(XorVector, Long, out, x, R(floatTemp))
	case ssa.Reinterpret:
		a.Move(masm.Size(size), masm.R(masm.Reg(out)), args[0])
	case ssa.Compare: // NaN counts as below, so it gives -1; for the other sign, compare the other way round
		if v.Aux < 0 {
			a.compareFloating(size, args[0], args[1])
			a.threeWay(out, Above, Below)
		} else {
			a.compareFloating(size, args[1], args[0])
			a.threeWay(out, Below, Above)
		}
	case ssa.Convert:
		a.convert(v.Type, out, v.Args[0].Type, x)
	default:
		panic("no instruction for the floating " + v.Op.String())
	}
}

// floatingExtreme writes a Min or a Max. Of two zeroes, or with NaN, the processor would give the second operand. So
// equal operands have their bits combined, and a sum passes NaN on.
func (a *assembler) floatingExtreme(ordinary, ifEqual Opcode, size Size, out Reg, args []masm.Operand) {
	x, y := Reg(args[0].Reg), args[1]
	done := a.x.NewLabel()
	a.compareFloating(size, args[0], y)
	a.x.JumpIf(Equal, a.outOfLine(func() {
		isNaN := a.x.NewLabel()
		a.loadFloating(size, floatTemp, y)
		a.x.JumpIf(Parity, isNaN)
		a.x.Vex(ifEqual, Long, out, x, R(floatTemp))
		a.x.Jump(done)
		a.x.Bind(isNaN)
		a.x.Vex(scalar(AddScalar, size), Long, out, x, R(floatTemp))
		a.x.Jump(done)
	}))
	a.x.Vex(scalar(ordinary, size), Long, out, x, a.operand(size, y))
	a.x.Bind(done)
}

func (a *assembler) compareFloating(size Size, x, y masm.Operand) {
	first := registerOf(x)
	if first == None {
		first = floatTemp
		a.loadFloating(size, first, x)
	}
	a.x.Vex(compareOpcode(size), Long, first, None, a.operand(size, y))
}

func compareOpcode(size Size) Opcode {
	if size == Quad {
		return CompareDouble
	}
	return CompareFloat
}

func (a *assembler) convert(to ssa.Type, out Reg, from ssa.Type, x Reg) {
	toSize, fromSize := sizeOf(to), sizeOf(from)
	switch {
	case !ssa.IsFloating(from):
		a.x.Vex(XorVector, Long, out, out, R(out)) // or it would wait for the register's last value
		a.x.Vex(scalar(IntToScalar, toSize), fromSize, out, out, R(x))
	case ssa.IsFloating(to):
		a.x.Vex(scalar(ScalarToOther, fromSize), Long, out, x, R(x))
	default:
		// The processor gives the least integer for NaN and for overflow either way.
		done := a.x.NewLabel()
		a.x.Vex(scalar(ScalarToInt, fromSize), toSize, out, None, R(x))
		a.x.WithConstant(Cmp, toSize, R(out), 1)
		a.x.JumpIf(Overflow, a.outOfLine(func() {
			a.x.Vex(XorVector, Long, floatTemp, floatTemp, R(floatTemp))
			a.x.Op(Lea, toSize, DX, At(out, -1))
			a.x.Constant(AX, 0)
			a.x.Vex(compareOpcode(fromSize), Long, x, None, R(floatTemp))
			a.x.MoveIf(Above, toSize, out, R(DX))
			a.x.MoveIf(Parity, toSize, out, R(AX))
			a.x.Jump(done)
		}))
		a.x.Bind(done)
	}
}
