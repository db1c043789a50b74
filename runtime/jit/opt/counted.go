package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// What the passes on loops share: recognising counters.

func isInvariant(loop *ssa.Loop, v *ssa.Value) bool { return !loop.Contains(v.Current().Block) }

func isInnermost(loop *ssa.Loop) bool {
	return !slices.ContainsFunc(loop.Blocks, func(b *ssa.Block) bool { return b.Loop != loop })
}

// runsEveryRound reports whether b runs in each round that is completed.
func runsEveryRound(loop *ssa.Loop, b *ssa.Block) bool {
	return !slices.ContainsFunc(loop.Header.Preds[1:], func(latch *ssa.Block) bool { return !b.Dominates(latch) })
}

// counter is a header's phi, an int or a long, that goes from first toward limit, which it never reaches, by a constant
// step.
type counter struct {
	phi, first, limit *ssa.Value
	// slack is added to limit, for a test that allows equality.
	step, slack int64
	// testsFirst is set if the loop tests the phi, and not its next value. Otherwise the first round is untested.
	testsFirst bool
}

const maxStep = 1 << 20

// counterOf recognises a counter whose value is in range throughout the block at.
func counterOf(loop *ssa.Loop, phi *ssa.Value, at *ssa.Block) (c counter, ok bool) {
	if phi.Op != ssa.Phi || phi.Block != loop.Header || phi.Type != ssa.Int && phi.Type != ssa.Long {
		return c, false
	}
	next := phi.Args[1].Base()
	if next.Op != ssa.Add || next.Args[0].Base() != phi || next.Args[1].Op != ssa.Const ||
		slices.ContainsFunc(phi.Args[2:], func(v *ssa.Value) bool { return v.Base() != next }) {
		return c, false
	}
	for _, b := range loop.Blocks {
		test := b.Control()
		if test.Op != ssa.If || test.Cond.Kind() != ssa.Signed {
			continue
		}
		staysIfTrue := loop.Contains(b.Taken(true))
		if staysIfTrue == loop.Contains(b.Taken(false)) {
			continue
		}
		stay := b.Taken(staysIfTrue)
		c, ok = counterTestedBy(test, test.Cond.Is(staysIfTrue), phi, next)
		if ok && isInvariant(loop, c.limit) && runsEveryRound(loop, stay) && (!c.testsFirst || stay.Dominates(at)) {
			return c, true
		}
	}
	return c, false
}

// counterTestedBy reads a test whose operands keep the loop going while cond holds of them.
func counterTestedBy(test *ssa.Value, cond ssa.Cond, phi, next *ssa.Value) (c counter, ok bool) {
	tested, limit := test.Args[0].Base(), test.Args[1]
	if limit.Base() == phi || limit.Base() == next {
		tested, limit = limit.Base(), test.Args[0]
		cond = cond.Mirrored()
	}
	c = counter{phi: phi, first: phi.Args[0], limit: limit, step: next.Args[1].Aux, testsFirst: tested == phi}
	switch cond {
	case ssa.Le:
		c.slack = 1
	case ssa.Ge:
		c.slack = -1
	}
	countsUp := cond == ssa.Lt || cond == ssa.Le
	isSmall := c.step != 0 && -maxStep <= c.step && c.step <= maxStep
	return c, (tested == phi || tested == next) && (c.step > 0) == countsUp && isSmall
}
