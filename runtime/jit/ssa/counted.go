package ssa

import "slices"

// straight is a counted loop with no branch in it and nothing that can leave, but for its test and its poll. Such a
// loop can have some of its rounds done ahead of it, in a faster way, and then do the rest itself.
type straight struct {
	*Func
	header, before *Block
	poll           *Value
	// The counter goes up by step for as long as its next value is below limit + slack.
	counter, limit *Value
	step, slack    int64
	// body is a round's values without the poll and the test.
	body []*Value
}

func (f *Func) straightLoop(loop *Loop) *straight {
	header := loop.Header
	test := header.Control()
	if len(loop.Blocks) != 2 || len(header.Preds) != 2 || test.Op != If || header.Values[0].Op != Poll {
		return nil
	}
	latch := loop.Blocks[1]
	s := &straight{Func: f, header: header, before: header.Preds[0], poll: header.Values[0]}
	s.body = slices.Concat(header.Values[1:len(header.Values)-1], latch.Values[:len(latch.Values)-1])
	if len(s.poll.Objects) > 0 || slices.ContainsFunc(s.body, func(v *Value) bool { return v.State != nil || v.clobbers() || v.Op > Store }) {
		return nil
	}
	h := hoister{Func: f, loop: loop}
	for _, phi := range header.Phis {
		if c, ok := h.counterOf(phi, latch.Control()); ok && c.step > 0 && c.step <= 1<<10 {
			s.counter, s.limit, s.step, s.slack = phi, c.limit, c.step, c.slack
			return s
		}
	}
	return nil
}

func (s *straight) isInvariant(v *Value) bool { return !s.header.Loop.Contains(v.Block) }

// speedUpLoops vectorises or unrolls the straight loops. It runs after lowering.
func speedUpLoops(f *Func) {
	changed := false
	for _, loop := range f.Loops {
		if s := f.straightLoop(loop); s != nil && loop.Header.Frequency >= 1 {
			changed = s.vectorize() || s.unroll() || changed
		}
	}
	if changed {
		clean(f)
	}
}

// roomFor ends b with an If that holds while a value of the counter is below a bound.
func (s *straight) roomFor(b *Block, from, bound *Value) {
	wide := b.Add(s.New(Convert, Long, from))
	b.Add(s.New(If, Void, wide, bound)).Cond = Lt
}

// bound returns, before the loop, what the counter must be below to take so many more rounds and leave one to do.
func (s *straight) bound(rounds int64) *Value {
	wide := s.New(Convert, Long, s.limit)
	bound := s.New(Add, Long, wide, s.Const(Long, s.slack-rounds*s.step))
	s.before.insert(wide, bound)
	return bound
}

// unroll puts a loop with several rounds in each of its own before a short loop.
func (s *straight) unroll() bool {
	const rounds, maxBody = 4, 16
	if len(s.body) > maxBody {
		return false
	}
	frequency := s.before.Frequency
	bound := s.bound(rounds)
	edge := func(from, to *Block, frequency float64) {
		b := s.NewBlock(frequency)
		b.Add(s.New(Goto, Void))
		from.Link(b)
		b.Link(to)
	}
	unrolled, join := s.NewBlock(s.header.Frequency), s.NewBlock(frequency)
	s.before.Values, s.before.Succs = s.before.Values[:len(s.before.Values)-1], nil
	s.roomFor(s.before, s.counter.Args[0], bound)
	edge(s.before, unrolled, 0.9*frequency)
	edge(s.before, join, 0.1*frequency)

	copies := make(map[*Value]*Value)
	copyOf := func(v *Value) *Value { return pick(copies[v] != nil, copies[v], v) }
	for _, phi := range s.header.Phis {
		copies[phi] = unrolled.AddPhi(s.New(Phi, phi.Type, phi.Args[0]))
	}
	unrolled.Add(s.New(Poll, Void)).State = s.stateWith(s.poll.State, copyOf)
	var known memory // one round often reads what the one before has read or written
	for range rounds {
		for _, v := range s.body {
			clone := s.New(v.Op, v.Type)
			id := clone.ID
			*clone = *v
			clone.ID, clone.Args = id, nil
			for _, arg := range v.Args {
				clone.Args = append(clone.Args, copyOf(arg))
			}
			if copies[v] = s.Simplify(clone); copies[v] == clone {
				copies[v] = known.access(clone)
			}
			if copies[v] == clone {
				unrolled.Add(clone)
			}
		}
		var next []*Value
		for _, phi := range s.header.Phis {
			next = append(next, copyOf(phi.Args[1]))
		}
		for i, phi := range s.header.Phis {
			copies[phi] = next[i]
		}
	}
	s.roomFor(unrolled, copies[s.counter], bound)
	edge(unrolled, unrolled, 0.9*unrolled.Frequency)
	edge(unrolled, join, frequency)
	for i, phi := range s.header.Phis {
		unrolled.Phis[i].Args = append(unrolled.Phis[i].Args, copies[phi])
		phi.Args[0] = join.AddPhi(s.New(Phi, phi.Type, phi.Args[0], copies[phi]))
	}
	join.Add(s.New(Goto, Void))
	join.Succs, s.header.Preds[0] = []*Block{s.header}, join
	return true
}
