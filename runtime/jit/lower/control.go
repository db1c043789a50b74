package lower

import (
	"slices"

	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// comparison returns the test for an integer or floating condition on a step's first two arguments.
func (f *function) comparison(s *regalloc.Step, c ssa.Cond) Test {
	x, y := s.In[0], s.In[1]
	size := SizeOf(x.Type)
	if f.isNumber(y.Value) && c.IsInteger() && f.IsImmediate(y.Aux) { // even while a register has it
		return Compare(size, R(x.Reg), c, Const(y.Aux))
	}
	return Compare(size, R(x.Reg), c, f.operand(y))
}

// branch jumps to target if c holds of the step's arguments.
func (f *function) branch(s *regalloc.Step, c ssa.Cond, target Label) {
	if c.Kind() == ssa.TypeTest {
		f.branchOnType(s, c, target)
	} else {
		f.JumpIf(f.unfold(f.comparison(s, c), s), target)
		f.accessed()
	}
}

func (f *function) setIf(s *regalloc.Step) {
	if s.Cond.Kind() != ssa.TypeTest {
		f.SetIf(f.comparison(s, s.Cond), s.Reg)
		return
	}
	no, done := f.NewLabel(), f.NewLabel()
	f.branchOnType(s, s.Cond.Not(), no)
	f.Move(Int32, R(s.Reg), Const(1))
	f.Jump(done)
	f.Bind(no)
	f.Move(Int32, R(s.Reg), Const(0))
	f.Bind(done)
}

// choose writes a Select.
func (f *function) choose(s *regalloc.Step) {
	size := SizeOf(s.Type)
	f.load(f.Result, s.In[3])
	f.MoveIf(f.comparison(s, s.Cond), size, f.Result, f.operand(s.In[2]))
	f.copyTo(size, s.Reg, f.Result)
}

// likelyFirst returns the blocks in the order of the code. What only the unlikely way of a branch leads to comes last,
// so that the likely way takes no jump.
func likelyFirst(graph *ssa.Func) []*ssa.Block {
	const unlikelyShare = 0.3
	isUnlikely := make([]bool, graph.BlockCount())
	var likely, unlikely []*ssa.Block
	for _, b := range graph.Blocks {
		isLikelyEntry := func(pred *ssa.Block) bool {
			isRareArm := pred.Control().Op == ssa.If && pred.Loop == b.Loop &&
				b.Frequency < unlikelyShare*pred.Frequency
			return !isUnlikely[pred.ID] && !isRareArm && pred.ID < b.ID
		}
		isUnlikely[b.ID] = len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, isLikelyEntry)
		if isUnlikely[b.ID] {
			unlikely = append(unlikely, b)
		} else {
			likely = append(likely, b)
		}
	}
	return append(likely, unlikely...)
}

// onlyJumps reports whether a block would be nothing but a jump, and so is left out.
func (f *function) onlyJumps(b *ssa.Block) bool {
	return len(b.Values) == 1 && b.Control().Op == ssa.Goto && len(b.Phis) == 0 && len(b.Preds) > 0 &&
		len(f.Plans[b.ID].Exit) == 0
}

// destination returns the block to jump to for b.
func (f *function) destination(b *ssa.Block) *ssa.Block {
	for f.onlyJumps(b) {
		b = b.Succs[0]
	}
	return b
}

func (f *function) labelOf(b *ssa.Block) Label { return f.labels[f.destination(b).ID] }

func (f *function) isNext(b *ssa.Block) bool { return f.destination(b) == f.next }

func (f *function) jumpTo(b *ssa.Block) {
	switch to := f.destination(b); {
	case to == f.next:
	case isDispatchLoop(to):
		f.steps(to)
	default:
		f.Jump(f.labelOf(b))
	}
}

// isDispatchLoop reports whether a block is the short head of an interpreter's loop. Each case gets a copy of that in
// place of a jump, so the processor also predicts each case's successor by itself.
func isDispatchLoop(b *ssa.Block) bool {
	const longest, fewestCases = 10, 5
	isDense := len(b.Keys) >= fewestCases && int64(b.Keys[len(b.Keys)-1])-int64(b.Keys[0]) < sparse*int64(len(b.Keys))
	return b.IsHeader() && b.Control().Op == ssa.Switch && len(b.Values) <= longest && isDense
}

// sparse is the ratio of a switch's span to its keys from which it gets no table.
const sparse = 4

// fork writes an If. It falls through to the next block, or else takes the likelier one with a single jump.
func (f *function) fork(s *regalloc.Step) {
	c := s.Cond
	taken, other := s.Block.Succs[0], s.Block.Succs[1]
	if f.isNext(taken) || !f.isNext(other) && other.Frequency > taken.Frequency {
		c = c.Not()
		taken, other = other, taken
	}
	f.branch(s, c, f.labelOf(taken))
	f.jumpTo(other)
}

// dispatch writes a switch: a table where the keys are dense, and a binary search down to those.
func (f *function) dispatch(b *ssa.Block, key Reg, keys []int32, targets []int) {
	const few = 3
	otherwise := f.labelOf(b.Succs[0])
	lowest := int64(keys[0])
	switch span := int64(keys[len(keys)-1]) - lowest; {
	case len(keys) <= few:
		for i, k := range keys {
			f.JumpIf(Compare(Int32, R(key), ssa.Eq, Const(int64(k))), f.labelOf(b.Succs[targets[i]]))
		}
		f.Jump(otherwise)
	case span < sparse*int64(len(keys)):
		table := make([]Label, span+1)
		for i := range table {
			table[i] = otherwise
		}
		for i, k := range keys {
			table[int64(k)-lowest] = f.labelOf(b.Succs[targets[i]])
		}
		f.Op(ssa.Add, Int32, f.Temp, key, Const(-lowest))
		f.JumpIf(Compare(Int32, R(f.Temp), ssa.Above, Const(span)), otherwise)
		f.JumpTable(table)
	default:
		middle, upper := len(keys)/2, f.NewLabel()
		f.JumpIf(Compare(Int32, R(key), ssa.Ge, Const(int64(keys[middle]))), upper)
		f.dispatch(b, key, keys[:middle], targets[:middle])
		f.Bind(upper)
		f.dispatch(b, key, keys[middle:], targets[middle:])
	}
}
