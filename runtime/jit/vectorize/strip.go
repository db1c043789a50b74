package vectorize

import (
	"math"
	"math/bits"

	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// The rounds are done ahead in strips, with a poll between them:
//
//	strip:  count the rounds that the limits allow; if they are too few, or accesses overlap, go to the loop
//	        stages (stage.go)
//	        if the strip was a long one, poll and go to strip; else go to the loop

const (
	stripRounds = 1 << 16
	// leastRounds is how many a loop must have, if that is known.
	leastRounds = 8
	maxOverlaps = 24
)

// emitter makes the code before a loop.
type emitter struct {
	*loop
	// block is where values go. It has no control yet.
	block *ssa.Block
	// first has the loop's values as they are in the strip's first round.
	first map[*ssa.Value]*ssa.Value
	// addresses has that of each leader's place in that round.
	addresses map[*access]*ssa.Value
	// hits are the places at which a stage has come to a round that leaves.
	hits []arrival
}

// arrival is a block that goes on to a join, with the values for the phis there.
type arrival struct {
	block  *ssa.Block
	values []*ssa.Value
}

// newEmitter begins a block that nothing leads to, in which the header's phis have their first values.
func (l *loop) newEmitter() *emitter {
	e := &emitter{
		loop: l, block: l.NewBlock(l.Header.Preds[0].Frequency),
		first: make(map[*ssa.Value]*ssa.Value), addresses: make(map[*access]*ssa.Value),
	}
	for _, phi := range l.Header.Phis {
		e.first[phi] = phi.Args[0]
	}
	return e
}

func (e *emitter) long(k int64) *ssa.Value { return e.Const(ssa.Long, k) }

// log2 is for a power of two, whose sign it ignores.
func (e *emitter) log2(k int64) *ssa.Value {
	return e.Const(ssa.Int, int64(bits.TrailingZeros64(uint64(k))))
}

func (e *emitter) add(v *ssa.Value) *ssa.Value {
	if simpler := e.Simplify(v); simpler != v {
		return simpler
	}
	return e.block.Add(v)
}

// op computes with operands of the first one's type.
func (e *emitter) op(op ssa.Op, args ...*ssa.Value) *ssa.Value {
	return e.add(e.New(op, args[0].Type, args...))
}

func (e *emitter) convert(v *ssa.Value, t ssa.Type) *ssa.Value {
	if v.Type == t {
		return v
	}
	return e.add(e.New(ssa.Convert, t, v))
}

// times multiplies by a constant.
func (e *emitter) times(v *ssa.Value, k int64) *ssa.Value {
	if k == -1 {
		return e.op(ssa.Neg, v)
	}
	return e.op(ssa.Mul, v, e.Const(v.Type, k))
}

// onlyIf returns count if the test holds, and else 0.
func (e *emitter) onlyIf(t test, count *ssa.Value) *ssa.Value {
	choice := e.New(ssa.Select, ssa.Long, t.x, t.y, count, e.long(0))
	choice.Cond = t.cond
	return e.add(choice)
}

// branch ends the block, goes on where the test holds, and returns the block for where it does not.
func (e *emitter) branch(t test, likelihood float64) (otherwise *ssa.Block) {
	from := e.block
	from.Add(e.New(ssa.If, ssa.Void, t.x, t.y)).Cond = t.cond
	e.block, otherwise = e.NewBlock(likelihood*from.Frequency), e.NewBlock((1-likelihood)*from.Frequency)
	from.Link(e.block)
	from.Link(otherwise)
	return otherwise
}

func (e *emitter) jump(from, to *ssa.Block) {
	from.Add(e.New(ssa.Goto, ssa.Void))
	from.Link(to)
}

// join goes on in a block that the arrivals lead to, and returns its phis.
func (e *emitter) join(arrivals ...arrival) []*ssa.Value {
	e.block = e.NewBlock(e.Header.Preds[0].Frequency)
	for _, v := range arrivals[0].values {
		e.block.AddPhi(e.New(ssa.Phi, v.Type))
	}
	for _, a := range arrivals {
		e.arrive(a, e.block)
	}
	return e.List(e.block.Phis)
}

func (e *emitter) arrive(a arrival, to *ssa.Block) {
	e.jump(a.block, to)
	for i, phi := range to.Phis {
		phi.Args = append(phi.Args, a.values[i])
	}
}

// atFirst computes a value that is linear, or a fixed load, for the strip's first round.
func (e *emitter) atFirst(v *ssa.Value) *ssa.Value {
	if e.isInvariant(v) {
		return v
	}
	if e.first[v] == nil {
		clone := e.Clone(v)
		for i, arg := range v.Args {
			clone.Args[i] = e.atFirst(arg)
		}
		e.first[v] = e.add(clone)
	}
	return e.first[v]
}

// countRounds returns how many rounds all limits are sure to allow, each member counting as one. It may be negative.
func (e *emitter) countRounds() *ssa.Value {
	count := e.long(stripRounds)
	for _, limit := range e.limits {
		step, _ := e.stepOf(limit.x)
		first := test{x: e.atFirst(limit.x), y: e.atFirst(limit.y), cond: limit.cond}
		count = e.op(ssa.Min, e.roundsWithin(first, step), count)
	}
	if e.members > 1 {
		return e.times(e.op(ssa.Max, count, e.long(0)), e.members)
	}
	return count
}

// roundsWithin counts the rounds for which a test holds without its first operand wrapping. Longs may be further
// apart than a long can say, and then the count is too low.
func (e *emitter) roundsWithin(t test, step int64) *ssa.Value {
	if step == 0 {
		return e.onlyIf(t, e.long(stripRounds))
	}
	direction := step / max(step, -step)
	countsUp := t.cond == ssa.Lt || t.cond == ssa.Le || t.cond.Kind() == ssa.Unsigned
	approaches := t.cond == ssa.Ne || countsUp == (step > 0)
	end, slack := e.convert(t.y, ssa.Long), int64(0)
	switch {
	case approaches && (t.cond == ssa.Le || t.cond == ssa.Ge):
		slack = 1
	case approaches:
	case t.cond.Kind() == ssa.Unsigned:
		end = e.long(-1)
	default:
		end = e.long(direction * (math.MaxInt64 >> (64 - 8*ssa.SizeOf(t.x.Type))))
	}
	high, low := end, e.convert(t.x, ssa.Long)
	if step < 0 {
		high, low = low, high
	}
	distance := e.op(ssa.Add, e.op(ssa.Sub, high, low), e.long(slack))
	count := e.op(ssa.Shr, distance, e.log2(step))
	if approaches && t.x.Type == ssa.Int && t.cond.Kind() != ssa.Unsigned { // where it fails, the count is not positive
		return count
	}
	return e.onlyIf(t, count)
}

// limitToLengths keeps the accesses that might not have been made, and the gaps, within their arrays.
func (l *loop) limitToLengths() {
	lengths := make(map[*ssa.Value]*ssa.Value)
	for _, a := range l.accesses {
		array := a.Args[0]
		if !l.isSpeculative(a) && !a.hasGaps() {
			continue
		}
		if lengths[array] == nil {
			lengths[array] = l.New(ssa.Length, ssa.Int, array)
			lengths[array].Block = l.Header // so that atFirst copies it
		}
		l.addLimit(test{x: a.Args[1], y: lengths[array], cond: ssa.Below})
		if a.hasGaps() {
			last := l.New(ssa.Add, ssa.Int, a.Args[1], l.Const(ssa.Int, a.spread-1))
			last.Block = l.Header
			l.addLimit(test{x: last, y: lengths[array], cond: ssa.Below})
		}
	}
}

func (e *emitter) findAddresses() {
	for _, a := range e.accesses {
		if a.leader == a {
			address := e.New(ssa.Address, ssa.Long, a.Args[0], e.atFirst(a.Args[1]))
			address.Access, address.Aux = a.Access, a.Aux
			e.addresses[a] = e.block.Add(address)
		}
	}
}

func (e *emitter) addressOf(a *access) *ssa.Value {
	return e.op(ssa.Add, e.addresses[a.leader], e.long(a.distance))
}

// overlaps lists the pairs of accesses, the earlier one first, whose order may matter.
func (l *loop) overlaps() (pairs [][2]*access) {
	for i, x := range l.accesses {
		for _, y := range l.accesses[i+1:] {
			areApart := x.Access.Space == ssa.Element && y.Access.Space == ssa.Element && x.Access.Kind != y.Access.Kind
			areDistinct := x.Args[0] != y.Args[0] && ssa.AreDistinct(x.Args[0], y.Args[0])
			if (x.Op == ssa.Store || y.Op == ssa.Store) && !areApart && !areDistinct {
				pairs = append(pairs, [2]*access{x, y})
			}
		}
	}
	return pairs
}

// unlessOverlapping returns count, or 0 if vectors of so many lanes would change the order of accesses to a place.
func (e *emitter) unlessOverlapping(count *ssa.Value, lanes int) *ssa.Value {
	allowed := count
	for _, pair := range e.overlaps() {
		x, y := pair[0], pair[1]
		gap := e.long(y.distance - x.distance)
		if x.leader != y.leader {
			gap = e.op(ssa.Sub, e.addressOf(y), e.addressOf(x))
		}
		gap = e.times(gap, e.direction)
		// The later access must not be ahead of the earlier one by less than a vector.
		before, within := e.long(-1), e.long(int64(lanes)*x.laneSize()-1)
		if x.isFixed || y.isFixed || x.laneSize() != y.laneSize() { // nor anywhere near it, if they do not keep step
			before = e.extent(y, count)
			within = e.op(ssa.Add, before, e.extent(x, count))
		}
		allowed = e.onlyIf(test{x: e.op(ssa.Add, gap, before), y: within, cond: ssa.NotBelow}, allowed)
		if e.members > 1 { // nor just behind it, since the members may come in any order
			allowed = e.onlyIf(test{x: e.op(ssa.Sub, before, gap), y: within, cond: ssa.NotBelow}, allowed)
		}
	}
	return allowed
}

// extent bounds how far the bytes that an access touches in a strip are from its first place.
func (e *emitter) extent(a *access, count *ssa.Value) *ssa.Value {
	const largestElement = 8
	if a.isFixed {
		return e.long(largestElement)
	}
	return e.op(ssa.Add, e.times(count, a.laneSize()), e.long(largestElement*e.members))
}

// stateWith returns the poll's state for other values of the header's phis.
func (l *loop) stateWith(values map[*ssa.Value]*ssa.Value) *ssa.State {
	return l.StateWith(l.poll.State, func(v *ssa.Value) *ssa.Value {
		if l.isInvariant(v) {
			return v
		}
		return values[v]
	})
}

// after returns the header's phis that have steps as they are at a position.
func (e *emitter) after(position *ssa.Value) map[*ssa.Value]*ssa.Value {
	values := make(map[*ssa.Value]*ssa.Value)
	position = e.op(ssa.Shr, position, e.log2(e.members))
	for _, phi := range e.Header.Phis {
		if step := e.steps[phi]; step != 0 {
			values[phi] = e.op(ssa.Add, e.first[phi], e.times(e.convert(position, phi.Type), step*e.direction))
		}
	}
	return values
}

func (l *loop) inOrder(values map[*ssa.Value]*ssa.Value) (list []*ssa.Value) {
	for _, phi := range l.Header.Phis {
		list = append(list, values[phi])
	}
	return list
}

// transform puts the strips before the loop, if there is a plan for them.
func (l *loop) transform() {
	l.limitToLengths()
	l.Func.Origin = l.poll.Origin
	stages := l.plan()
	if stages == nil {
		return
	}
	e, before := l.newEmitter(), l.Header.Preds[0]
	before.Values, before.Succs = before.Body(), nil
	initial := e.join(arrival{before, l.inOrder(e.first)})
	strip := e.block
	for i, phi := range l.Header.Phis {
		e.first[phi] = initial[i]
	}
	count, least := e.countRounds(), e.long(int64(stages[len(stages)-1].lanes))
	ends := []arrival{{e.branch(test{x: count, y: least, cond: ssa.Ge}, 0.9), initial}}
	e.findAddresses()
	if allowed := e.unlessOverlapping(count, widestOf(stages)); allowed != count {
		ends = append(ends, arrival{e.branch(test{x: allowed, y: e.long(0), cond: ssa.Ne}, 0.99), initial})
	}
	position, reached := e.runStages(stages, count)
	done := e.branch(test{x: e.times(position, l.direction), y: e.long(stripRounds / 2), cond: ssa.Gt}, 0.01)
	poll := e.block.Add(l.Clone(l.poll))
	poll.State = l.stateWith(reached)
	e.arrive(arrival{e.block, l.inOrder(reached)}, strip)

	for i, v := range e.join(append(ends, arrival{done, l.inOrder(reached)})...) {
		l.Header.Phis[i].Args[0] = v
	}
	e.block.Add(l.New(ssa.Goto, ssa.Void))
	e.block.Succs = append(e.block.Succs, l.Header)
	l.Header.Preds[0], l.Header.IsRemainder = e.block, true
}

// plan returns the stages, or nil if the loop is not worth it or the unit cannot do it. It finds out by making
// code in blocks that nothing leads to.
func (l *loop) plan() []stage {
	e := l.newEmitter()
	count := e.countRounds()
	if count.Op == ssa.Const && count.Aux < leastRounds || len(l.overlaps()) > maxOverlaps {
		return nil
	}
	e.findAddresses()
	size := l.Unit.LoopSize
	if !l.Thorough { // which has no second stage for what is left
		size = min(size, 32)
	}
	lanes := size / (e.try(2).Widest / 2)
	if lanes < max(2, int(l.members)) || e.try(lanes).Failed || e.unlessOverlapping(count, lanes).IsConst(0) {
		return nil
	}
	return e.stagesFor(lanes)
}

// try translates one round, to see what that takes.
func (e *emitter) try(lanes int) *simd.Builder {
	r := e.newRound(lanes, nil, e.long(0))
	r.translate(0, r.identities())
	return &r.Builder
}
