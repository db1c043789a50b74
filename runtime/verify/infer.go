package verify

import (
	"slices"

	"govm/runtime/classfile"
)

// Type inference is a data-flow analysis over basic blocks. Each block keeps the merge of all frames that have reached
// it, and is run again whenever that changes. A merge only makes a type more general, so this ends. Stacks that meet
// must have the same height and types that merge; a local whose types do not merge becomes unusable (top).

// block is a run of instructions that control enters only at its start.
type block struct {
	frame          // the merge of all that has flowed in
	reached, dirty bool

	callers []int  // if the block starts a subroutine: the bci of each jsr to it
	exit    *block // and the block with its ret, once that is reached
}

// infer verifies the current method by data-flow analysis (JVMS 4.10.2).
func (v *verifier) infer() {
	v.findBlocks()
	v.flow(&v.frame, 0)
	for again := true; again; {
		again = false
		for bci, b := range v.blocks {
			if b != nil && b.dirty {
				again, b.dirty = true, false
				v.load(&b.frame)
				v.runBlock(bci)
			}
		}
	}
}

// findBlocks also checks the operands of every instruction, reachable or not.
func (v *verifier) findBlocks() {
	code := v.code.Bytes
	v.blocks = zeroed(v.blocks, len(code))
	startBlock := func(bci int) *block {
		if v.blocks[bci] == nil {
			v.blocks[bci] = new(block)
		}
		return v.blocks[bci]
	}
	startBlock(0)
	for bci, next := 0, 0; bci < len(code); bci = next {
		v.bci, next = bci, bci+classfile.Length(code, bci)
		op, local := classfile.Local(code, bci)
		if pops, pushes := op.Stack(); local >= 0 && local+max(len(pops), len(pushes), 1) > v.code.MaxLocals {
			v.rejectf("Illegal local variable number")
		}
		v.checkOperands(op)
		for target := range classfile.Targets(code, bci) {
			if target < 0 || target >= len(code) || !v.starts[target] {
				v.rejectTarget(op, target)
			}
			if b := startBlock(target); isJsr(op) {
				b.callers = append(b.callers, bci)
				startBlock(bci) // keeps the caller's frame for the ret
				if next < len(code) {
					startBlock(next)
				}
			}
		}
	}
	v.readHandlers()
	for _, h := range v.handlers {
		startBlock(h.target)
	}
}

func (v *verifier) rejectTarget(op classfile.Op, target int) {
	switch {
	case !isSwitch(op):
		v.rejectf("Illegal target of jump or branch")
	case target == classfile.ReadSwitch(v.code.Bytes, v.bci).Default:
		v.rejectf("Illegal default target in switch")
	}
	v.rejectf("Illegal branch in tableswitch")
}

func (v *verifier) runBlock(bci int) {
	code, current := v.code.Bytes, v.blocks[bci]
	for {
		v.bci = bci
		op, local := classfile.Local(code, bci)
		v.step(op, local)
		switch {
		case isJsr(op):
			v.enterSubroutine()
			return
		case op == classfile.Ret:
			v.leaveSubroutine(v.local(local).index(), current)
		}
		for target := range classfile.Targets(code, bci) {
			v.flow(&v.frame, target)
		}
		if !op.FallsThrough() {
			return
		}
		bci = v.after(bci)
		if v.blocks[bci] != nil {
			v.flow(&v.frame, bci)
			return
		}
	}
}

// after returns the instruction that follows the one at bci.
func (v *verifier) after(bci int) int {
	bci += classfile.Length(v.code.Bytes, bci)
	if bci == len(v.code.Bytes) {
		v.rejectf("Falling off the end of the code")
	}
	return bci
}

// flow merges a frame into the block at target, and marks that block to be run again if it changed.
func (v *verifier) flow(from *frame, target int) {
	b := v.blocks[target]
	if !b.reached {
		b.frame = frame{v.keep(from.locals), v.keep(from.stack), from.thisUninit, from.calls}
		b.reached, b.dirty = true, true
		return
	}
	if len(from.stack) != len(b.stack) {
		v.rejectf("Inconsistent stack height %d != %d", len(from.stack), len(b.stack))
	}
	for i, old := range b.stack {
		b.stack[i] = v.merge(old, from.stack[i])
		if b.stack[i] == top && old != from.stack[i] {
			v.rejectf("Mismatched stack types")
		}
		b.dirty = b.dirty || b.stack[i] != old
	}
	if len(from.locals) < len(b.locals) {
		b.locals, b.dirty = b.locals[:len(from.locals)], true
	}
	for i, old := range b.locals {
		b.locals[i] = v.merge(old, from.locals[i])
		b.dirty = b.dirty || b.locals[i] != old
	}
	if from.thisUninit && !b.thisUninit {
		b.thisUninit, b.dirty = true, true
	}
	if calls := v.mergeCalls(b.calls, from.calls); !slices.Equal(calls, b.calls) {
		b.calls, b.dirty = calls, true
	}
}
