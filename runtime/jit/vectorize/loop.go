// Package vectorize makes loops do many rounds at once.
//
// A loop stays as it is. Before it comes code that does some of its rounds with vectors, and hands it the values with
// which the next round begins. So the loop itself does the last rounds, and all that is rare: it leaves, throws and
// deoptimises. Nothing is guessed. Where arrays overlap or are too short, fewer rounds or none are done ahead.
//
//	loop.go, linear.go, reductions.go  decide whether a loop will do
//	reroll.go                          finds the statements that are alike in one that was unrolled by hand
//	strip.go                           counts the rounds that are sure to complete, and checks for overlaps
//	stage.go                           makes the loops over vectors
//	round.go, lanes.go, span.go        translate the body, its branches as masks
//
// Invariants:
//   - A round is done ahead only if it would run to its end. A test that may leave comes before the first store.
//   - Vectors and addresses of elements are live only where there is no safepoint.
//
// Nothing here reaches a safepoint.
package vectorize

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// Options say what to vectorise for.
type Options struct {
	Unit simd.Unit
	// Thorough also takes loops that branch or search, and spends more code on each.
	Thorough bool
}

const (
	maxBody = 240
	// maxLeavingShare is how often a search may end in a round, going by the profile.
	maxLeavingShare = 1.0 / 16
)

// Loops vectorises the innermost loops that are not cold. The graph has no Pis.
func Loops(f *ssa.Func, options Options) {
	changed := false
	for _, natural := range f.Loops {
		l := loop{Func: f, Loop: natural, Options: options, members: 1}
		if options.Unit.LoopSize > 0 && l.hasSimpleShape() && l.analyse() {
			l.transform()
			changed = true
		}
	}
	if changed {
		f.Clean()
	}
}

// loop is what is known of one loop.
type loop struct {
	*ssa.Func
	*ssa.Loop
	Options
	poll *ssa.Value
	size int
	// steps has the header's phis that change by a constant. The others are reductions.
	steps      map[*ssa.Value]int64
	reductions []reduction
	// extremes has the Min or the Max for each choice that is one.
	extremes map[*ssa.Value]*ssa.Value
	// limits are the conditions for going on that can be counted out ahead, and exits those that cannot.
	limits, exits []test
	accesses      []*access
	// direction is 1 if the accesses go up through memory, and -1 if they go down.
	direction int64
	// members is how many lanes one round takes (reroll.go).
	members int64
}

// test is a condition that is looked at in a block.
type test struct {
	x, y  *ssa.Value
	cond  ssa.Cond
	block *ssa.Block
}

func testOf(v *ssa.Value, outcome bool) test {
	return test{v.Args[0], v.Args[1], v.Cond.Is(outcome), v.Block}
}

// access is a Load or a Store of the loop.
type access struct {
	*ssa.Value
	// size is that of the element, and spread how many of those it moves on in a round.
	size, spread int64
	// isFixed is set for a load of the same place in every round.
	isFixed bool
	// The place is so many bytes past that of the leader, which may be the access itself.
	leader   *access
	distance int64
}

func (a *access) hasGaps() bool { return a.spread > 1 }

// laneSize is that of the element and the gap after it.
func (a *access) laneSize() int64 { return a.size * max(a.spread, 1) }

// readsAcrossGaps reports whether each access that has gaps can load those too, in the high bytes of its lanes.
func (l *loop) readsAcrossGaps() bool {
	return !slices.ContainsFunc(l.accesses, func(a *access) bool {
		fits := isPowerOfTwo(a.spread) && a.laneSize() <= 8
		return a.hasGaps() && (a.Op == ssa.Store || a.Access.Space == ssa.Raw || !fits)
	})
}

func (l *loop) isInvariant(v *ssa.Value) bool { return !l.Contains(v.Block) }

func (l *loop) runsEveryRound(b *ssa.Block) bool { return b.Dominates(l.Header.Preds[1]) }

func (l *loop) stores() (count int) {
	for _, a := range l.accesses {
		if a.Op == ssa.Store {
			count++
		}
	}
	return count
}

// hasSimpleShape is the quick look that turns most loops away.
func (l *loop) hasSimpleShape() bool {
	if len(l.Header.Preds) != 2 || l.Header.Frequency < 1 || !l.Thorough && len(l.Loop.Blocks) > 2 {
		return false
	}
	for _, b := range l.Loop.Blocks {
		l.size += len(b.Values)
		if b.Loop != l.Loop || slices.ContainsFunc(b.Values, isObstacle) {
			return false
		}
	}
	l.poll = l.Header.Values[0]
	return l.size <= maxBody && l.poll.Op == ssa.Poll
}

// isObstacle includes the tests of references, since an array is read ahead on the strength of its length alone.
func isObstacle(v *ssa.Value) bool {
	switch v.Op {
	case ssa.Load, ssa.Store:
		space := v.Access.Space
		return space != ssa.Element && space != ssa.Raw || v.Access.Kind == 'L' || v.Access.Lanes > 0
	case ssa.Guard, ssa.If:
		return v.Args[0].Type == ssa.Ref
	case ssa.Poll:
		return v != v.Block.Loop.Header.Values[0]
	default:
		return v.Op != ssa.Goto && !v.Op.Has(ssa.Pure)
	}
}

func (l *loop) analyse() bool {
	l.findSteps()
	if !l.findReductions() || l.pollNamesVaryingFields() {
		return false
	}
	for _, b := range l.Loop.Blocks {
		for _, v := range b.Values {
			if !l.note(v) {
				return false
			}
		}
	}
	if slices.ContainsFunc(l.accesses, (*access).hasGaps) && (!l.Thorough || !l.reroll() && !l.readsAcrossGaps()) {
		return false
	}
	hasWork := l.stores() > 0 || len(l.reductions) > 0 || len(l.exits) > 0
	return hasWork && l.direction != 0 && len(l.limits) > 0 && !slices.ContainsFunc(l.accesses, l.cannotGoAhead)
}

func (l *loop) pollNamesVaryingFields() bool {
	return slices.ContainsFunc(l.poll.Objects, func(object *ssa.Object) bool {
		return slices.ContainsFunc(object.Fields, func(field *ssa.Value) bool { return !l.isInvariant(field.Args[2]) })
	})
}

// note takes down a value's accesses and ways out, and reports whether they will do.
func (l *loop) note(v *ssa.Value) bool {
	switch b := v.Block; {
	case v.Op == ssa.Load || v.Op == ssa.Store:
		return l.noteAccess(v)
	case v.Op == ssa.Guard:
		return l.noteExit(testOf(v, true), 0)
	case v.Op == ssa.If && !(l.Contains(b.Succs[0]) && l.Contains(b.Succs[1])):
		stays := l.Contains(b.Taken(true))
		return l.noteExit(testOf(v, stays), b.Taken(!stays).Frequency/l.Header.Frequency)
	}
	return true
}

// noteExit takes the condition for staying in the loop, and the share of the rounds in which it fails.
func (l *loop) noteExit(stay test, share float64) bool {
	if l.noteLimit(stay) {
		return true
	}
	l.exits = append(l.exits, stay)
	return l.Thorough && l.stores() == 0 && share <= maxLeavingShare
}

func (l *loop) noteAccess(v *ssa.Value) bool {
	a := &access{Value: v, size: int64(class.SizeOf(string(v.Access.Kind)))}
	step, isLinear := l.stepOf(v.Args[1])
	stride := step * int64(v.Access.Scale)
	switch {
	case !isLinear || !l.isInvariant(v.Args[0]):
		return false
	case stride == 0 && v.Op == ssa.Load && v.State == nil:
		a.isFixed = true
	case stride == 0 || stride%a.size != 0 || stride*l.direction < 0:
		return false
	default:
		l.direction = stride / max(stride, -stride)
		a.spread = stride / a.size * l.direction
	}
	findLeader(a, l.accesses)
	l.accesses = append(l.accesses, a)
	return true
}

// findLeader lets accesses that are a constant apart share an address.
func findLeader(a *access, earlier []*access) {
	a.leader, a.distance = a, 0
	variable, offset := splitConstant(a.Args[1])
	for _, other := range earlier {
		otherVariable, otherOffset := splitConstant(other.Args[1])
		if other.Args[0] == a.Args[0] && otherVariable == variable && other.Access == a.Access {
			a.leader = other
			a.distance = (offset-otherOffset)*int64(a.Access.Scale) + a.Aux - other.Aux
			return
		}
	}
}

// isSpeculative reports whether an access is made for rounds that might not get to it.
func (l *loop) isSpeculative(a *access) bool { return len(l.exits) > 0 || !l.runsEveryRound(a.Block) }

// cannotGoAhead is about raw accesses. Those have no length to go by, and if one faults, the interpreter must be able
// to do all again that has been done since the state that it is given.
func (l *loop) cannotGoAhead(a *access) bool {
	if a.Access.Space != ssa.Raw {
		return false
	}
	endsWithItsStore := l.stores() == 1 && l.accesses[len(l.accesses)-1].Op == ssa.Store && len(l.reductions) == 0
	return l.isSpeculative(a) || a.State != nil && l.stores() > 0 && !endsWithItsStore
}
