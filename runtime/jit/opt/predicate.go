package opt

import (
	"math"

	"govm/runtime/jit/ssa"
)

// A range check of an index that is linear in a loop's counter holds in every round if it does in the first and in the
// last. Those two are checked before the loop, in longs, and a long that goes into them is checked to be small, so
// nothing overflows. An int index may wrap on its way, and still ends at the value that was checked.

const (
	maxLinearDepth = 4
	maxScale       = 1 << 12
	// smallLong bounds the size of a long that is small.
	smallLong = 1 << 44
)

// isRangeCheck also knows the two halves in which the library writes one. Since such a test may be an ordinary
// branch, it counts only until a guard fails.
func (h *hoister) isRangeCheck(check *ssa.Value) bool {
	index, limit := check.Args[0], check.Args[1]
	if index.Type != ssa.Int && index.Type != ssa.Long || !isInvariant(h.loop, limit) {
		return false
	}
	isHalf := check.Cond == ssa.Ge && limit.Op == ssa.Const && uint64(limit.Aux) <= maxScale ||
		check.Cond == ssa.Lt && limit.Op != ssa.Const
	return check.Cond == ssa.Below || isHalf && h.caution == bold && runsEveryRound(h.loop, check.Block)
}

// varyingArg returns the index of the one argument of a linear operation that is not invariant, or -1.
func (h *hoister) varyingArg(v *ssa.Value) int {
	switch v.Op {
	case ssa.Add, ssa.Sub:
		for i := range v.Args {
			if isInvariant(h.loop, v.Args[1-i]) {
				return i
			}
		}
	case ssa.Mul, ssa.Shl:
		if v.Args[1].Op == ssa.Const {
			return 0
		}
	case ssa.Convert: // an int that is widened must not have wrapped
		from := v.Args[0].Base()
		if from.Type == ssa.Long && v.Type == ssa.Int || from.Op == ssa.Phi && v.Type == ssa.Long {
			return 0
		}
	default:
	}
	return -1
}

// linearIn returns the value in which an index is linear, and by how much the index changes with that. The scale is 0
// if it is too large.
func (h *hoister) linearIn(index *ssa.Value) (variable *ssa.Value, scale int64) {
	variable, scale = index.Base(), 1
	for range maxLinearDepth {
		i := h.varyingArg(variable)
		switch {
		case i < 0:
			return variable, scale
		case variable.Op == ssa.Sub && i == 1:
			scale = -scale
		case variable.Op == ssa.Mul || variable.Op == ssa.Shl:
			factor := factorOf(variable)
			if factor < -maxScale || factor > maxScale || max(factor*scale, -factor*scale) > maxScale {
				return variable, 0
			}
			scale *= factor
		}
		variable = variable.Args[i].Base()
	}
	return variable, scale
}

// factorOf is for a Mul or a Shl by a constant.
func factorOf(v *ssa.Value) int64 {
	if v.Op == ssa.Shl {
		return 1 << (v.Args[1].Aux & int64(8*ssa.SizeOf(v.Type)-1))
	}
	return v.Args[1].Aux
}

// predicate replaces a range check by checks before the loop, and reports whether it did.
func (h *hoister) predicate(check *ssa.Value) bool {
	if h.caution > careful || !h.isRangeCheck(check) {
		return false
	}
	index := check.Args[0].Base()
	variable, scale := h.linearIn(index)
	c, ok := counterOf(h.loop, variable, check.Block)
	if !ok || scale == 0 || !runsEveryRound(h.loop, check.Block) && (h.caution > bold || index != variable) {
		return false
	}
	p := predicates{hoister: h, counter: c}
	p.checkBounds(check, scale)
	check.ReplaceWith(h.insertInto(h.before, ssa.Pi, ssa.Void, p.guards...))
	return true
}

// predicates collects the guards that stand for one range check.
type predicates struct {
	*hoister
	counter
	guards []*ssa.Value
}

func (p *predicates) long(k int64) *ssa.Value { return p.Const(ssa.Long, k) }

func (p *predicates) compute(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	return p.insertInto(p.before, op, ssa.Long, x, y)
}

func (p *predicates) require(x *ssa.Value, cond ssa.Cond, y *ssa.Value) {
	guard := p.insertInto(p.before, ssa.Guard, ssa.Void, x, y)
	guard.Cond = cond
	p.leaveFromEntry(guard)
	p.guards = append(p.guards, guard)
}

// widen returns an invariant as a small long.
func (p *predicates) widen(v *ssa.Value) *ssa.Value {
	if v.Type == ssa.Int {
		return p.insertInto(p.before, ssa.Convert, ssa.Long, v)
	}
	p.require(p.compute(ssa.Add, v, p.long(smallLong)), ssa.Below, p.long(2*smallLong))
	return v
}

// indexAt computes an index for a value of the counter.
func (p *predicates) indexAt(index, count *ssa.Value) *ssa.Value {
	index = index.Base()
	if index == p.phi {
		return count
	}
	i := p.varyingArg(index)
	varying := p.indexAt(index.Args[i], count)
	switch {
	case index.Op == ssa.Convert:
		return varying
	case index.Op == ssa.Mul || index.Op == ssa.Shl:
		return p.compute(ssa.Mul, varying, p.long(factorOf(index)))
	case i == 0:
		return p.compute(index.Op, varying, p.widen(index.Args[1]))
	}
	return p.compute(index.Op, p.widen(index.Args[0]), varying)
}

// lastCount returns the counter's value in the last round, or one short of its first if there is none.
func (p *predicates) lastCount(first *ssa.Value) *ssa.Value {
	direction := p.step / max(p.step, -p.step)
	last := p.compute(ssa.Add, p.widen(p.limit), p.long(p.slack-direction))
	if p.step == direction {
		return last
	}
	step := p.long(p.step)
	rounds := p.compute(ssa.Div, p.compute(ssa.Add, p.compute(ssa.Sub, last, first), step), step)
	return p.compute(ssa.Add, first, p.compute(ssa.Mul, p.compute(ssa.Add, rounds, p.long(-1)), step))
}

func (p *predicates) checkBounds(check *ssa.Value, scale int64) {
	index := check.Args[0]
	first := p.widen(p.first)
	last := p.lastCount(first)
	lowest, highest := first, last
	if (p.step < 0) != (scale < 0) {
		lowest, highest = last, first
	}
	least, length := p.long(0), p.long(math.MaxInt64)
	if check.Cond == ssa.Ge {
		least = p.long(check.Args[1].Aux)
	}
	switch {
	case check.Cond != ssa.Ge && index.Type == ssa.Long:
		length = check.Args[1]
	case check.Cond != ssa.Ge:
		length = p.widen(check.Args[1])
	case index.Type == ssa.Int:
		length = p.long(math.MaxInt32 + 1)
	}
	p.require(p.indexAt(index, lowest), ssa.Ge, least)
	p.require(p.indexAt(index, highest), ssa.Lt, length)
	if !p.testsFirst { // then the first round is run even if it is past the last
		p.require(p.indexAt(index, first), ssa.Ge, least)
		p.require(p.indexAt(index, first), ssa.Lt, length)
	}
	if p.phi.Type == ssa.Int {
		p.requireNoWrap(last)
		p.requireNoWrap(first)
	}
}

// requireNoWrap checks that an int counter can take a step from a value.
func (p *predicates) requireNoWrap(count *ssa.Value) {
	next := p.compute(ssa.Add, count, p.long(p.step))
	if p.step > 0 {
		p.require(next, ssa.Le, p.long(math.MaxInt32))
	} else {
		p.require(next, ssa.Ge, p.long(math.MinInt32))
	}
}
