package amd64

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// address returns the place of an access. It may use DX.
func (a *Assembly) address(s *ssa.Step) Operand {
	object, index, offset := Reg(s.In[0].Reg), Reg(s.In[1].Reg), int(s.Aux)
	if index == None {
		offset += int(s.In[1].Aux) * int(s.Access.Scale)
	}
	if index == None && s.State == nil {
		return field(object, offset)
	}
	if a.Op(Lea, Quad, DX, field(object, 0)); s.State != nil { // with a null base, the index is a machine address
		a.Op(Test, Long, object, R(object))
		a.MoveIf(Equal, Quad, DX, R(object))
	}
	return Indexed(DX, index, int(s.Access.Scale), offset)
}

func loadOpcode(kind byte) Opcode {
	switch kind {
	case 'B':
		return SignByte
	case 'C':
		return ZeroWord
	case 'S':
		return SignWord
	}
	return Load
}

func (a *Assembly) access(s *ssa.Step) {
	switch {
	case s.Op == ssa.Fence:
		if s.Aux != ssa.CompilerFence {
			a.Fence()
		}
	case s.Access.Kind == 'L':
		a.accessReference(s)
	default:
		a.plainAccess(s, a.address(s))
	}
}

func (a *Assembly) plainAccess(s *ssa.Step, place Operand) {
	out, size := Reg(s.Reg), Size(class.SizeOf(string(s.Access.Kind)))
	if s.Op == ssa.Swap || s.Op == ssa.FetchAdd {
		a.load(AX, s.In[2])
	}
	if s.State != nil { // the next instruction may fault
		a.addSite(s)
	}
	switch s.Op {
	case ssa.Load:
		if out >= X0 {
			a.Vex(scalar(LoadScalar, s.Type), Long, out, None, place)
		} else {
			a.Op(loadOpcode(s.Access.Kind), max(size, Long), out, place)
		}
	case ssa.Store:
		switch value := Reg(s.In[2].Reg); {
		case value == None:
			a.WithConstant(Store, size, place, s.In[2].Aux<<(64-8*size)>>(64-8*size))
		case value >= X0:
			a.Vex(scalar(StoreScalar, s.Args[2].Type), Long, value, None, place)
		case size == Byte:
			a.Op(StoreByte, size, value, place)
		default:
			a.Op(Store, size, value, place)
		}
	case ssa.FetchAdd:
		a.Op(LockedXadd, size, AX, place)
		a.copyTo(out, AX, size)
	default:
		a.Op(LockedCmpxchg, size, Reg(s.In[3].Reg), place)
		if a.Set(Equal, AX); s.Access.Kind != 'L' {
			a.Op(ZeroByte, Long, out, R(AX))
		}
	}
}

// phase returns a field of the collector's barrier state, through the given register.
func phase(a *Assembler, through Reg, offset uintptr) Operand {
	a.Constant(through, int64(uintptr(unsafe.Pointer(&heap.Phase))))
	return At(through, int(offset))
}

// accessReference applies the collector's barriers, and leaves to the runtime the accesses that they stop.
func (a *Assembly) accessReference(s *ssa.Step) {
	barriers, isLoad := &heap.Phase, s.Op == ssa.Load
	if barriers.Slow == nil || isLoad && !barriers.Load && !s.Access.Referent {
		a.plainReference(s)
		a.takeOutcome(s)
		return
	}
	slow, done := a.slowPath(s)
	if barriers.Snapshot && (s.Access.Referent || !isLoad) {
		a.WithConstant(Cmp, Byte, phase(&a.Assembler, AX, unsafe.Offsetof(barriers.Marking)), 0)
		a.JumpIf(NotEqual, slow)
	}
	switch {
	case !barriers.Load && isLoad:
		a.Op(Load, Long, AX, a.address(s))
	case !barriers.Load:
		a.plainReference(s)
	case isLoad:
		a.loadColoured(s, slow)
	case s.Op == ssa.Store:
		a.storeColoured(s)
	default:
		a.Jump(slow)
	}
	if a.Bind(done); isLoad {
		a.copyTo(Reg(s.Reg), AX, Long)
	}
	a.takeOutcome(s)
}

// takeOutcome moves a Swap's outcome from the low byte of AX.
func (a *Assembly) takeOutcome(s *ssa.Step) {
	if s.Op == ssa.Swap {
		a.Op(ZeroByte, Long, Reg(s.Reg), R(AX))
	}
}

func (a *Assembly) plainReference(s *ssa.Step) {
	place := a.address(s)
	a.plainAccess(s, place)
	a.afterAccess(s, place)
}

// afterAccess applies the card barrier, if the access needs it.
func (a *Assembly) afterAccess(s *ssa.Step, place Operand) {
	if s.Op == ssa.Load || !heap.Phase.Cards || s.Op == ssa.Store && s.Args[2].IsConst(0) {
		return
	}
	a.Op(Lea, Quad, DX, place)
	a.Op(Sub, Quad, DX, R(base))
	markCard(&a.Assembler, DX)
}

// markCard dirties the card of the heap address in a register, which it overwrites.
func markCard(a *Assembler, address Reg) {
	a.Shift(Shr, Quad, address, heap.CardShift)
	a.WithConstant(Store, Byte, Indexed(base, address, 1, -heap.CardsBelow), heap.CardDirty)
}

func (a *Assembly) loadColoured(s *ssa.Step, slow Label) {
	a.Op(Load, Long, AX, a.address(s))
	bias := phase(&a.Assembler, DX, unsafe.Offsetof(heap.Phase.ColourBias))
	a.Op(Add, Long, AX, bias)
	a.Op(Test, Long, AX, At(DX, int(unsafe.Offsetof(heap.Phase.BadColours))))
	a.JumpIf(NotEqual, slow)
	a.WithConstant(And, Long, R(AX), ^heap.ColourMask&0x7FFF_FFFF)
}

func (a *Assembly) storeColoured(s *ssa.Step) {
	a.load(AX, s.In[2])
	a.Op(Load, Long, DX, phase(&a.Assembler, DX, unsafe.Offsetof(heap.Phase.GoodColour)))
	a.Op(Or, Long, DX, R(AX))
	a.Op(Test, Long, AX, R(AX))
	a.MoveIf(NotEqual, Long, AX, R(DX))
	place := a.address(s)
	a.Op(Store, Long, AX, place)
	a.afterAccess(s, place)
}

func (a *Assembly) object(s *ssa.Step) {
	out, x := Reg(s.Reg), None
	if len(s.In) > 0 {
		x = Reg(s.In[0].Reg)
	}
	switch s.Op {
	case ssa.Length:
		a.Op(Load, Long, out, field(x, heap.LengthOffset))
	case ssa.ClassOf:
		a.Op(Load, Long, out, field(x, heap.ClassOffset))
	case ssa.LoadMeta, ssa.LoadVirtual:
		a.Op(Load, Long, out, record(x, int(s.Aux)))
	case ssa.CurrentThread:
		a.Op(Load, Long, out, At(self, threadObject))
	case ssa.FindInterface:
		a.findInterface(x, s.Aux)
		a.copyTo(out, AX, Long)
	default:
		a.allocate(s, x)
		a.copyTo(out, AX, Long)
	}
}

// findInterface probes as meta.Class.Interface does, and leaves the method in AX.
func (a *Assembly) findInterface(class Reg, selector int64) {
	found := a.NewLabel()
	a.Constant(DX, selector>>1)
	// The mask is read before the table, which only grows.
	probe := a.Here()
	a.Op(Load, Long, AX, R(DX))
	a.Op(And, Long, AX, record(class, classInterface+4))
	a.Op(Add, Long, AX, record(class, classInterface))
	a.Op(Load, Quad, AX, record(AX, 0))
	a.WithConstant(Cmp, Long, R(AX), selector)
	a.JumpIf(NotEqual, a.outOfLine(func() {
		a.Op(Test, Quad, AX, R(AX))
		a.JumpIf(Equal, found)
		a.WithConstant(Add, Long, R(DX), 8)
		a.Jump(probe)
	}))
	a.Bind(found)
	a.Shift(Shr, Quad, AX, 32)
}

// allocate leaves a new object in AX. The thread's buffer is zero already.
func (a *Assembly) allocate(s *ssa.Step, length Reg) {
	slow, done := a.slowPath(s)
	a.Op(Load, Quad, AX, At(self, threadTop))
	switch shift := s.Subject.Record.ElementShift; {
	case s.Op == ssa.New:
		a.Op(Lea, Quad, DX, At(AX, int(s.Subject.InstanceSize)))
	case s.Args[0].Op == ssa.Const && s.Args[0].Aux < 1<<20:
		a.Op(Lea, Quad, DX, At(AX, int(heap.ArraySize(int(s.Args[0].Aux), shift))))
	default:
		a.Op(Lea, Quad, DX, Indexed(AX, length, 1<<shift, heap.ArrayBase+7))
		a.WithConstant(And, Quad, R(DX), ^7)
	}
	a.Op(Cmp, Quad, DX, At(self, threadEnd))
	a.JumpIf(Above, slow)
	a.Op(Store, Quad, DX, At(self, threadTop))
	a.WithConstant(Store, Long, Indexed(base, AX, 1, heap.ClassOffset), int64(s.Subject.Meta))
	if s.Op == ssa.NewArray {
		a.Op(Store, Long, length, Indexed(base, AX, 1, heap.LengthOffset))
	}
	a.Shift(Shr, Quad, AX, 3)
	a.Bind(done)
}
