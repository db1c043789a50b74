package arm64

import (
	"slices"

	. "govm/runtime/jit/a64" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/masm"
	"govm/runtime/jit/ssa"
)

// conditions has the code for each condition after a comparison.
var conditions = [...]Condition{
	ssa.Eq: Equal, ssa.Ne: NotEqual,
	ssa.Lt: Less, ssa.Ge: GreaterOrEqual,
	ssa.Le: LessOrEqual, ssa.Gt: Greater,
	ssa.Below: Lower, ssa.NotBelow: HigherOrSame,
	ssa.BelowEq: LowerOrSame, ssa.Above: Higher,
	ssa.FloatLt: Minus, ssa.NotFloatLt: Plus,
	ssa.FloatLe: LowerOrSame, ssa.NotFloatLe: Higher,
	ssa.FloatEq: Equal, ssa.NotFloatEq: NotEqual,
}

// test sets the flags for a test, and returns the code with which it holds.
func (a *assembler) test(t masm.Test) Condition {
	switch size := Size(t.Size); {
	case t.Kind == masm.Outcome: // CompareAndSwap or ReturnOutcome has set them
	case t.Cond.Kind() == ssa.Floating:
		a.x.FloatCompare(size, a.inRegister(size, t.X, floatScratch), a.inRegister(size, t.Y, floatScratch2))
	case t.Kind == masm.Bits:
		a.testIntegers(Ands, t)
	default:
		a.testIntegers(Subs, t)
	}
	return conditions[t.Cond]
}

func (a *assembler) testIntegers(op Opcode, t masm.Test) {
	size, y := Size(t.Size), t.Y
	x := a.widened(t, t.X, scratch)
	switch {
	case size >= Word:
	case y.Kind != masm.Constant:
		y = masm.R(named(a.widened(t, y, scratch2)))
	case t.Cond.Kind() == ssa.Signed:
		y.Value = signExtend(size, y.Value)
	default:
		y.Value = zeroExtend(size, y.Value)
	}
	a.apply(op, max(size, Word), ZR, x, y)
}

// widened returns a register with an operand of a test that is no constant. It has at least the size Word.
func (a *assembler) widened(t masm.Test, o masm.Operand, spare Reg) Reg {
	size := Size(t.Size)
	r := a.inRegister(size, o, spare)
	switch {
	case size >= Word:
		return r
	case t.Cond.Kind() == ssa.Signed:
		a.x.SignExtend(Word, spare, r, size)
	case o.Kind == masm.Register:
		a.x.ZeroExtend(spare, r, size)
	}
	return spare
}

func (a *assembler) JumpIf(t masm.Test, to masm.Label) {
	if t.Kind == masm.Comparison && t.Cond.Kind() == ssa.Equality && t.Y == masm.Const(0) {
		a.x.JumpIfZero(conditions[t.Cond], Size(t.Size), a.widened(t, t.X, scratch), a.jumpTarget(to))
	} else {
		a.x.JumpIf(a.test(t), a.jumpTarget(to))
	}
}

func (a *assembler) Entry()             { a.push(LR) }
func (a *assembler) Jump(to masm.Label) { a.x.Jump(a.jumpTarget(to)) }
func (a *assembler) Call(to masm.Label) { a.x.Call(a.callTarget(to)) }
func (a *assembler) ReservePatch()      { a.x.Emit(Nop) }

func (a *assembler) CallIndirect(address masm.Operand) {
	a.x.CallTo(a.inRegister(Double, address, scratch))
}

func (a *assembler) Return() {
	a.pop(LR)
	a.x.Emit(Ret)
}

// ReturnUnpaired jumps, since the processor would mispredict a ret.
func (a *assembler) ReturnUnpaired() {
	a.pop(LR)
	a.x.JumpTo(LR)
}

// ReturnOutcome sets the zero flag for success.
func (a *assembler) ReturnOutcome(success bool) {
	compared := stackReg // which is never zero
	if success {
		compared = ZR
	}
	a.x.Op(Subs, Double, ZR, compared, ZR)
	a.Return()
}

// JumpTable reads the target's distance from a table after the body.
func (a *assembler) JumpTable(targets []masm.Label) {
	if !slices.Equal(targets, a.lastTargets) {
		var table Label
		table = a.outOfLine(func() {
			for _, target := range targets {
				a.x.Distance(table, Label(target))
			}
		})
		a.lastTable, a.lastTargets = table, targets
	}
	a.x.AddressOf(scratch, a.lastTable)
	a.x.Load(Word, scratch2, Indexed(scratch, tempReg, Word.Log2()))
	a.x.SignExtend(Double, scratch2, scratch2, Word)
	a.x.Op(Add, Double, scratch, scratch, scratch2)
	a.x.JumpTo(scratch)
}
