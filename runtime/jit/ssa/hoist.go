package ssa

import (
	"math"
	"slices"

	"govm/runtime/jit/abi"
)

// hoistInvariants moves out of each loop what does not change in it, guards included, and replaces the range checks
// of a counted loop by checks of its bounds. A guard that has moved may fail where the original would not have run;
// then the loop is compiled again with more caution.
func hoistInvariants(f *Func) {
	for _, loop := range f.Loops {
		// The builder starts every header with a Poll, whose state is that of the round to come.
		if i := slices.IndexFunc(loop.Header.Values, func(v *Value) bool { return v.Op == Poll }); i >= 0 {
			h := hoister{Func: f, loop: loop, before: loop.Header.Preds[0], poll: loop.Header.Values[i]}
			h.run()
		}
	}
	if len(f.Loops) > 0 {
		clean(f)
		numberValues(f)
	}
}

type hoister struct {
	*Func
	loop    *Loop
	before  *Block
	poll    *Value
	caution int
	stores  []*Value
	opaque  bool // the loop may change anything
	// entry is the poll's state as it is before the loop.
	entry *Value
}

func (h *hoister) run() {
	if h.Caution != nil {
		h.caution = h.Caution(h.poll.State)
	}
	for _, b := range h.loop.Blocks {
		for _, v := range b.Values {
			if h.opaque = h.opaque || v.clobbers(); v.Op == Store {
				h.stores = append(h.stores, v)
			}
		}
	}
	for _, b := range h.loop.Blocks {
		if b.Frequency < 5*coldShare*h.loop.Header.Frequency {
			continue
		}
		b.Values = slices.DeleteFunc(slices.Clone(b.Values), func(v *Value) bool {
			if !h.canMove(v) {
				return v.Op == Guard && h.predicate(v)
			}
			if h.before.insert(v); v.Op == Guard {
				h.leaveFromEntry(v)
			}
			return true
		})
	}
}

func (h *hoister) isInvariant(v *Value) bool { return !h.loop.Contains(v.current().Block) }

// everyRound reports whether b runs in each round that is completed.
func (h *hoister) everyRound(b *Block) bool {
	return !slices.ContainsFunc(h.loop.Header.Preds[1:], func(latch *Block) bool { return !b.dominates(latch) })
}

func (h *hoister) canMove(v *Value) bool {
	if slices.ContainsFunc(v.Args, func(arg *Value) bool { return !h.isInvariant(arg) }) {
		return false
	}
	switch v.Op {
	case Guard:
		isNullCheck := v.Cond == Ne && v.Args[0].Type == Ref && v.Reason == abi.Expected
		return h.caution == 0 && isNullCheck || h.caution < 2 && h.everyRound(v.Block)
	case Load:
		return !h.opaque && !slices.ContainsFunc(h.stores, func(store *Value) bool { return overlaps(store, v) })
	default:
		return v.Op.isPure()
	}
}

// leaveFromEntry makes a guard before the loop leave to the interpreter at the loop's start.
func (h *hoister) leaveFromEntry(guard *Value) {
	if h.entry == nil {
		first := func(v *Value) *Value {
			if v = v.Base(); v.Op == Phi && v.Block == h.loop.Header {
				return v.Args[0]
			}
			return v
		}
		h.entry = &Value{State: h.stateWith(h.poll.State, first)}
		for _, object := range h.poll.Objects {
			before := &Object{Allocation: object.Allocation}
			for _, field := range object.Fields {
				store := *field
				store.Args = []*Value{field.Args[0], field.Args[1], first(field.Args[2])}
				before.Fields = append(before.Fields, &store)
			}
			h.entry.Objects = append(h.entry.Objects, before)
		}
	}
	guard.State, guard.Objects, guard.Reason = h.entry.State, h.entry.Objects, abi.Hoisted
}

// counter is a header's phi that goes from first toward limit, which it never reaches, by a constant step.
type counter struct {
	first, limit *Value
	// slack is added to limit, for a test that allows equality.
	step, slack int64
	// testsFirst is set if the test comes before the check. Otherwise the first round is untested.
	testsFirst bool
}

// counterOf recognises a counter whose value is in range wherever check runs.
func (h *hoister) counterOf(phi, check *Value) (c counter, ok bool) {
	if phi.Op != Phi || phi.Block != h.loop.Header || phi.Type != Int {
		return c, false
	}
	next := phi.Args[1].Base()
	if next.Op != Add || next.Args[0].Base() != phi || next.Args[1].Op != Const || slices.ContainsFunc(phi.Args[2:], func(v *Value) bool { return v.Base() != next }) {
		return c, false
	}
	c.first, c.step = phi.Args[0], next.Args[1].Aux
	for _, b := range h.loop.Blocks {
		test := b.Control()
		if test.Op != If || test.Cond < Lt || test.Cond > Gt || h.loop.Contains(b.Succs[0]) == h.loop.Contains(b.Succs[1]) {
			continue
		}
		stay, cond := b.Succs[0], test.Cond
		if !h.loop.Contains(stay) {
			stay, cond = b.Succs[1], cond.Not()
		}
		if c.limit, c.testsFirst, c.slack, ok = h.limitOf(test, cond, phi, next, c.step); ok && h.everyRound(stay) && (!c.testsFirst || stay.dominates(check.Block)) {
			return c, true
		}
	}
	return c, false
}

// limitOf reads a test whose condition keeps the loop going.
func (h *hoister) limitOf(test *Value, cond Cond, phi, next *Value, step int64) (limit *Value, testsFirst bool, slack int64, ok bool) {
	tested, limit := test.Args[0].Base(), test.Args[1]
	if limit.Base() == phi || limit.Base() == next {
		tested, limit, cond = limit.Base(), test.Args[0], cond.mirrored()
	}
	if cond == Le || cond == Ge {
		slack = pick[int64](cond == Le, 1, -1)
	}
	return limit, tested == phi, slack, (tested == phi || tested == next) && h.isInvariant(limit) && (step > 0) == (cond == Lt || cond == Le)
}

// isRangeCheck also knows the two halves in which the library writes one. Since such a test may be an ordinary
// branch, it counts only until a guard fails.
func (h *hoister) isRangeCheck(check *Value) bool {
	isHalf := check.Cond == Ge && check.Args[1].IsConst(0) || check.Cond == Lt && check.Args[1].Base().Op == Length
	return check.Args[0].Type == Int && h.isInvariant(check.Args[1]) && (check.Cond == Below || isHalf && h.caution == 0 && h.everyRound(check.Block))
}

// predicate replaces the range check of counter ± invariant by checks before the loop, and reports whether it did.
func (h *hoister) predicate(check *Value) bool {
	if !h.isRangeCheck(check) || h.caution >= 2 || h.caution > 0 && !h.everyRound(check.Block) {
		return false
	}
	phi, offset, shift := check.Args[0].Base(), h.Const(Int, 0), Add
	for i := range 2 {
		if (phi.Op == Add || phi.Op == Sub && i == 1) && h.isInvariant(phi.Args[i]) {
			phi, offset, shift = phi.Args[1-i].Base(), phi.Args[i], phi.Op
			break
		}
	}
	c, ok := h.counterOf(phi, check)
	if !ok || !h.everyRound(check.Block) && !offset.IsConst(0) {
		return false
	}
	// In longs, so that nothing overflows.
	add := func(op Op, t Type, args ...*Value) *Value {
		v := h.New(op, t, args...)
		h.before.insert(v)
		return v
	}
	plus := func(v *Value, k int64) *Value { return add(Add, Long, add(Convert, Long, v), h.Const(Long, k)) }
	var proofs []*Value
	require := func(x *Value, cond Cond, y *Value) {
		guard := add(Guard, Void, x, y)
		guard.Cond, proofs = cond, append(proofs, guard)
		h.leaveFromEntry(guard)
	}
	toward := pick[int64](c.step > 0, 1, -1)
	last := plus(c.limit, c.slack-toward)
	lowest, highest := plus(c.first, 0), last
	if c.step < 0 {
		lowest, highest = highest, lowest
	}
	shifted := func(v *Value) *Value { return add(shift, Long, v, plus(offset, 0)) }
	length := h.Const(Long, math.MaxInt32+1)
	if check.Cond != Ge {
		length = plus(check.Args[1], 0)
	}
	require(shifted(lowest), Ge, h.Const(Long, 0))
	require(shifted(highest), Lt, length)
	if !c.testsFirst {
		require(shifted(plus(c.first, 0)), Below, length)
	}
	// The counter must not wrap around.
	for _, end := range [...]*Value{last, plus(c.first, 0)} {
		require(add(Add, Long, end, h.Const(Long, c.step)), pick(c.step > 0, Le, Ge), h.Const(Long, pick[int64](c.step > 0, math.MaxInt32, math.MinInt32)))
	}
	check.replacement = add(Pi, Void, proofs...)
	return true
}
