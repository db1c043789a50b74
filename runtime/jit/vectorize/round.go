package vectorize

import (
	"slices"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// round translates the loop's body for a vector of rounds. The lanes are in the order of memory, so in a loop that
// goes down, the first round has the last lane.
//
// Accesses are made in the body's order, and other values when they are first needed. Every block is run, and its
// mask says for which lanes.
type round struct {
	*emitter
	simd.Builder
	// width is the number of lanes.
	width int
	// before takes the values that are the same in every turn of the stage's loop.
	before   *ssa.Block
	position *ssa.Value
	// lowest is the first lane's distance from the position.
	lowest  int64
	vectors map[sized[*ssa.Value]]simd.Vector
	// loaded has each load's elements, together with any gaps.
	loaded map[*ssa.Value]simd.Vector
	masks  map[sized[*ssa.Block]]simd.Vector
	// hit is where control goes if any lane leaves the loop, and leaving has a bit for each of those.
	hit     *ssa.Block
	leaving *ssa.Value
}

// sized is something together with the size of the lanes for it.
type sized[T any] struct {
	what T
	size int
}

func (e *emitter) newRound(width int, before *ssa.Block, position *ssa.Value) *round {
	r := &round{emitter: e, width: width, before: before, position: position}
	r.Builder = simd.Builder{Func: e.loop.Func, Unit: e.Options.Unit, Place: r.place}
	return r
}

// place puts a value before the stage's loop if it can, and makes none twice in a block.
func (r *round) place(v *ssa.Value) *ssa.Value {
	if !v.Op.Has(ssa.Pure) {
		return r.block.Add(v)
	}
	b := r.block
	isInStage := func(arg *ssa.Value) bool {
		return arg.Block != nil && arg.Block == r.position.Block || arg.Block == b
	}
	if r.before != nil && !slices.ContainsFunc(v.Args, isInStage) {
		b = r.before
	}
	for _, other := range b.Values {
		if other.Op == v.Op && other.Aux == v.Aux && other.Type == v.Type && other.Access == v.Access &&
			slices.Equal(other.Args, v.Args) {
			return other
		}
	}
	return b.Add(v)
}

func (r *round) integers(size int) simd.Shape {
	return simd.Shape{Element: simd.Integer(size), Lanes: r.width}
}

// shapeOf returns the shape whose lanes have the type.
func (r *round) shapeOf(t ssa.Type) simd.Shape {
	if ssa.IsFloating(t) {
		return simd.Shape{Element: simd.Element(t), Lanes: r.width}
	}
	return r.integers(ssa.SizeOf(t))
}

// identities returns the totals with which the reductions begin.
func (r *round) identities() (totals []simd.Vector) {
	for _, reduction := range r.reductions {
		totals = append(totals, r.Identity(operations[reduction.op], r.shapeOf(reduction.phi.Type)))
	}
	return totals
}

// translate makes the body for the vector that comes after so many others in a turn, and returns the new totals.
func (r *round) translate(earlier int, totals []simd.Vector) (next []simd.Vector) {
	r.vectors = make(map[sized[*ssa.Value]]simd.Vector)
	r.loaded = make(map[*ssa.Value]simd.Vector)
	r.masks = make(map[sized[*ssa.Block]]simd.Vector)
	r.lowest = int64(earlier * r.width)
	if r.direction < 0 {
		r.lowest = -r.lowest - int64(r.width-1)
	}
	for i, reduction := range r.reductions {
		r.vectors[sized[*ssa.Value]{reduction.phi, totals[i].Element.Size()}] = totals[i]
	}
	state := r.stateForFaults(earlier)
	for _, a := range r.accesses {
		if a.Op == ssa.Store {
			r.testExits()
		}
		r.loaded[a.Value] = r.access(a, state)
	}
	r.testExits()
	for _, reduction := range r.reductions {
		next = append(next, r.whole(reduction.next))
	}
	return next
}

// stateForFaults returns one since which nothing has been stored, if any access may fault.
func (r *round) stateForFaults(earlier int) *ssa.State {
	switch {
	case !slices.ContainsFunc(r.accesses, func(a *access) bool { return a.State != nil }):
		return nil
	case r.stores() == 0:
		return r.stateWith(r.first)
	}
	return r.stateWith(r.after(r.op(ssa.Add, r.position, r.long(r.direction*int64(earlier*r.width)))))
}

func (r *round) access(a *access, state *ssa.State) simd.Vector {
	shape := simd.Shape{Element: simd.ElementOf(a.Access.Kind), Lanes: r.width}
	if a.isFixed {
		return r.Broadcast(shape, r.atFirst(a.Value))
	}
	if a.hasGaps() {
		shape = r.integers(int(a.laneSize()))
	}
	lowest := r.lowest
	if r.direction < 0 { // the address is that of the first member, and the position that of the last
		lowest += r.members - 1
	}
	v := r.New(a.Op, ssa.Void, r.addresses[a.leader], r.position)
	v.Access, v.Aux = ssa.Access{Scale: uint8(a.laneSize()), Space: ssa.Raw}, a.distance+lowest*a.laneSize()
	v.Origin = a.Origin
	if a.State != nil {
		v.State, v.Objects = state, r.poll.Objects
	}
	if a.Op == ssa.Load {
		return r.Access(v, shape)
	}
	stored := r.lanes(a.Args[2], int(a.size))
	if r.runsEveryRound(a.Block) {
		return r.Access(v, shape, stored)
	}
	return r.Access(v, shape, stored, r.mask(a.Block, int(a.size))) // other threads may own the other lanes
}

// testExits branches to the hit if any lane would leave the loop, unless that has been done.
func (r *round) testExits() {
	if len(r.exits) == 0 || r.hit != nil {
		return
	}
	for _, stay := range r.exits {
		stay.cond = stay.cond.Not()
		leaves := r.compare(stay)
		bits := r.Bits(r.within(stay.block, leaves))
		if r.leaving != nil {
			bits = r.op(ssa.Or, r.leaving, bits)
		}
		r.leaving = bits
	}
	r.hit = r.branch(test{x: r.leaving, y: r.long(0), cond: ssa.Eq}, 1-maxLeavingShare)
}

// within leaves of a mask the lanes that run a block.
func (r *round) within(b *ssa.Block, mask simd.Vector) simd.Vector {
	if r.runsEveryRound(b) {
		return mask
	}
	return r.Binary(simd.And, mask, r.mask(b, mask.Element.Size()))
}

// mask returns the lanes that run a block which not every round does. Those that leave the loop may be among them.
func (r *round) mask(b *ssa.Block, size int) simd.Vector {
	key := sized[*ssa.Block]{b, size}
	if mask, known := r.masks[key]; known {
		return mask
	}
	var mask simd.Vector
	switch pred := b.Preds[0]; {
	case len(b.Preds) > 1:
		mask = r.mask(pred, size)
		for _, other := range b.Preds[1:] {
			mask = r.Binary(simd.Or, mask, r.mask(other, size))
		}
	case len(pred.Succs) == 2 && r.Contains(pred.Succs[0]) && r.Contains(pred.Succs[1]):
		mask = r.within(pred, r.Convert(r.compare(testOf(pred.Control(), pred.Taken(true) == b)), simd.Integer(size)))
	default:
		mask = r.mask(pred, size)
	}
	r.masks[key] = mask
	return mask
}

// compare returns the mask for a test, in the smallest lanes that give the right answer.
func (r *round) compare(t test) simd.Vector {
	if !isInteger(t.x.Type) {
		r.Failed = r.Failed || t.x.Type == ssa.Ref
		return r.Compare(t.cond, r.whole(t.x), r.whole(t.y))
	}
	both := spanOf(t.x).union(spanOf(t.y))
	size := both.signedSize()
	if both.unsignedSize() < size {
		size = both.unsignedSize()
		if t.cond.Kind() == ssa.Signed {
			t.cond += ssa.Below - ssa.Lt
		}
	}
	return r.Compare(t.cond, r.lanes(t.x, size), r.lanes(t.y, size))
}
