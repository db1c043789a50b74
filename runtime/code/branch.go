package code

import (
	"math"
	"slices"

	cf "govm/runtime/classfile"
)

// condition is a comparison, in the order of the bytecodes ifeq to ifle.
type condition uint8

const (
	equal condition = iota
	notEqual
	less
	greaterOrEqual
	greater
	lessOrEqual
)

// opposite returns the conditional branch that is taken when op is not. The pairs lie side by side.
func opposite(op Op) Op { return IfEq + ((op - IfEq) ^ 1) }

func (t *translator) control(op cf.Op, bci int) (fallsThrough bool) {
	if op == cf.Tableswitch || op == cf.Lookupswitch {
		t.choose(op, bci)
		return false
	}
	target := t.origin + position(branchTarget(t.bytes, bci))
	switch {
	case op == cf.Goto || op == cf.GotoW:
		t.settle(len(t.stack))
		t.jump(target)
		return false
	case op == cf.Jsr || op == cf.JsrW:
		t.push(operand{}, 1)
		t.settle(len(t.stack))
		t.jump(t.destination(t.at))
		return false
	case op >= cf.Ifnull:
		t.compare(condition(op-cf.Ifnull), 1, 0, target)
	case op <= cf.Ifle:
		t.compare(condition(op-cf.Ifeq), 1, 0, target)
	default:
		t.compare(condition(op-cf.IfIcmpeq)%6, 1, 1, target)
	}
	return true
}

// compare emits a branch on two ints, references or longs of the given widths. A right width of 0 stands for zero.
func (t *translator) compare(c condition, left, right int, target position) {
	first, firstK := IfEq, IfEqK
	limit := int64(0)
	isConstant := right == 0 || t.stack[len(t.stack)-right].isConstant()
	if isConstant && right > 0 {
		limit = int64(t.stack[len(t.stack)-right].value)
		if right == 1 {
			limit = int64(int32(limit))
		}
	}
	if left == 2 {
		first, firstK = LIfEq, LIfEqK
	}
	var instr Instr
	if isConstant && limit >= math.MinInt32 && limit < math.MaxInt32 {
		if c >= greater { // x > k is x >= k+1
			c, limit = (c-2)^1, limit+1
		}
		t.stack = t.stack[:len(t.stack)-right]
		instr = Instr{Op: firstK + Op(c), A: t.popSlot(left), Y: uint32(limit)}
	} else {
		instr.B, instr.A = t.popSlot(right), t.popSlot(left)
		if c >= greater {
			instr.A, instr.B = instr.B, instr.A
			c -= 2
		}
		instr.Op = first + Op(c)
	}
	t.branchIf(instr, target)
}

// compareAndBranch fuses a comparison of longs or doubles with the branch after it, if it can.
func (t *translator) compareAndBranch(op cf.Op) bool {
	next, bci := t.peek()
	c := condition(next - cf.Ifeq)
	if next < cf.Ifeq || next > cf.Ifle || op != cf.Lcmp && (op < cf.Dcmpl || c < less) {
		return false
	}
	target := t.origin + position(branchTarget(t.bytes, bci))
	t.next += 3
	if op == cf.Lcmp {
		t.compare(c, 2, 2, target)
		return true
	}
	instr := Instr{B: t.popSlot(2), A: t.popSlot(2)}
	if op == cf.Dcmpl { // the same as dcmpg with the operands and the condition mirrored
		instr.A, instr.B = instr.B, instr.A
		c ^= 6
	}
	instr.Op = [...]Op{less: DIfLt, greaterOrEqual: DIfNotLt, greater: DIfNotLe, lessOrEqual: DIfLe}[c]
	t.branchIf(instr, target)
	return true
}

func (t *translator) branchIf(instr Instr, target position) {
	t.settle(len(t.stack))
	if last := len(t.instrs) - 1; last >= t.blockStart && (instr.Op == IfLt || instr.Op == IfGe) {
		// The length is only in a slot that is dead after the branch, so it need not be stored.
		length := t.instrs[last]
		if length.Op == ArrayLength && length.A == instr.B && instr.A != instr.B &&
			instr.B <= t.ownSlot(len(t.stack)) {
			t.instrs[last] = Instr{Op: IfLtLength + instr.Op - IfLt, A: instr.A, B: length.B}
			t.link(last, inInstr, target)
			return
		}
	}
	t.emit(instr)
	t.link(len(t.instrs)-1, inInstr, target)
}

func (t *translator) link(instr, word int, target position) {
	t.reach(target, len(t.stack))
	t.branches = append(t.branches, branch{instr, word, target})
}

// jump emits a jump. One back to a loop's test repeats the test, to save a dispatch in each round.
func (t *translator) jump(target position) {
	if head := t.label(target); head.placed && int(head.instr) < len(t.instrs) {
		if test := t.instrs[head.instr]; test.Op >= IfEq && test.Op <= IfGeLength {
			// A test that was itself repeated has no entry here.
			// One that stays in the loop would become a second way in.
			byInstr := func(b branch, instr int) int { return b.instr - instr }
			i, found := slices.BinarySearchFunc(t.branches, int(head.instr), byInstr)
			if found && t.branches[i].target > t.at {
				t.repeatTest(int(head.instr), t.branches[i].target)
				return
			}
		}
	}
	t.emit(Instr{Op: Goto})
	t.link(len(t.instrs)-1, inInstr, target)
}

// repeatTest emits the opposite of a loop's test, which goes to the loop's body, and then a jump to its exit.
func (t *translator) repeatTest(head int, exit position) {
	test := t.instrs[head]
	test.Op = opposite(test.Op)
	last := len(t.instrs) - 1
	if step := t.instrs[last]; last >= t.blockStart && step.Op == IAddK && step.A == step.B && step.A == test.A &&
		int32(step.X) == int32(int8(step.X)) && stepping(test.Op) != 0 {
		test.Op, test.N = stepping(test.Op), uint8(step.X)
		t.instrs[last] = test
	} else {
		t.instrs, t.sites = append(t.instrs, test), append(t.sites, t.sites[head])
		last++
	}
	t.instrs[last].X = uint32((head + 1 - last) * InstrSize)
	t.instrs, t.sites = append(t.instrs, Instr{Op: Goto}), append(t.sites, site{at: exit})
	t.branches = append(t.branches, branch{last + 1, inInstr, exit})
}

func stepping(op Op) Op {
	switch op {
	case IfLt:
		return StepIfLt
	case IfLtK:
		return StepIfLtK
	case IfGeK:
		return StepIfGeK
	case IfLtLength:
		return StepIfLtLength
	default:
		return 0
	}
}

func (t *translator) choose(op cf.Op, bci int) {
	cases := cf.ReadSwitch(t.bytes, bci)
	instr, stride := Instr{Op: LookupSwitch, B: t.popSlot(1), X: uint32(cases.Len())}, 2
	if op == cf.Tableswitch {
		low, _ := cases.Case(0)
		instr.Op = TableSwitch
		instr.Y = uint32(low)
		stride = 1
	}
	t.settle(len(t.stack))
	owner := len(t.instrs)
	t.emit(instr)
	table := t.emitTable(4*(1+stride*cases.Len()), false)
	t.link(owner, 0, t.origin+position(cases.Default))
	for i := range cases.Len() {
		key, target := cases.Case(i)
		*table.Case(uintptr(stride*i + 1)) = key
		t.link(owner, stride*(i+1), t.origin+position(target))
	}
}
