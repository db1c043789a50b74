package opt

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/jit/ssa"
)

// Partial escape analysis, after Stadler, Würthinger and Mössenböck. This file decides, and scalars.go rewrites.
//
// An object is virtual while its fields are only values of the graph. It escapes at any use but these: to be read or
// written at a constant place, compared, locked, kept alive, wrapped in a Pi, or named by a State. From there on it is
// real, and so it is below any join to which one path brings it real. It is materialised, that is allocated and
// filled, where it turns real. That takes a state to go back to: a Checkpoint, an allocation, or a Goto that has one.
//
// A phi is a virtual object too if all its arguments are virtual, alike, and not needed after it. Objects that phis
// connect form a web, which is taken apart only if that allocates less often.
//
// To be stored in a virtual object is to escape, so such an object waits for a later round, when its holder is gone.
//
// Invariant: a value whose State can reach a virtual object, also through another's fields, lists it in Objects with
// its fields at that point. Deoptimisation allocates it from that list, and takes its elided locks.

const (
	// maxScalarArray is the length of the longest array that is taken apart.
	maxScalarArray = 16
	// maxPoints limits the places at which one object is materialised.
	maxPoints       = 6
	maxEscapeRounds = 6
)

// replaceScalars removes the allocations that do not escape, and moves others to where they do.
func replaceScalars(f *function) {
	for round := 0; f.options.EscapeAnalysis && round < maxEscapeRounds; round++ {
		e := escapeAnalysis{function: f, byID: make([]*candidate, f.Size())}
		e.findCandidates()
		if len(e.candidates) == 0 {
			return
		}
		e.findUses()
		e.dropUnfit()
		if len(e.candidates) == 0 {
			return
		}
		e.replace()
		f.Clean()
		numberValues(f)
	}
}

// dropCheckpoints removes the states that were only there for escape analysis.
func dropCheckpoints(f *function) {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Checkpoint })
		if control := b.Control(); control.Op == ssa.Goto || control.Op == ssa.If {
			control.State, control.Objects = nil, nil
		}
	}
	f.Clean()
}

// candidate is an allocation or a phi that may become virtual.
type candidate struct {
	def *ssa.Value
	// shape is an allocation of the same class and length.
	shape *ssa.Value
	// index is its place among the candidates that are left.
	index int
	uses  []use
	// These say by block whether the object is needed at the start, and whether it is real at the start and the end.
	liveIn, realIn, realOut []bool
	// points are the values before which it is materialised.
	points []*ssa.Value
}

// use is an argument of a value.
type use struct {
	by    *ssa.Value
	index int
}

// at returns the value before which the argument is needed.
func (u use) at() *ssa.Value {
	if u.by.Op == ssa.Phi {
		return u.by.Block.Preds[u.index].Control()
	}
	return u.by
}

type escapeAnalysis struct {
	*function
	candidates []*candidate
	byID       []*candidate
}

// of returns the candidate that v is, or nil.
func (e *escapeAnalysis) of(v *ssa.Value) *candidate {
	if id := v.Base().ID; v.Type == ssa.Ref && id < len(e.byID) {
		return e.byID[id]
	}
	return nil
}

func canTakeApart(v *ssa.Value) bool {
	return v.Op == ssa.Box ||
		v.Op == ssa.New && v.Subject.Record.Kind == heap.Instance && !v.Subject.Record.Finalizable ||
		v.Op == ssa.NewArray && v.Args[0].Op == ssa.Const && uint64(v.Args[0].Aux) <= maxScalarArray
}

// areAlike reports whether v allocates what an allocation that can be taken apart does.
func areAlike(allocation, v *ssa.Value) bool {
	return v.Op == allocation.Op && v.Subject == allocation.Subject &&
		(v.Op != ssa.NewArray || v.Args[0] == allocation.Args[0])
}

// findCandidates takes a phi on the strength of its first argument, which comes before it.
func (e *escapeAnalysis) findCandidates() {
	e.EachValue(func(v *ssa.Value) {
		switch {
		case canTakeApart(v):
			e.byID[v.ID] = &candidate{def: v, shape: v}
		case v.Op == ssa.Phi && e.of(v.Args[0]) != nil:
			e.byID[v.ID] = &candidate{def: v, shape: e.of(v.Args[0]).shape}
		default:
			return
		}
		e.byID[v.ID].liveIn = make([]bool, e.BlockCount())
		e.candidates = append(e.candidates, e.byID[v.ID])
	})
}

func (e *escapeAnalysis) findUses() {
	e.EachValue(func(v *ssa.Value) {
		for i, arg := range v.Args {
			if c := e.of(arg); c != nil && v.Op != ssa.Pi {
				c.uses = append(c.uses, use{v, i})
				c.markLive(use{v, i}.at().Block)
			}
		}
		e.eachNamed(v, func(c *candidate) { c.markLive(v.Block) })
	})
}

// eachNamed visits the candidates in v's state, among its locks, and in the fields of its objects.
func (e *escapeAnalysis) eachNamed(v *ssa.Value, visit func(*candidate)) {
	name := func(kept *ssa.Value) {
		if c := e.of(kept); c != nil {
			visit(c)
		}
	}
	v.EachKept(name)
	for state := v.State; state != nil; state = state.Caller {
		for _, lock := range state.Locks {
			if len(lock.Args) > 0 {
				name(lock.Args[0])
			}
		}
	}
}

func (c *candidate) markLive(b *ssa.Block) {
	if b == c.def.Block || c.liveIn[b.ID] {
		return
	}
	c.liveIn[b.ID] = true
	for _, pred := range b.Preds {
		c.markLive(pred)
	}
}

// dropUnfit leaves the candidates that can all be taken apart together. To drop one may make others escape.
func (e *escapeAnalysis) dropUnfit() {
	for e.drop(e.cannotPlan) || e.drop(e.cannotJoin) || e.drop(e.isNotWorthIt) || e.drop(e.isHeld) {
		continue
	}
	for i, c := range e.candidates {
		c.index = i
	}
}

// drop reports whether any candidate was unfit.
func (e *escapeAnalysis) drop(isUnfit func(*candidate) bool) bool {
	count := len(e.candidates)
	e.candidates = slices.DeleteFunc(e.candidates, func(c *candidate) bool {
		if !isUnfit(c) {
			return false
		}
		e.byID[c.def.ID] = nil
		return true
	})
	return len(e.candidates) < count
}

// escapes reports whether a use needs the real object. A Lock does not by itself.
func (e *escapeAnalysis) escapes(c *candidate, u use) bool {
	isBox := c.shape.Op == ssa.Box // which may be one of the cached ones
	switch v := u.by; {
	case v.Op == ssa.Unbox:
		return v.Access != c.shape.Access
	case v.Op == ssa.KeepAlive, v.Op == ssa.Length, v.Op == ssa.ClassOf:
		return false
	case v.Op == ssa.Load && c.shape.Payload != nil:
		return true
	case v.Op == ssa.Lock, comparesIdentity(v) && u.index < 2:
		return isBox
	case v.Op == ssa.Phi:
		return e.of(v) == nil
	case v.Op == ssa.Load, v.Op == ssa.Store && !isBox:
		return u.index != 0 || !isConstantPlace(v, c.shape)
	}
	return true
}

func comparesIdentity(v *ssa.Value) bool {
	return v.Op.Has(ssa.Conditional) && v.Cond.Kind() == ssa.Equality
}

// isConstantPlace reports whether an access is to a known field or element of the allocation.
func isConstantPlace(access, allocation *ssa.Value) bool {
	index := access.Args[1].Base()
	switch {
	case index.Op != ssa.Const || access.Access.Space.IsUnsafe():
		return false
	case access.Access.Space == ssa.Element:
		return allocation.Op == ssa.NewArray && uint64(index.Aux) < uint64(allocation.Args[0].Aux)
	default:
		return allocation.Op != ssa.NewArray
	}
}

// cannotPlan finds where the object is real and where it is materialised, and reports whether that has failed.
func (e *escapeAnalysis) cannotPlan(c *candidate) bool {
	c.realIn, c.realOut = make([]bool, e.BlockCount()), make([]bool, e.BlockCount())
	c.points = nil
	if !slices.ContainsFunc(c.uses, func(u use) bool { return e.escapes(c, u) }) {
		return false
	}
	var needs []*ssa.Value
	for _, u := range c.uses {
		if e.escapes(c, u) || u.by.Op == ssa.Lock { // a lock is elided for its whole length or not at all
			needs = append(needs, u.at())
			c.markReal(u.at().Block)
		}
	}
	for _, b := range e.Blocks {
		var need *ssa.Value
		switch {
		case c.realIn[b.ID]:
			continue
		case c.realOut[b.ID]:
			need = b.Values[slices.IndexFunc(b.Values, func(v *ssa.Value) bool { return slices.Contains(needs, v) })]
		case len(b.Succs) == 1 && c.realIn[b.Succs[0].ID]:
			need = b.Control()
			c.realOut[b.ID] = true
		default:
			continue
		}
		point := checkpointFor(need, c.def)
		if point == nil || len(c.points) == maxPoints {
			return true
		}
		c.points = append(c.points, point)
	}
	return false
}

func (c *candidate) markReal(b *ssa.Block) {
	if c.realOut[b.ID] {
		return
	}
	c.realOut[b.ID] = true
	for _, s := range b.Succs {
		if c.liveIn[s.ID] {
			c.realIn[s.ID] = true
			c.markReal(s)
		}
	}
}

// checkpointFor returns the last value up to v, in its block and after def, before which one can allocate; or nil.
func checkpointFor(v, def *ssa.Value) *ssa.Value {
	values := v.Block.Values
	for i := slices.Index(values, v); i >= 0 && values[i] != def; i-- {
		switch values[i].Op {
		case ssa.Checkpoint, ssa.Goto, ssa.New, ssa.NewArray, ssa.Box, ssa.Lock:
			if values[i].State != nil {
				return values[i]
			}
		default:
		}
	}
	return nil
}

// cannotJoin reports whether c is a phi that could be told from one of its arguments.
func (e *escapeAnalysis) cannotJoin(c *candidate) bool {
	if c.def.Op != ssa.Phi {
		return false
	}
	join := c.def.Block
	for i, arg := range c.def.Args {
		source := e.of(arg)
		if source == nil || !areAlike(c.shape, source.shape) || source.realOut[join.Preds[i].ID] ||
			source.liveIn[join.ID] {
			return true
		}
		takesItToo := func(phi *ssa.Value) bool { return phi != c.def && e.of(phi.Args[i]) == source }
		if slices.ContainsFunc(join.Phis, takesItToo) {
			return true
		}
	}
	return false
}

// isNotWorthIt weighs c's web. One that is not worth it loses its phis first.
func (e *escapeAnalysis) isNotWorthIt(c *candidate) bool {
	const gain = 0.8
	web := e.web(c, nil)
	var before, after float64
	points, isHandled := 0, false
	for _, member := range web {
		if member.def.Op != ssa.Phi {
			before += member.def.Block.Frequency
			isHandled = isHandled || member.def.Handled
		}
		for _, point := range member.points {
			after += point.Block.Frequency
			points++
		}
	}
	switch {
	case points == 0:
		return false
	case c.def.Op == ssa.Phi:
		return isHandled || after > gain*before
	case len(web) > 1:
		return false
	case isHandled: // the OutOfMemoryError has to come where the program expects it
		return true
	}
	// An object that is allocated where it is needed has its fields ready by then, and they need no barriers.
	isFilled := slices.ContainsFunc(c.uses, func(u use) bool { return u.by.Op == ssa.Store && u.index == 0 })
	return after > gain*before && !(e.options.Thorough && isFilled && !c.def.Settled && points <= 2)
}

// web appends the candidates that phis connect with c.
func (e *escapeAnalysis) web(c *candidate, members []*candidate) []*candidate {
	if c == nil || slices.Contains(members, c) {
		return members
	}
	members = append(members, c)
	for _, u := range c.uses {
		if u.by.Op == ssa.Phi {
			members = e.web(e.of(u.by), members)
		}
	}
	if c.def.Op == ssa.Phi {
		for _, arg := range c.def.Args {
			members = e.web(e.of(arg), members)
		}
	}
	return members
}

// isHeld reports whether c is stored in another candidate.
func (e *escapeAnalysis) isHeld(c *candidate) bool {
	return slices.ContainsFunc(c.uses, func(u use) bool {
		if u.by.Op != ssa.Store || u.index != 2 {
			return false
		}
		holder := e.of(u.by.Args[0])
		return holder != nil && holder != c
	})
}
