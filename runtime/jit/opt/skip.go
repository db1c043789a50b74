package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// skipRounds works out all but the last few rounds of each simple loop that does nothing but add invariants to its
// phis.
func skipRounds(f *function) { f.transformSimpleLoops(skip) }

func skip(s *simpleLoop) bool {
	if slices.ContainsFunc(s.body, (*ssa.Value).HasEffect) || slices.ContainsFunc(s.header.Phis, s.isNotLinear) {
		return false
	}
	long := func(k int64) *ssa.Value { return s.Const(ssa.Long, k) }
	one := s.Const(ssa.Int, 1)
	// In halves, so that nothing overflows: there are more rounds than 2 * ((high/2 - low/2 - 1) / step).
	low := s.addBefore(ssa.Shr, ssa.Long, s.convert(s.first, ssa.Long), one)
	high := s.addBefore(ssa.Shr, ssa.Long, s.convert(s.limit, ssa.Long), one)
	if s.step < 0 {
		low, high = high, low
	}
	distance := s.addBefore(ssa.Add, ssa.Long, s.addBefore(ssa.Sub, ssa.Long, high, low), long(-1))
	distance = s.addBefore(ssa.Max, ssa.Long, distance, long(0))
	pairs := s.addBefore(ssa.Div, ssa.Long, distance, long(max(s.step, -s.step)))
	rounds := s.addBefore(ssa.Shl, ssa.Long, pairs, one)
	for _, phi := range s.header.Phis {
		next := phi.Args[1]
		total := s.addBefore(ssa.Mul, phi.Type, s.convert(rounds, phi.Type), termOf(next, phi))
		phi.Args[0] = s.addBefore(next.Op, phi.Type, phi.Args[0], total)
	}
	s.header.Frequency = 0 // which keeps the other passes away
	return true
}

func (s *simpleLoop) isNotLinear(phi *ssa.Value) bool {
	term := termOf(phi.Args[1], phi)
	return term == nil || !s.isInvariant(term) || ssa.IsFloating(phi.Type)
}

// termOf returns what next adds to a phi or subtracts from it, or nil.
func termOf(next, phi *ssa.Value) *ssa.Value {
	if next.Op == ssa.Sub && next.Args[0] == phi {
		return next.Args[1]
	}
	if next.Op != ssa.Add || !slices.Contains(next.Args, phi) {
		return nil
	}
	return next.Args[1-slices.Index(next.Args, phi)]
}
