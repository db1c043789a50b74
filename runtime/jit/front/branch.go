package front

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// condition returns the test of a conditional branch, and the new value of A if the branch steps.
func (b *builder) condition(instr *code.Instr) (test, stepped *ssa.Value) {
	op := instr.Op
	if op >= code.DIfLt && op <= code.DIfNotLe {
		c := [...]ssa.Cond{ssa.FloatLt, ssa.NotFloatLt, ssa.FloatLe, ssa.NotFloatLe}[op-code.DIfLt]
		return b.test(ssa.If, b.get(instr.A, d), c, b.get(instr.B, d)), nil
	}
	t, c := i, [...]ssa.Cond{ssa.Eq, ssa.Ne, ssa.Lt, ssa.Ge}[(op-code.IfEq)%4]
	switch {
	case op >= code.LIfEq && op <= code.LIfGeK:
		t = l
	case op == code.IfGeLength || op == code.StepIfGeK:
		c = ssa.Ge
	case op >= code.IfLtLength:
		c = ssa.Lt
	case b.slots[instr.A.Index()].Type == ssa.Ref || instr.B != 0 && b.slots[instr.B.Index()].Type == ssa.Ref:
		t = ssa.Ref
	}
	var right *ssa.Value
	switch {
	case op == code.IfLtLength || op == code.IfGeLength || op == code.StepIfLtLength:
		right = b.length(b.object(instr.B))
	case instr.B == 0:
		right = b.Const(t, int64(int32(instr.Y)))
	}
	left := b.get(instr.A, t)
	if op.Steps() {
		stepped = b.op(ssa.Add, i, left, b.int(int64(int8(instr.N))))
		left = stepped
	}
	if right == nil {
		if right = b.get(instr.B, t); instr.B == instr.A {
			right = left
		}
	}
	return b.test(ssa.If, left, c, right), stepped
}

// likelihood estimates how often a branch is taken.
func (b *builder) likelihood(instr *code.Instr, taken, passed *node) float64 {
	const rare = 1e-4
	weight := func(count *code.Count) float64 { return float64(count.Times(b.Interval)) + 0.1 }
	switch t, p := weight(instr.Taken()), weight(instr.Passed()); {
	case taken == nil:
		return rare
	case passed == nil:
		return 1 - rare
	case b.node.leaves(taken) && !b.node.leaves(passed):
		return min(t/(t+p), 1.0/loopRounds)
	case b.node.leaves(passed) && !b.node.leaves(taken):
		return max(t/(t+p), 1-1.0/loopRounds)
	default:
		return t / (t + p)
	}
}

func (b *builder) branch(instr *code.Instr) {
	test, stepped := b.condition(instr)
	if b.block == nil {
		return
	}
	next, _ := b.Next(b.index)
	taken, passed := b.node.succ(b.Targets(b.index)[0]), b.node.succ(next)
	goTo := func(to *node) {
		if to == nil {
			b.trap(abi.Unreached)
			return
		}
		if stepped != nil {
			b.set(instr.A, stepped)
		}
		b.jump(to)
	}
	// A loop's test stays a branch even if the loop has never ended, so that its counter is recognised.
	endsLoop := b.node.loop != nil && (int32(instr.X) <= 0 || b.node.loop == b.node) && instr.Op >= code.IfLt
	switch holds, known := ssa.Decide(b.Simplify(test)); {
	case known && holds:
		goTo(taken)
	case known:
		goTo(passed)
	case passed == nil && !endsLoop:
		test.Op = ssa.Guard
		b.guard(test, abi.Unreached)
		goTo(taken)
	case taken == nil && !endsLoop:
		test.Op, test.Cond = ssa.Guard, test.Cond.Not()
		b.guard(test, abi.Unreached)
		goTo(passed)
	default:
		if taken == nil || passed == nil {
			b.before()
		}
		yes, no := b.fork(test, b.likelihood(instr, taken, passed))
		b.block = yes
		goTo(taken)
		b.block = no
		goTo(passed)
	}
}

// fork ends the current block with an If, and returns its successors.
func (b *builder) fork(test *ssa.Value, likelihood float64) (yes, no *ssa.Block) {
	from := b.block.Add(test).Block
	yes, no = b.NewBlock(from.Frequency*likelihood), b.NewBlock(from.Frequency*(1-likelihood))
	from.Link(yes)
	from.Link(no)
	return yes, no
}

func (b *builder) choose(instr *code.Instr) {
	targets, key := b.Targets(b.index), b.get(instr.B, i)
	keys := make([]int32, len(targets)-1)
	for n := range keys {
		if keys[n] = int32(instr.Y) + int32(n); instr.Op == code.LookupSwitch {
			keys[n] = *instr.Case(uintptr(2*n + 1))
		}
	}
	if key.Op == ssa.Const || len(keys) == 0 {
		b.jump(b.node.succ(targets[slices.Index(keys, int32(key.Aux))+1]))
		return
	}
	from := b.end(ssa.Switch, key).Block
	successors := make(map[int]int)
	for n, target := range targets {
		if _, linked := successors[target]; !linked {
			successors[target], b.block = len(from.Succs), b.NewBlock(from.Frequency*max(0.1, 1/float64(len(targets))))
			from.Link(b.block)
			b.jump(b.node.succ(target))
		}
		if n > 0 && successors[target] != 0 {
			from.Keys, from.Targets = append(from.Keys, keys[n-1]), append(from.Targets, successors[target])
		}
	}
	if len(from.Succs) == 1 {
		from.Control().Op, from.Control().Args = ssa.Goto, nil
	}
}
