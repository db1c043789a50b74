package amd64

import (
	"govm/gc/heap"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/meta"
)

// compare sets the flags for a step's comparison, and returns the code for c.
func (a *Assembly) compare(s *ssa.Step, c ssa.Cond) Condition {
	x, y, size := s.In[0], s.In[1], sizeOf(s.Args[0].Type)
	switch {
	case c >= ssa.FloatLt:
		a.compareFloating(y, x)
	case y.IsConst(0) && c < ssa.Below:
		a.Op(Test, size, Reg(x.Reg), R(Reg(x.Reg)))
	default:
		a.apply(Cmp, size, Reg(x.Reg), y)
	}
	return [...]Condition{Equal, Less, LessOrEqual, Below, BelowOrEqual, Above, AboveOrEqual}[c/2] ^ Condition(c&1)
}

// branch jumps to target if c holds of the step's operands.
func (a *Assembly) branch(s *ssa.Step, c ssa.Cond, target Label) {
	if c < ssa.Instance {
		a.JumpIf(a.compare(s, c), target)
		return
	}
	after := a.NewLabel()
	yes, no := target, after
	if c&1 != 0 {
		yes, no = no, yes
	}
	object := Reg(s.In[0].Reg)
	if c >= ssa.Storable {
		object = Reg(s.In[1].Reg)
	}
	if ifNull := yes; !s.NonNull {
		if c&^1 == ssa.Instance {
			ifNull = no
		}
		a.Op(Test, Long, object, R(object))
		a.JumpIf(Equal, ifNull)
	}
	if c >= ssa.Storable {
		a.testElement(Reg(s.In[0].Reg), object, yes, no)
	} else {
		a.testClass(object, s, no)
	}
	a.JumpIf(Equal^Condition(c&1), target)
	a.Bind(after)
}

// testClass sets the zero flag if the object is an instance of the step's subject, and otherwise clears it or
// jumps to no.
func (a *Assembly) testClass(object Reg, s *ssa.Step, no Label) {
	subject := s.Subject.Record
	if ssa.IsLeaf(s.Subject) {
		a.WithConstant(Cmp, Long, field(object, heap.ClassOffset), int64(s.Subject.Meta))
		return
	}
	a.Op(Load, Long, DX, field(object, heap.ClassOffset))
	if subject.Depth < meta.DisplaySize {
		a.WithConstant(Cmp, Long, record(DX, classDisplay+4*int(subject.Depth)), int64(int32(subject.Key)))
		return
	}
	a.Constant(AX, int64(subject.Key))
	searchSupertypes(&a.Assembler, AX, no)
}

// searchSupertypes looks for a key before the class record in DX.
func searchSupertypes(a *Assembler, key Reg, no Label) {
	next := a.Here()
	a.WithConstant(Sub, Long, R(DX), 4)
	a.WithConstant(Cmp, Long, record(DX, 0), 0)
	a.JumpIf(Equal, no)
	a.Op(Cmp, Long, key, record(DX, 0))
	a.JumpIf(NotEqual, next)
}

// testElement is testClass for the element class of an array.
func (a *Assembly) testElement(array, object Reg, yes, no Label) {
	a.Op(Load, Long, AX, field(array, heap.ClassOffset))
	a.Op(Load, Long, AX, record(AX, classElement))
	a.Op(Load, Long, DX, record(AX, classDepth))
	a.Op(Load, Long, AX, record(AX, classKey))
	a.WithConstant(Cmp, Long, R(DX), meta.DisplaySize)
	a.JumpIf(AboveOrEqual, a.outOfLine(func() {
		a.Op(Load, Long, DX, field(object, heap.ClassOffset))
		searchSupertypes(&a.Assembler, AX, no)
		a.Jump(yes)
	}))
	a.Shift(Shl, Long, DX, 2)
	a.Op(Add, Long, DX, field(object, heap.ClassOffset))
	a.Op(Cmp, Long, AX, record(DX, classDisplay))
}

// choose writes a SetIf or a Select.
func (a *Assembly) choose(s *ssa.Step) {
	switch out := Reg(s.Reg); {
	case s.Op == ssa.Select:
		a.load(AX, s.In[3])
		a.MoveIf(a.compare(s, s.Cond), sizeOf(s.Type), AX, a.operand(s.In[2]))
		a.copyTo(out, AX, sizeOf(s.Type))
	case s.Cond < ssa.Instance:
		a.Set(a.compare(s, s.Cond), AX)
		a.Op(ZeroByte, Long, out, R(AX))
	default:
		no, done := a.NewLabel(), a.NewLabel()
		a.branch(s, s.Cond.Not(), no)
		a.Constant(out, 1)
		a.Jump(done)
		a.Bind(no)
		a.Constant(out, 0)
		a.Bind(done)
	}
}
