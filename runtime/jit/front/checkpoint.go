package front

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/ssa"
)

// Escape analysis can allocate an object only where the interpreter could take over. So a thorough compilation has a
// state before each instruction that may let one escape, at each branch, and on each edge to a join.

// checkpoint is for an instruction that has had no effect yet, and may let some values escape.
func (b *builder) checkpoint(escaping ...*ssa.Value) {
	mayBeNew := func(v *ssa.Value) bool {
		op := v.Base().Op
		return v.Type == ssa.Ref && !op.IsConstant() && op != ssa.Param && op != ssa.Call
	}
	if b.Thorough && slices.ContainsFunc(escaping, mayBeNew) {
		b.addWithState(b.New(ssa.Checkpoint, ssa.Void))
	}
}

// stateAt returns the state for an edge to an instruction, or nil if none is needed.
func (b *builder) stateAt(index int) *ssa.State {
	if !b.Thorough {
		return nil
	}
	return b.capture(b.PC(index), b.liveBefore(index))
}

// stateAfterCall is stateAt for when the call in hand, or remainder, has given a result.
func (b *builder) stateAfterCall(result *ssa.Value) *ssa.State {
	switch instr := &b.Instrs[b.index]; {
	case instr.Op == code.FRem || instr.Op == code.DRem:
		b.set(instr.A, result)
	case result != nil && b.Result(b.index) != ssa.Void:
		b.set(instr.Link().Result, result)
	}
	next, _ := b.Next(b.index)
	return b.stateAt(next)
}

// handlesOutOfMemory reports whether a handler in the scope or in a caller names an error that allocation can throw.
func (s *scope) handlesOutOfMemory() bool {
	for i := range s.Handlers {
		if h := &s.Handlers[i]; h.CatchType != 0 && s.Covers(h, s.PC(s.index)) {
			switch s.File().Pool.Text(h.CatchType) {
			case "java/lang/OutOfMemoryError", "java/lang/VirtualMachineError", "java/lang/Error",
				"java/lang/Throwable":
				return true
			}
		}
	}
	return s.parent != nil && s.parent.handlesOutOfMemory()
}
