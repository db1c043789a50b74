package opt

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// simpleLoop counts, with no branch in it and nothing that can leave, but for its test, its poll and a
// fault. It can have some of its rounds done ahead of it, in a faster way, and then do the rest itself.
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
	header := loop.Header
	poll := header.Values[0]
	if len(loop.Blocks) != 2 || len(header.Preds) != 2 || header.Frequency < 1 ||
		header.Control().Op != ssa.If || poll.Op != ssa.Poll || len(poll.Objects) > 0 {
		return nil
	}
	latch := loop.Blocks[1]
	body := slices.Concat(header.Body()[1:], latch.Body())
	if slices.ContainsFunc(body, preventsSimpleLoop) {
		return nil
	}
	for _, phi := range header.Phis {
		if c, ok := counterOf(loop, phi, latch); ok {
			return &simpleLoop{function: f, counter: c, header: header, before: header.Preds[0], poll: poll, body: body}
		}
	}
	return nil
}

func preventsSimpleLoop(v *ssa.Value) bool {
	if v.Access.Space == ssa.Raw || v.Op == ssa.KeepAlive {
		return len(v.Objects) > 0
	}
	return v.State != nil || v.Clobbers() || v.HasEffect() && v.Op != ssa.Store
}

func (s *simpleLoop) isInvariant(v *ssa.Value) bool { return isInvariant(s.header.Loop, v) }

// addBefore puts a new value before the loop.
func (s *simpleLoop) addBefore(op ssa.Op, t ssa.Type, args ...*ssa.Value) *ssa.Value {
	return s.insertInto(s.before, op, t, args...)
}

// convert returns an integer as one of the type, before the loop.
func (s *simpleLoop) convert(v *ssa.Value, t ssa.Type) *ssa.Value {
	if v.Type == t {
		return v
	}
	return s.addBefore(ssa.Convert, t, v)
}

// bound returns, before a loop that counts in ints, what the counter must not have reached to take so many more rounds
// and leave one to do.
func (s *simpleLoop) bound(rounds int64) *ssa.Value {
	return s.addBefore(ssa.Add, ssa.Long, s.convert(s.limit, ssa.Long), s.Const(ssa.Long, s.slack-rounds*s.step))
}
