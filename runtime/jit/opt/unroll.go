package opt

import "govm/runtime/jit/ssa"

const unrolledRounds, maxUnrolledBody = 4, 16

// unrollLoops puts before each short simple loop one that does several of its rounds at a time:
//
//	before -> unrolled -> join -> header
//	   \__________________/
func unrollLoops(f *function) { f.transformSimpleLoops(unroll) }

func unroll(s *simpleLoop) bool {
	if len(s.body) > maxUnrolledBody || s.header.IsRemainder || s.phi.Type != ssa.Int {
		return false
	}
	frequency := s.before.Frequency
	bound := s.bound(unrolledRounds)
	unrolled := s.NewBlock(s.header.Frequency)
	join := s.NewBlock(frequency)
	s.before.Values, s.before.Succs = s.before.Body(), nil
	s.branchIfShort(s.before, s.first, bound)
	s.NewEdge(s.before, unrolled, 0.9*frequency)
	s.NewEdge(s.before, join, 0.1*frequency)

	u := unroller{simpleLoop: s, block: unrolled, copies: make(map[*ssa.Value]*ssa.Value)}
	for _, phi := range s.header.Phis {
		u.copies[phi] = unrolled.AddPhi(s.New(ssa.Phi, phi.Type, phi.Args[0]))
	}
	poll := unrolled.Add(s.New(ssa.Poll, ssa.Void))
	poll.State = s.StateWith(s.poll.State, u.copyOf)
	for range unrolledRounds {
		u.copyRound()
	}
	s.branchIfShort(unrolled, u.copies[s.phi], bound)
	s.NewEdge(unrolled, unrolled, 0.9*unrolled.Frequency)
	s.NewEdge(unrolled, join, frequency)

	for i, phi := range s.header.Phis {
		unrolled.Phis[i].Args = append(unrolled.Phis[i].Args, u.copies[phi])
		phi.Args[0] = join.AddPhi(s.New(ssa.Phi, phi.Type, phi.Args[0], u.copies[phi]))
	}
	join.Add(s.New(ssa.Goto, ssa.Void))
	join.Succs = []*ssa.Block{s.header}
	s.header.Preds[0] = join
	return true
}

// branchIfShort ends b with an If that holds while a value of the counter has not reached a bound.
func (s *simpleLoop) branchIfShort(b *ssa.Block, count, bound *ssa.Value) {
	wide := b.Add(s.New(ssa.Convert, ssa.Long, count))
	test := b.Add(s.New(ssa.If, ssa.Void, wide, bound))
	test.Cond = ssa.Lt
	if s.step < 0 {
		test.Cond = ssa.Gt
	}
}

type unroller struct {
	*simpleLoop
	block *ssa.Block
	// copies gives each of the loop's values as it is in the round in hand.
	copies map[*ssa.Value]*ssa.Value
	// known saves loads: one round often reads what the one before has read or written.
	known memory
}

func (u *unroller) copyOf(v *ssa.Value) *ssa.Value {
	if clone := u.copies[v]; clone != nil {
		return clone
	}
	return v
}

func (u *unroller) copyRound() {
	for _, v := range u.body {
		u.copies[v] = u.copyValue(v)
	}
	// The phis take their next values all at once.
	var next []*ssa.Value
	for _, phi := range u.header.Phis {
		next = append(next, u.copyOf(phi.Args[1]))
	}
	for i, phi := range u.header.Phis {
		u.copies[phi] = next[i]
	}
}

func (u *unroller) copyValue(v *ssa.Value) *ssa.Value {
	clone := u.Clone(v)
	for i, arg := range clone.Args {
		clone.Args[i] = u.copyOf(arg)
	}
	u.mapKept(clone, u.copyOf)
	if simpler := u.Simplify(clone); simpler != clone {
		return simpler
	}
	if known := u.known.access(clone); known != clone {
		return known
	}
	return u.block.Add(clone)
}
