package front

import (
	"slices"

	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// comparison is what a conditional branch tests. The register code compares references as it does ints.
type comparison struct {
	operands ssa.Type
	cond     ssa.Cond
	// withLength is set if the right operand is the length of the array in B.
	withLength bool
}

var comparisons = [...]comparison{
	code.IfEq:   {ssa.Int, ssa.Eq, false},
	code.IfNe:   {ssa.Int, ssa.Ne, false},
	code.IfLt:   {ssa.Int, ssa.Lt, false},
	code.IfGe:   {ssa.Int, ssa.Ge, false},
	code.IfEqK:  {ssa.Int, ssa.Eq, false},
	code.IfNeK:  {ssa.Int, ssa.Ne, false},
	code.IfLtK:  {ssa.Int, ssa.Lt, false},
	code.IfGeK:  {ssa.Int, ssa.Ge, false},
	code.LIfEq:  {ssa.Long, ssa.Eq, false},
	code.LIfNe:  {ssa.Long, ssa.Ne, false},
	code.LIfLt:  {ssa.Long, ssa.Lt, false},
	code.LIfGe:  {ssa.Long, ssa.Ge, false},
	code.LIfEqK: {ssa.Long, ssa.Eq, false},
	code.LIfNeK: {ssa.Long, ssa.Ne, false},
	code.LIfLtK: {ssa.Long, ssa.Lt, false},
	code.LIfGeK: {ssa.Long, ssa.Ge, false},

	code.DIfLt:    {ssa.Double, ssa.FloatLt, false},
	code.DIfNotLt: {ssa.Double, ssa.NotFloatLt, false},
	code.DIfLe:    {ssa.Double, ssa.FloatLe, false},
	code.DIfNotLe: {ssa.Double, ssa.NotFloatLe, false},

	code.IfLtLength:     {ssa.Int, ssa.Lt, true},
	code.IfGeLength:     {ssa.Int, ssa.Ge, true},
	code.StepIfLt:       {ssa.Int, ssa.Lt, false},
	code.StepIfLtK:      {ssa.Int, ssa.Lt, false},
	code.StepIfGeK:      {ssa.Int, ssa.Ge, false},
	code.StepIfLtLength: {ssa.Int, ssa.Lt, true},
}

// condition returns the test of a conditional branch, and the new value of A if the branch steps.
func (b *builder) condition(instr *code.Instr) (test, stepped *ssa.Value) {
	how := comparisons[instr.Op]
	t := how.operands
	if t == ssa.Double {
		return b.test(ssa.If, b.get(instr.A, t), how.cond, b.get(instr.B, t)), nil
	}
	holdsRef := func(slot code.Slot) bool { return b.slots[slot.Index()].Type == ssa.Ref }
	mayBeRefs := t == ssa.Int && !how.withLength && !instr.Op.Steps()
	if mayBeRefs && (holdsRef(instr.A) || instr.B != 0 && holdsRef(instr.B)) {
		t = ssa.Ref
	}
	var right *ssa.Value
	switch {
	case how.withLength:
		right = b.length(b.object(instr.B))
	case instr.B == 0:
		right = b.Const(t, int64(int32(instr.Y)))
	}
	left := b.get(instr.A, t)
	if instr.Op.Steps() {
		stepped = b.op(ssa.Add, ssa.Int, left, b.int(int64(int8(instr.N))))
		left = stepped
	}
	if right == nil {
		right = b.get(instr.B, t)
		if instr.B == instr.A {
			right = left
		}
	}
	return b.test(ssa.If, left, how.cond, right), stepped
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
	mayCount := instr.Op != code.IfEq && instr.Op != code.IfNe
	endsLoop := mayCount && b.node.loop != nil && (int32(instr.X) <= 0 || b.node.loop == b.node)
	switch holds, known := ssa.Decide(b.Simplify(test)); {
	case known && holds:
		goTo(taken)
	case known:
		goTo(passed)
	case passed == nil && !endsLoop:
		test.Op = ssa.Guard
		b.foreseeFlag(instr, false)
		b.guard(test, abi.Unreached)
		goTo(taken)
	case taken == nil && !endsLoop:
		test.Op, test.Cond = ssa.Guard, test.Cond.Not()
		b.foreseeFlag(instr, true)
		b.guard(test, abi.Unreached)
		goTo(passed)
	default:
		if taken == nil || passed == nil {
			b.before()
		}
		if b.Thorough { // for the edges that a pass may split
			test.State = b.before()
		}
		yes, no := b.fork(test, b.likelihood(instr, taken, passed))
		b.block = yes
		goTo(taken)
		b.block = no
		goTo(passed)
	}
}

// foreseeFlag is for a branch that becomes a guard, which fails if the branch is taken or else if it is not. If it
// tests the result of a SetIf, the guard's state gets the value that this then has. So the flag need not be computed.
func (b *builder) foreseeFlag(instr *code.Instr, failsIfTaken bool) {
	flag := b.slots[instr.A.Index()]
	if flag.Op != ssa.SetIf || instr.Op != code.IfEqK && instr.Op != code.IfNeK || instr.Y != 0 {
		return
	}
	b.set(instr.A, b.Bool(failsIfTaken == (instr.Op == code.IfNeK)))
	b.state = b.capture(b.PC(b.index), b.liveBefore(b.index))
	b.set(instr.A, flag)
}

// fork ends the current block with an If, and returns its successors.
func (b *builder) fork(test *ssa.Value, likelihood float64) (yes, no *ssa.Block) {
	from := b.block.Add(test).Block
	yes, no = b.NewBlock(from.Frequency*likelihood), b.NewBlock(from.Frequency*(1-likelihood))
	from.Link(yes)
	from.Link(no)
	return yes, no
}

// multiway builds a switch. Its first target is the default.
func (b *builder) multiway(instr *code.Instr) {
	targets, key := b.Targets(b.index), b.get(instr.B, ssa.Int)
	keys := make([]int32, len(targets)-1)
	for n := range keys {
		keys[n] = int32(instr.Y) + int32(n)
		if instr.Op == code.LookupSwitch {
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
			successors[target] = len(from.Succs)
			b.block = b.NewBlock(from.Frequency * max(0.1, 1/float64(len(targets))))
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
