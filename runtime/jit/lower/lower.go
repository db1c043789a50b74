// Package lower turns an optimised graph into code, and writes the stubs. It holds all that compiled code knows of the
// VM, in the machine-neutral operations of package masm, so that a back end is left with selection and encoding:
//
//	barrier.go   the collectors' barriers      allocate.go  allocation       lock.go   monitors
//	types.go     type tests and dispatch       call.go      calls, frames    sites.go  reference maps
//
// It runs after register allocation, and makes each value a short sequence with the rare cases out of line. So a slow
// path adds no block to the graph, and no address into an object is ever live where a collection may happen.
//
// Invariants:
//   - A sequence has only the machine's Result and Temp to work with. Its result may have the register of one of its
//     arguments, so it writes that last.
//   - A slow path calls abi.StubSlow, which keeps every register but those two, and gives the runtime's answer in
//     Result. The site describes the arguments, so they are still intact when a sequence goes there.
//   - The upper half of the register of an int or a reference is zero.
//   - A weakly ordered processor gets the fences that docs/architecture.md asks for: in the graph (order.go), or by
//     keepOrder within a sequence.
//
// Nothing here reaches a safepoint.
package lower

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// Target is what code is written for.
type Target struct {
	*Machine
	Barriers heap.Barriers
	// IsPortable asks for code that can be saved: see words.go.
	IsPortable bool
}

// writer has the sequences that functions and stubs share.
type writer struct {
	Assembler
	Target
}

// field is the place at offset in the object whose reference is in a register.
func (w *writer) field(object Reg, offset int) Operand { return Indexed(w.Heap, object, 8, offset) }

// record is the place at offset in the metadata record whose heap.Meta is in a register.
func (w *writer) record(meta Reg, offset int) Operand {
	return Indexed(w.Heap, meta, 1, offset-heap.MetaBelow)
}

// inHeap is the place at offset from the heap.Addr in a register.
func (w *writer) inHeap(addr Reg, offset int) Operand { return Indexed(w.Heap, addr, 1, offset) }

func (w *writer) inThread(offset int) Operand { return At(w.Thread, offset) }

// here returns a new label at the next operation.
func (w *writer) here() Label {
	label := w.NewLabel()
	w.Bind(label)
	return label
}

func (w *writer) copyTo(size Size, to, from Reg) {
	if to != from {
		w.Move(size, R(to), R(from))
	}
}

// function is the state of lowering one function.
type function struct {
	writer
	*regalloc.Allocation
	code   abi.Code
	labels []Label // by block ID
	scopes map[*ssa.State]*abi.Scope
	// lastObjects are the removed objects of the latest site that had any. The next one often has the same.
	lastObjects []abi.Object
	// next is the block that follows the one in hand.
	next *ssa.Block
	// args is a buffer for one value's operands.
	args []Operand
	// nullCheck and folded are steps that a later one has yet to do (fuse.go), or nil.
	nullCheck, folded *regalloc.Step
	hasVectors        bool
}

// Assembly is a function's code before it has a place.
type Assembly struct {
	assembler  Assembler
	code       abi.Code
	isPortable bool
}

// Size returns the size of the code in bytes.
func (a *Assembly) Size() int { return a.assembler.Size() }

// Place finishes the code for the given offset in the code cache.
func (a *Assembly) Place(offset int) abi.Code {
	code := a.code
	if a.isPortable {
		code.Bytes, code.StubUses = a.assembler.LinkMovable(offset)
	} else {
		code.Bytes = a.assembler.Link(offset)
	}
	code.Sites = slices.Clone(code.Sites) // without the spare capacity
	code.Marks = slices.Clone(code.Marks)
	return code
}

// Function allocates registers and writes the code. Method is the record of the method that a call enters, and 0 for
// an on-stack replacement.
func (t Target) Function(graph *ssa.Func, method heap.Meta) *Assembly {
	t.placeFences(graph)
	f := &function{
		writer:     writer{t.NewAssembler(), t},
		Allocation: regalloc.Allocate(graph, &t.Machine.Machine, t.wantsRegister),
		scopes:     make(map[*ssa.State]*abi.Scope),
		hasVectors: graph.HasVectors,
	}
	defer f.Release()
	f.code.FrameSize = frameSize(graph, f.Slots)
	f.code.Sources, f.code.FirstWord = graph.Sources, graph.Roots
	f.code.Marks = make([]abi.Mark, 0, graph.Size()/2)
	f.labels = make([]Label, graph.BlockCount())
	for _, b := range graph.Blocks {
		f.labels[b.ID] = f.NewLabel()
	}
	f.prologue(graph.Blocks[0], method)
	blocks := slices.DeleteFunc(likelyFirst(graph), f.onlyJumps)
	for i, b := range blocks {
		f.next = nil
		if i+1 < len(blocks) {
			f.next = blocks[i+1]
		}
		f.block(b)
	}
	f.EndBody()
	f.code.RootsOffset = f.EndCode(f.tableSize())
	return &Assembly{f.Assembler, f.code, t.IsPortable}
}

// wantsRegister says which arguments the sequences need in registers.
func (t Target) wantsRegister(v *ssa.Value, index int) bool {
	arg := v.Args[index]
	isConst := t.isNumber(arg)
	switch op := v.Op; {
	case op.Has(ssa.ArgsAnywhere):
		return false
	case op == ssa.Lanewise:
		return !isConst || simd.InstrOf(v).Op == simd.BitsMask
	case index == 0 || ssa.IsVector(arg.Type):
		return true
	case index == 1 && (op == ssa.Load || op == ssa.Address || op == ssa.Store ||
		op == ssa.Swap || op == ssa.FetchAdd):
		const roomToScale = 4 // a constant index becomes part of the offset
		return !isConst || !t.IsImmediate(arg.Aux) || !t.IsImmediate(arg.Aux<<roomToScale)
	case op == ssa.Store:
		return !isConst || !t.IsImmediate(arg.Aux)
	case op == ssa.Swap || op == ssa.FetchAdd || v.Cond.Positive() == ssa.Storable:
		return true
	default:
		return !t.MemoryOperands && !isConst
	}
}

func (f *function) block(b *ssa.Block) {
	if b.IsHeader() {
		f.AlignLoop()
	}
	f.Bind(f.labels[b.ID])
	f.steps(b)
}

func (f *function) steps(b *ssa.Block) {
	plan := &f.Plans[b.ID]
	f.markBlock(b)
	for _, phi := range b.Phis {
		f.spill(plan.Start.Place(phi))
	}
	for i := range plan.Steps {
		s := &plan.Steps[i]
		f.markStep(s.Value)
		f.prepare(s)
		if !f.leaveToNext(plan.Steps[i:]) {
			f.step(s)
			f.spill(s.Placed)
		}
	}
}

func (f *function) step(s *regalloc.Step) {
	if s.Op.Has(ssa.Arithmetic) {
		f.Compute(s.Value, s.Reg, f.operands(s))
		return
	}
	switch out := R(s.Reg); s.Op {
	case ssa.Param, ssa.KeepAlive: // the prologue has moved the one, and the other is only a use
	case ssa.SetIf:
		f.setIf(s)
	case ssa.Select:
		f.choose(s)
	case ssa.Lanewise:
		f.Lanewise(s.Value, s.Reg, f.operands(s))
	case ssa.Address:
		f.Address(Int64, s.Reg, f.address(s))
	case ssa.EndVectors:
		if !f.hasVectors {
			f.EndVectors()
		}

	case ssa.Load, ssa.Store, ssa.Swap, ssa.FetchAdd:
		f.access(s)
	case ssa.Copy:
		f.copyElements(s)
	case ssa.Fence:
		f.Fence(s.Aux)
	case ssa.Length, ssa.ClassOf:
		f.Move(Int32, out, f.fieldOf(s))
		f.accessed()
	case ssa.LoadMeta, ssa.LoadVirtual:
		f.Move(Int32, out, f.record(s.In[0].Reg, int(s.Aux)))
	case ssa.LoadTable:
		f.Move(SizeOf(s.Type), out, At(s.In[0].Reg, int(s.Aux)))
	case ssa.FindInterface:
		f.findInterface(s)
	case ssa.New, ssa.NewArray:
		f.allocate(s)
	case ssa.Lock, ssa.Unlock:
		f.monitor(s)

	case ssa.CurrentThread:
		f.Move(Int32, out, f.inThread(abi.ThreadCurrent))
	case ssa.Caught:
		f.Move(Int32, out, f.inThread(abi.ThreadCaught))
	case ssa.ClearCaught:
		f.Move(Int32, f.inThread(abi.ThreadCaught), Const(0))
	case ssa.SpinWait:
		f.SpinWait()
	case ssa.Poll:
		f.slowIf(f.mustPoll(), s)
	case ssa.Guard:
		f.branch(s, s.Cond.Not(), f.OutOfLine(func() { f.callRuntime(s) }))
	case ssa.Call:
		f.call(s)
	case ssa.Remainder, ssa.Fault:
		f.callRuntime(s)
		f.receive(s.Placed, f.Result)

	case ssa.Goto:
		f.moveAll(slices.Clone(f.Plans[s.Block.ID].Exit))
		f.jumpTo(s.Block.Succs[0])
	case ssa.If:
		f.fork(s)
	case ssa.Switch:
		f.dispatch(s.Block, s.In[0].Reg, s.Block.Keys, s.Block.Targets)
	case ssa.Return:
		f.epilogue(s.In[0])
	case ssa.Trap, ssa.Throw, ssa.Probe:
		f.callRuntime(s)
	default:
		panic("no lowering for " + s.Op.String())
	}
}
