package amd64

import (
	"slices"

	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// conditions has the code for each condition after a comparison. Floating operands are compared the other way round,
// since NaN counts as below.
var conditions = [...]Condition{
	ssa.Eq: Equal, ssa.Ne: NotEqual,
	ssa.Lt: Less, ssa.Ge: GreaterOrEqual,
	ssa.Le: LessOrEqual, ssa.Gt: Greater,
	ssa.Below: Below, ssa.NotBelow: AboveOrEqual,
	ssa.BelowEq: BelowOrEqual, ssa.Above: Above,
	ssa.FloatLt: Above, ssa.NotFloatLt: BelowOrEqual,
	ssa.FloatLe: AboveOrEqual, ssa.NotFloatLe: Below,
	ssa.FloatEq: Equal, ssa.NotFloatEq: NotEqual,
}

// test sets the flags for a test, and returns the code with which it holds.
func (a *assembler) test(t masm.Test) Condition {
	size, x := Size(t.Size), registerOf(t.X)
	k, isImmediate := immediate(size, t.Y)
	a.lastAccess = a.Size()
	opcode := Cmp
	if t.Kind == masm.Bits {
		opcode = Test
	}
	switch {
	case t.Kind == masm.Outcome: // cmpxchg or ReturnOutcome has set them
	case t.Cond.Kind() == ssa.Floating:
		a.compareFloating(size, t.Y, t.X)
	case opcode == Cmp && x != None && isImmediate && k == 0 && t.Cond.Kind() != ssa.Unsigned:
		a.x.Op(Test, size, x, R(x))
	case isImmediate:
		a.x.WithConstant(opcode, size, a.operand(size, t.X), k)
	default:
		a.x.Op(opcode, size, x, a.operand(size, t.Y))
	}
	return conditions[t.Cond]
}

// JumpIf needs a second jump for the equality of floating operands, since NaN counts as equal too.
func (a *assembler) JumpIf(t masm.Test, to masm.Label) {
	condition := a.test(t)
	switch t.Cond {
	case ssa.FloatEq:
		unequal := a.x.NewLabel()
		a.x.JumpIf(NotEqual, unequal)
		a.x.JumpIf(NoParity, Label(to))
		a.x.Bind(unequal)
	case ssa.NotFloatEq:
		a.x.JumpIf(NotEqual, Label(to))
		a.x.JumpIf(Parity, Label(to))
	default:
		a.x.JumpIf(condition, Label(to))
	}
}

// Entry has nothing to do, since a call pushes its return address.
func (a *assembler) Entry() {}

func (a *assembler) Jump(to masm.Label) { a.x.Jump(Label(to)) }
func (a *assembler) Call(to masm.Label) { a.x.Call(Label(to)) }
func (a *assembler) CallIndirect(address masm.Operand) {
	a.x.Do(CallTo, Long, a.operand(Quad, address))
}
func (a *assembler) ReservePatch() { a.x.Nop(CallSize) }
func (a *assembler) Return()       { a.x.Ret() }

// ReturnUnpaired jumps, since the processor would mispredict a ret.
func (a *assembler) ReturnUnpaired() {
	a.x.Pop(DX)
	a.x.Do(JumpTo, Long, R(DX))
}

// ReturnOutcome sets the zero flag for success.
func (a *assembler) ReturnOutcome(success bool) {
	if success {
		a.x.Op(Xor, Long, AX, R(AX))
	} else {
		a.x.WithConstant(Or, Long, R(AX), 1)
	}
	a.x.Ret()
}

// JumpTable reads the target's distance from a table after the body.
func (a *assembler) JumpTable(targets []masm.Label) {
	if !slices.Equal(targets, a.lastTargets) {
		table := a.x.NewLabel()
		a.outOfLine(func() {
			a.x.Align(4)
			a.x.Bind(table)
			for _, target := range targets {
				a.x.Distance(table, Label(target))
			}
		})
		a.lastTable, a.lastTargets = table, targets
	}
	a.x.Op(Lea, Quad, AX, AtLabel(a.lastTable))
	a.x.Op(SignLong, Quad, DX, Indexed(AX, DX, 4, 0))
	a.x.Op(Add, Quad, AX, R(DX))
	a.x.Do(JumpTo, Long, R(AX))
}
