package lower

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// minCallerFrame keeps the depth at which a recursion overflows near to HotSpot's.
const minCallerFrame = 24

func frameSize(graph *ssa.Func, slots int) int {
	isCall := func(v *ssa.Value) bool { return v.Op == ssa.Call }
	for _, b := range graph.Blocks {
		if slices.ContainsFunc(b.Values, isCall) {
			return max(8*slots, minCallerFrame)
		}
	}
	return 8 * slots
}

// mustPoll holds if the stack is full, or if the VM has raised the limit to ask for a poll.
func (f *function) mustPoll() Test {
	return Compare(Int64, R(f.Stack), ssa.Below, f.inThread(abi.ThreadLimit))
}

// prologue sends a call that must poll through the interpreter, and otherwise makes the frame and takes the parameters.
func (f *function) prologue(entry *ssa.Block, method heap.Meta) {
	f.Entry()
	if method != 0 {
		f.JumpIf(f.mustPoll(), f.OutOfLine(func() {
			f.mark(f.Size(), abi.Origin{})
			f.Move(Int32, R(f.Result), f.word(abi.MethodRecord, method))
			f.Jump(f.StubLabel(abi.StubInterpret))
			f.mark(f.Size(), ownOrigin)
		}))
	}
	f.adjustStack(ssa.Sub)
	f.mark(f.Size(), ownOrigin)
	steps := f.Plans[entry.ID].Steps
	for i := range steps {
		if steps[i].Op == ssa.Param {
			f.receiveParam(steps[i].Placed)
		}
	}
}

func (f *function) receiveParam(param regalloc.Placed) {
	index := int(param.Aux)
	if index < len(f.Params) {
		f.receive(param, f.Params[index])
		return
	}
	f.Move(Int64, R(f.Result), f.inThread(abi.ThreadArgs))
	f.Move(Int64, R(f.Result), At(f.Result, 8*index))
	f.receive(param, f.Result)
}

func (f *function) epilogue(result regalloc.Placed) {
	f.load(f.Result, result)
	f.leaveVectors()
	f.adjustStack(ssa.Add)
	f.mark(f.Size(), abi.Origin{})
	f.Return()
	f.mark(f.Size(), ownOrigin)
}

func (f *function) adjustStack(op ssa.Op) {
	if f.code.FrameSize > 0 {
		f.Op(op, Int64, f.Stack, f.Stack, Const(int64(f.code.FrameSize)))
	}
}

// call goes through the callee's record, so that no caller is patched when a method gets or loses its code.
func (f *function) call(s *regalloc.Step) {
	var buffer [abi.RegisterParams + 1]regalloc.Move
	moves := buffer[:0]
	for i, arg := range s.In[1:] {
		if i < len(f.Params) {
			moves = append(moves, regalloc.Move{To: regalloc.Placed{Reg: f.Params[i]}, From: arg})
			continue
		}
		f.Move(Int64, R(f.Temp), f.inThread(abi.ThreadArgs))
		f.load(f.Result, arg)
		f.Move(Int64, At(f.Temp, 8*i), R(f.Result))
	}
	f.moveAll(append(moves, regalloc.Move{To: regalloc.Placed{Reg: f.Result}, From: s.In[0]}))
	f.leaveVectors()
	f.CallIndirect(f.record(f.Result, abi.MethodCode))
	f.addSite(s, f.Size())
	f.ReservePatch()
	if s.Type != ssa.Void {
		f.receive(s.Placed, f.Result)
	}
}

// callRuntime has Go do a step. If that comes back, its answer is in Result.
func (f *function) callRuntime(s *regalloc.Step) {
	f.markStep(s.Value)
	f.saveVectors(s)
	f.Call(f.StubLabel(abi.StubSlow))
	f.addSite(s, f.Size())
	if s.Op.Site() != abi.OpTrap { // which never comes back
		f.restoreVectors(s)
	}
}

// slowPath returns a label at which the runtime does the step, and one that the caller binds to go on from.
func (f *function) slowPath(s *regalloc.Step) (slow, done Label) {
	resume := f.NewLabel()
	return f.OutOfLine(func() {
		f.callRuntime(s)
		f.Jump(resume)
	}), resume
}

// slowIf has the runtime do the step if the test holds.
func (f *function) slowIf(t Test, s *regalloc.Step) {
	slow, done := f.slowPath(s)
	f.JumpIf(t, slow)
	f.Bind(done)
}
