package opt

import (
	"math"
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// hoistInvariants moves out of each loop what does not change in it, guards included, and replaces the range checks
// of a counted loop by checks of its bounds.
//
// A guard that has moved leaves to the interpreter at the loop's start. It may fail where the original would not have
// run; then the loop is compiled again with more caution.
func hoistInvariants(f *function) {
	for _, loop := range f.Loops {
		// The builder starts every header with a Poll, whose state is that of the round to come.
		if i := slices.IndexFunc(loop.Header.Values, func(v *ssa.Value) bool { return v.Op == ssa.Poll }); i >= 0 {
			h := hoister{function: f, loop: loop, before: loop.Header.Preds[0], poll: loop.Header.Values[i]}
			h.run()
		}
	}
	if len(f.Loops) > 0 {
		f.Clean()
		numberValues(f)
	}
}

// The degrees of caution, which are how often a loop's hoisted guards have failed.
const (
	// bold also moves null checks and range checks that only some rounds reach.
	bold = iota
	// careful moves only the guards that every round reaches. With more caution than that, none moves.
	careful
)

// minHoistShare is the share of a loop's rounds in which a block must run for its values to be moved.
const minHoistShare = 0.1

type hoister struct {
	*function
	loop    *ssa.Loop
	before  *ssa.Block
	poll    *ssa.Value
	caution int
	stores  []*ssa.Value
	// clobbers is set if the loop may change any place in the heap.
	clobbers bool
	// entryState and entryObjects are the poll's as they are before the loop.
	entryState   *ssa.State
	entryObjects []*ssa.Object
}

func (h *hoister) run() {
	if h.options.Caution != nil {
		h.caution = h.options.Caution(h.poll.State)
	}
	for _, b := range h.loop.Blocks {
		for _, v := range b.Values {
			h.clobbers = h.clobbers || v.Clobbers()
			if v.Op == ssa.Store {
				h.stores = append(h.stores, v)
			}
		}
	}
	for _, b := range h.loop.Blocks {
		if b.Frequency >= minHoistShare*h.loop.Header.Frequency {
			b.Values = slices.DeleteFunc(slices.Clone(b.Values), h.hoist)
		}
	}
}

// hoist puts v, or what makes it needless, before the loop, and reports whether it did.
func (h *hoister) hoist(v *ssa.Value) bool {
	if !h.canMove(v) {
		return v.Op == ssa.Guard && h.predicate(v)
	}
	h.before.Insert(v)
	if v.Op == ssa.Guard {
		h.leaveFromEntry(v)
	}
	return true
}

func (h *hoister) canMove(v *ssa.Value) bool {
	if slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return !isInvariant(h.loop, arg) }) {
		return false
	}
	switch v.Op {
	case ssa.Guard:
		isNullCheck := v.Cond == ssa.Ne && v.Args[0].Type == ssa.Ref && v.Reason == abi.Expected
		return h.caution == bold && isNullCheck || h.caution <= careful && runsEveryRound(h.loop, v.Block)
	case ssa.Load:
		return !h.clobbers && !slices.ContainsFunc(h.stores, func(store *ssa.Value) bool { return overlaps(store, v) })
	default:
		return v.Op.Has(ssa.Pure)
	}
}

// leaveFromEntry makes a guard before the loop leave to the interpreter at the loop's start.
func (h *hoister) leaveFromEntry(guard *ssa.Value) {
	if h.entryState == nil {
		h.describeEntry()
	}
	guard.State, guard.Objects = h.entryState, h.entryObjects
	guard.Reason = abi.Hoisted
}

func (h *hoister) describeEntry() {
	first := func(v *ssa.Value) *ssa.Value {
		v = v.Base()
		if v.Op == ssa.Phi && v.Block == h.loop.Header {
			return v.Args[0]
		}
		return v
	}
	h.entryState = h.StateWith(h.poll.State, first)
	for _, object := range h.poll.Objects {
		before := &ssa.Object{Allocation: object.Allocation}
		for _, field := range object.Fields {
			store := *field
			store.Args = []*ssa.Value{field.Args[0], field.Args[1], first(field.Args[2])}
			before.Fields = append(before.Fields, &store)
		}
		h.entryObjects = append(h.entryObjects, before)
	}
}

// isRangeCheck also knows the two halves in which the library writes one. Since such a test may be an ordinary
// branch, it counts only until a guard fails.
func (h *hoister) isRangeCheck(check *ssa.Value) bool {
	index, limit := check.Args[0], check.Args[1]
	if index.Type != ssa.Int || !isInvariant(h.loop, limit) {
		return false
	}
	isHalf := check.Cond == ssa.Ge && limit.IsConst(0) || check.Cond == ssa.Lt && limit.Base().Op == ssa.Length
	return check.Cond == ssa.Below || isHalf && h.caution == bold && runsEveryRound(h.loop, check.Block)
}

// linearIndex is variable + offset or variable - offset, as op says, where the offset is invariant.
type linearIndex struct {
	variable, offset *ssa.Value
	op               ssa.Op
}

func (h *hoister) splitIndex(index *ssa.Value) linearIndex {
	switch index := index.Base(); {
	case index.Op == ssa.Add && isInvariant(h.loop, index.Args[0]):
		return linearIndex{index.Args[1].Base(), index.Args[0], ssa.Add}
	case (index.Op == ssa.Add || index.Op == ssa.Sub) && isInvariant(h.loop, index.Args[1]):
		return linearIndex{index.Args[0].Base(), index.Args[1], index.Op}
	default:
		return linearIndex{index, h.Const(ssa.Int, 0), ssa.Add}
	}
}

// predicate replaces the range check of counter ± invariant by checks before the loop, and reports whether it did.
func (h *hoister) predicate(check *ssa.Value) bool {
	if h.caution > careful || !h.isRangeCheck(check) {
		return false
	}
	index := h.splitIndex(check.Args[0])
	c, ok := counterOf(h.loop, index.variable, check.Block)
	if !ok || !runsEveryRound(h.loop, check.Block) && (h.caution > bold || !index.offset.IsConst(0)) {
		return false
	}
	check.ReplaceWith(h.add(ssa.Pi, ssa.Void, h.checkBounds(check, index, c)...))
	return true
}

// checkBounds returns guards before the loop which show that check holds for every value of the counter. They
// compute in longs, so that nothing overflows.
func (h *hoister) checkBounds(check *ssa.Value, index linearIndex, c counter) (guards []*ssa.Value) {
	long := func(k int64) *ssa.Value { return h.Const(ssa.Long, k) }
	widen := func(v *ssa.Value) *ssa.Value { return h.add(ssa.Convert, ssa.Long, v) }
	indexAt := func(count *ssa.Value) *ssa.Value { return h.add(index.op, ssa.Long, count, widen(index.offset)) }
	require := func(x *ssa.Value, cond ssa.Cond, y *ssa.Value) {
		guard := h.add(ssa.Guard, ssa.Void, x, y)
		guard.Cond = cond
		h.leaveFromEntry(guard)
		guards = append(guards, guard)
	}

	direction, within := int64(1), ssa.Le
	extreme := long(math.MaxInt32)
	if c.step <= 0 {
		direction, within = -1, ssa.Ge
		extreme = long(math.MinInt32)
	}
	last := h.add(ssa.Add, ssa.Long, widen(c.limit), long(c.slack-direction))
	first := widen(c.first)
	lowest, highest := first, last
	if c.step < 0 {
		lowest, highest = last, first
	}
	length := long(math.MaxInt32 + 1)
	if check.Cond != ssa.Ge {
		length = widen(check.Args[1])
	}
	require(indexAt(lowest), ssa.Ge, long(0))
	require(indexAt(highest), ssa.Lt, length)
	if !c.testsFirst {
		require(indexAt(first), ssa.Below, length)
	}
	// The counter must not wrap around.
	require(h.add(ssa.Add, ssa.Long, last, long(c.step)), within, extreme)
	require(h.add(ssa.Add, ssa.Long, first, long(c.step)), within, extreme)
	return guards
}

// add puts a new value before the loop.
func (h *hoister) add(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	v := h.New(op, t, args...)
	h.before.Insert(v)
	return v
}
