package amd64

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
	. "govm/runtime/jit/x86" //nolint:staticcheck // so that the code reads as assembly
)

// Assembly is a function's code before it has a place.
type Assembly struct {
	Assembler
	abi.Code
	*ssa.Allocation
	stubs  [abi.StubCount]Label
	labels []Label // by block id
	scopes map[*ssa.State]*abi.Scope
	pool   []literal
	// later holds what goes after the function's body.
	later []func()
	// following is the block that comes next.
	following *ssa.Block
}

// minCallerFrame keeps the depth at which a recursion overflows near to HotSpot's.
const minCallerFrame = 24

type literal struct {
	*ssa.Value
	label Label
}

func wantsRegister(v *ssa.Value, index int) bool {
	arg := v.Args[index]
	switch op := v.Op; {
	case op == ssa.Call || op == ssa.MultiArray || op == ssa.Remainder || op == ssa.KeepAlive || op == ssa.Return || op == ssa.Lock:
		return false
	case index == 0 || op == ssa.Vector:
		return true
	case op == ssa.Load || op == ssa.Store || op == ssa.Swap || op == ssa.FetchAdd:
		return arg.Op != ssa.Const || op != ssa.Load && op != ssa.Store && index > 1 || !FitsLong(arg.Aux) || index == 1 && !FitsLong(arg.Aux<<4)
	default:
		return v.Cond >= ssa.Storable
	}
}

// Assemble allocates registers and writes the code. Method is the record of the method that a call enters, and 0
// for an on-stack replacement.
func Assemble(f *ssa.Func, method heap.Meta) *Assembly {
	machine := &ssa.Machine{Usable: usable, WantsRegister: wantsRegister}
	for _, r := range params {
		machine.Params = append(machine.Params, ssa.Reg(r))
	}
	a := &Assembly{Allocation: f.Allocate(machine), scopes: make(map[*ssa.State]*abi.Scope)}
	a.FrameSize, a.labels = 8*a.Slots, make([]Label, len(a.Plans))
	if slices.ContainsFunc(f.Blocks, func(b *ssa.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Call })
	}) {
		a.FrameSize = max(a.FrameSize, minCallerFrame)
	}
	for s := range a.stubs {
		a.stubs[s] = a.NewLabel()
	}
	for _, b := range f.Blocks {
		a.labels[b.ID] = a.NewLabel()
	}
	a.prologue(f.Blocks[0], method)
	blocks := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ssa.Block) bool { return a.destination(b) != b })
	for i, b := range blocks {
		if a.following = nil; i+1 < len(blocks) {
			a.following = blocks[i+1]
		}
		a.block(b)
	}
	for ; len(a.later) > 0; a.later = a.later[1:] { // each may add more
		a.later[0]()
	}
	a.writeLiterals()
	return a
}

// Size returns the size of the code in bytes.
func (a *Assembly) Size() int { return len(a.Assembler.Code) }

// Place finishes the code for the given offset in the code cache.
func (a *Assembly) Place(offset int) abi.Code {
	for s, label := range a.stubs {
		a.Move(label, abi.Stub(s).Offset()-offset)
	}
	a.Code.Bytes, a.Sites = a.Finish(), slices.Clone(a.Sites)
	return a.Code
}

func (a *Assembly) outOfLine(write func()) Label {
	label := a.NewLabel()
	a.later = append(a.later, func() {
		a.Bind(label)
		write()
	})
	return label
}

// prologue sends a call that finds the stack full, or a poll asked for, through the interpreter, which sees to both.
func (a *Assembly) prologue(entry *ssa.Block, method heap.Meta) {
	if method != 0 {
		a.Op(Cmp, Quad, SP, At(self, threadLimit))
		a.JumpIf(Below, a.outOfLine(func() {
			a.Constant(AX, int64(method))
			a.Jump(a.stubs[abi.StubInterpret])
		}))
	}
	a.adjustStack(Sub)
	for _, step := range a.Plans[entry.ID].Steps {
		if step.Op != ssa.Param {
			continue
		}
		from := AX
		if int(step.Aux) < len(params) {
			from = params[step.Aux]
		} else {
			a.Op(Load, Quad, AX, At(self, threadArgs))
			a.Op(Load, Quad, AX, At(AX, 8*int(step.Aux)))
		}
		a.receive(step.Placed, from)
	}
}

func (a *Assembly) adjustStack(op Opcode) {
	if a.FrameSize > 0 {
		a.WithConstant(op, Quad, R(SP), int64(a.FrameSize))
	}
}

// receive takes a parameter or a result from a general register, whose upper half may hold anything.
func (a *Assembly) receive(to ssa.Placed, from Reg) {
	switch r := Reg(to.Reg); {
	case r >= X0:
		a.Vex(ToVector, Quad, r, None, R(from))
	case r != None:
		a.Op(Load, sizeOf(to.Type), r, R(from))
	default:
		a.Op(Load, sizeOf(to.Type), AX, R(from))
		a.Op(Store, Quad, AX, a.home(to.Value))
	}
}

// destination returns the block to jump to for b, which is another if b would only jump on.
func (a *Assembly) destination(b *ssa.Block) *ssa.Block {
	for len(b.Values) == 1 && b.Control().Op == ssa.Goto && len(b.Phis) == 0 && len(b.Preds) > 0 && len(a.Plans[b.ID].Exit) == 0 {
		b = b.Succs[0]
	}
	return b
}

func (a *Assembly) labelOf(b *ssa.Block) Label { return a.labels[a.destination(b).ID] }

func (a *Assembly) jumpTo(b *ssa.Block) {
	if a.destination(b) != a.following {
		a.Jump(a.labelOf(b))
	}
}

func (a *Assembly) block(b *ssa.Block) {
	plan := &a.Plans[b.ID]
	if b.Loop != nil && b.Loop.Header == b {
		a.Align(16)
	}
	a.Bind(a.labels[b.ID])
	for _, phi := range b.Phis {
		a.writeHome(ssa.Placed{Value: phi, Reg: plan.Start.Find(phi)})
	}
	for i := range plan.Steps {
		step := &plan.Steps[i]
		for _, reload := range step.Reloads {
			a.load(Reg(reload.Reg), ssa.Placed{Value: reload.Value, Reg: ssa.Home})
		}
		a.step(step)
		a.writeHome(step.Placed)
	}
}

func (a *Assembly) writeHome(v ssa.Placed) {
	if a.Homes[v.ID] != 0 && v.Reg != ssa.Home {
		a.store(a.home(v.Value), Reg(v.Reg))
	}
}

func (a *Assembly) step(s *ssa.Step) {
	switch op := s.Op; {
	case op == ssa.Param || op == ssa.KeepAlive:
	case op <= ssa.Compare && (ssa.IsFloating(s.Type) || ssa.IsFloating(s.Args[0].Type)):
		a.floating(s)
	case op <= ssa.Compare:
		a.integer(s)
	case op == ssa.SetIf || op == ssa.Select:
		a.choose(s)
	case op == ssa.Load || op >= ssa.Store && op <= ssa.Fence:
		a.access(s)
	case op <= ssa.NewArray:
		a.object(s)
	case op < ssa.Goto:
		a.runtime(s)
	default:
		a.control(s)
	}
}

func (a *Assembly) runtime(s *ssa.Step) {
	switch s.Op {
	case ssa.Guard:
		a.branch(s, s.Cond.Not(), a.outOfLine(func() { a.leave(s) }))
	case ssa.Poll:
		a.Op(Cmp, Quad, SP, At(self, threadLimit))
		a.slowIf(Below, s)
	case ssa.Lock:
		a.load(DX, s.In[0])
		a.Call(a.stubs[abi.StubLock])
		a.slowIf(NotEqual, s)
	case ssa.Unlock:
		a.Call(a.stubs[abi.StubUnlock])
		a.slowIf(NotEqual, s)
	case ssa.SpinWait:
		a.Pause()
	case ssa.Vector:
		a.vector(s)
	case ssa.VectorSum:
		a.Op(Load, sizeOf(s.Type), Reg(s.Reg), At(self, threadResult))
	case ssa.Caught:
		a.Op(Load, Long, Reg(s.Reg), At(self, threadCaught))
	case ssa.ClearCaught:
		a.WithConstant(Store, Long, At(self, threadCaught), 0)
	case ssa.Call:
		a.call(s)
	default:
		a.leave(s)
		a.receive(s.Placed, AX)
	}
}

// leave calls the runtime for a step. If that comes back, its result is in AX.
func (a *Assembly) leave(s *ssa.Step) {
	a.Call(a.stubs[abi.StubSlow])
	a.addSite(s)
}

// slowPath returns a label at which the runtime does the step, and one that the caller binds to go on from.
func (a *Assembly) slowPath(s *ssa.Step) (slow, done Label) {
	done = a.NewLabel()
	return a.outOfLine(func() {
		a.leave(s)
		a.Jump(done)
	}), done
}

func (a *Assembly) slowIf(c Condition, s *ssa.Step) {
	slow, done := a.slowPath(s)
	a.JumpIf(c, slow)
	a.Bind(done)
}

func (a *Assembly) call(s *ssa.Step) {
	var moves []ssa.Move
	for i, arg := range s.In[1:] {
		if i < len(params) {
			moves = append(moves, ssa.Move{To: ssa.Placed{Reg: ssa.Reg(params[i])}, From: arg})
			continue
		}
		a.Op(Load, Quad, DX, At(self, threadArgs))
		a.load(AX, arg)
		a.Op(Store, Quad, AX, At(DX, 8*i))
	}
	a.moveAll(append(moves, ssa.Move{To: ssa.Placed{Reg: ssa.Reg(AX)}, From: s.In[0]}))
	a.Do(CallTo, Long, record(AX, methodCode))
	a.addSite(s)
	if a.Nop(CallSize); s.Type != ssa.Void {
		a.receive(s.Placed, AX)
	}
}

func (a *Assembly) control(s *ssa.Step) {
	switch b := s.Block; s.Op {
	case ssa.Goto:
		a.moveAll(slices.Clone(a.Plans[b.ID].Exit))
		a.jumpTo(b.Succs[0])
	case ssa.If:
		c, yes, no := s.Cond, b.Succs[0], b.Succs[1]
		if a.destination(yes) == a.following || a.destination(no) != a.following && no.Frequency > yes.Frequency {
			c, yes, no = c.Not(), no, yes
		}
		a.branch(s, c, a.labelOf(yes))
		a.jumpTo(no)
	case ssa.Switch:
		a.dispatch(b, Reg(s.In[0].Reg), b.Keys, b.Targets)
	case ssa.Return:
		a.load(AX, s.In[0])
		a.adjustStack(Add)
		a.Ret()
	default:
		a.leave(s)
	}
}

// dispatch writes a switch: a table where the keys are dense, and a binary search down to those.
func (a *Assembly) dispatch(b *ssa.Block, key Reg, keys []int32, targets []int) {
	const few, sparse = 3, 4
	otherwise := a.labelOf(b.Succs[0])
	switch span := int64(keys[len(keys)-1]) - int64(keys[0]); {
	case len(keys) <= few:
		for i, k := range keys {
			a.WithConstant(Cmp, Long, R(key), int64(k))
			a.JumpIf(Equal, a.labelOf(b.Succs[targets[i]]))
		}
		a.Jump(otherwise)
	case span < sparse*int64(len(keys)):
		a.Op(Lea, Long, DX, At(key, -int(keys[0])))
		a.WithConstant(Cmp, Long, R(DX), span)
		a.JumpIf(Above, otherwise)
		table := a.NewLabel()
		a.later = append(a.later, func() {
			a.Align(4)
			a.Bind(table)
			for k, next := int64(keys[0]), 0; next < len(keys); k++ {
				target := otherwise
				if int64(keys[next]) == k {
					target, next = a.labelOf(b.Succs[targets[next]]), next+1
				}
				a.Distance(table, target)
			}
		})
		a.Op(Lea, Quad, AX, AtLabel(table))
		a.Op(SignLong, Quad, DX, Indexed(AX, DX, 4, 0))
		a.Op(Add, Quad, AX, R(DX))
		a.Do(JumpTo, Long, R(AX))
	default:
		middle, upper := len(keys)/2, a.NewLabel()
		a.WithConstant(Cmp, Long, R(key), int64(keys[middle]))
		a.JumpIf(GreaterOrEqual, upper)
		a.dispatch(b, key, keys[:middle], targets[:middle])
		a.Bind(upper)
		a.dispatch(b, key, keys[middle:], targets[middle:])
	}
}
