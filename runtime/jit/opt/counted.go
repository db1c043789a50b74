package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// What the passes on loops share: recognising counters, and loops that do nothing but count.

func isInvariant(loop *ssa.Loop, v *ssa.Value) bool { return !loop.Contains(v.Current().Block) }

// runsEveryRound reports whether b runs in each round that is completed.
func runsEveryRound(loop *ssa.Loop, b *ssa.Block) bool {
	return !slices.ContainsFunc(loop.Header.Preds[1:], func(latch *ssa.Block) bool { return !b.Dominates(latch) })
}

// counter is a header's phi that goes from first toward limit, which it never reaches, by a constant step.
type counter struct {
	phi, first, limit *ssa.Value
	// slack is added to limit, for a test that allows equality.
	step, slack int64
	// testsFirst is set if the loop tests the phi, and not its next value. Otherwise the first round is untested.
	testsFirst bool
}

// counterOf recognises a counter whose value is in range throughout the block at.
func counterOf(loop *ssa.Loop, phi *ssa.Value, at *ssa.Block) (c counter, ok bool) {
	if phi.Op != ssa.Phi || phi.Block != loop.Header || phi.Type != ssa.Int {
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
	return c, (tested == phi || tested == next) && (c.step > 0) == countsUp
}

// simpleLoop counts upward, with no branch in it and nothing that can leave, but for its test and its poll. Such a
// loop can have some of its rounds done ahead of it, in a faster way, and then do the rest itself.
type simpleLoop struct {
	*function
	counter
	header, before *ssa.Block
	poll           *ssa.Value
	// body is a round's values without the poll and the test.
	body []*ssa.Value
}

// transformSimpleLoops offers each simple loop that is not cold to transform, which reports whether it changed
// anything. The graph has been stripped.
func (f *function) transformSimpleLoops(transform func(*simpleLoop) bool) {
	changed := false
	for _, loop := range f.Loops {
		if s := f.asSimpleLoop(loop); s != nil && transform(s) {
			changed = true
		}
	}
	if changed {
		f.Clean()
	}
}

func (f *function) asSimpleLoop(loop *ssa.Loop) *simpleLoop {
	const maxStep = 1 << 10
	header := loop.Header
	poll := header.Values[0]
	if len(loop.Blocks) != 2 || len(header.Preds) != 2 || header.Frequency < 1 ||
		header.Control().Op != ssa.If || poll.Op != ssa.Poll || len(poll.Objects) > 0 {
		return nil
	}
	latch := loop.Blocks[1]
	body := slices.Concat(header.Body()[1:], latch.Body())
	if slices.ContainsFunc(body, func(v *ssa.Value) bool {
		return v.State != nil || v.Clobbers() || v.HasEffect() && v.Op != ssa.Store
	}) {
		return nil
	}
	for _, phi := range header.Phis {
		if c, ok := counterOf(loop, phi, latch); ok && c.step > 0 && c.step <= maxStep {
			return &simpleLoop{function: f, counter: c, header: header, before: header.Preds[0], poll: poll, body: body}
		}
	}
	return nil
}

func (s *simpleLoop) isInvariant(v *ssa.Value) bool { return isInvariant(s.header.Loop, v) }

// bound returns, before the loop, what the counter must be below to take so many more rounds and leave one to do.
func (s *simpleLoop) bound(rounds int64) *ssa.Value {
	wide := s.New(ssa.Convert, ssa.Long, s.limit)
	bound := s.New(ssa.Add, ssa.Long, wide, s.Const(ssa.Long, s.slack-rounds*s.step))
	s.before.Insert(wide, bound)
	return bound
}
