package elementary

import (
	"math"
	"unsafe"

	"govm/runtime/jit/ssa"
)

// Graph adds the values of a function's usual case. For any other argument they are harmless, and wrong.
type Graph struct {
	*ssa.Func
	// Add adds a value, or returns a simpler one.
	Add func(*ssa.Value) *ssa.Value
	// Require says that the case is the usual one only if the test, an If that is not yet added, holds.
	Require func(test *ssa.Value)
}

type (
	number     = *ssa.Value
	wideNumber struct{ head, tail number }
)

func (g Graph) op(op ssa.Op, t ssa.Type, args ...number) number { return g.Add(g.New(op, t, args...)) }

func (g Graph) k(x float64) number        { return g.Const(ssa.Double, int64(math.Float64bits(x))) }
func (g Graph) long(k int64) number       { return g.Const(ssa.Long, k) }
func (g Graph) minus(x, y number) number  { return g.op(ssa.Sub, x.Type, x, y) }
func (g Graph) times(x, y number) number  { return g.op(ssa.Mul, ssa.Double, x, y) }
func (g Graph) fma(x, y, z number) number { return g.op(ssa.MulAdd, ssa.Double, x, y, z) }
func (g Graph) negated(x number) number   { return g.op(ssa.Sub, ssa.Double, g.k(0), x) }
func (g Graph) bits(x number) number      { return g.op(ssa.Reinterpret, ssa.Long, x) }
func (g Graph) fromBits(x number) number  { return g.op(ssa.Reinterpret, ssa.Double, x) }

func (g Graph) plus(x number, terms ...number) number {
	for _, term := range terms {
		x = g.op(ssa.Add, x.Type, x, term)
	}
	return x
}

func (g Graph) shift(op ssa.Op, x number, count int64) number {
	return g.op(op, ssa.Long, x, g.Const(ssa.Int, count))
}

// line returns slope*x + offset.
func (g Graph) line(x number, slope, offset float64) number { return g.fma(x, g.k(slope), g.k(offset)) }

// requireWithin needs bits to be at least least, and below beyond.
func (g Graph) requireWithin(bits number, least, beyond uint64) {
	test := g.New(ssa.If, ssa.Void, g.minus(bits, g.long(int64(least))), g.long(int64(beyond-least)))
	test.Cond = ssa.Below
	g.Require(test)
}

func (g Graph) requireSize(x number, least, beyond float64) {
	g.requireWithin(g.shift(ssa.Shl, g.bits(x), 1), math.Float64bits(least)<<1, math.Float64bits(beyond)<<1)
}

// entry returns a reader of the doubles in a table's entry, whose size is a power of two.
func (g Graph) entry(table uintptr, index number, mask, sizeBits int64) func(field int64) number {
	offset := g.shift(ssa.Shl, g.op(ssa.And, ssa.Long, index, g.long(mask)), sizeBits)
	address := g.plus(offset, g.long(int64(table)))
	return func(field int64) number {
		load := g.New(ssa.LoadTable, ssa.Double, address)
		load.Aux = 8 * field
		return g.Add(load)
	}
}

func (g Graph) product(x, y number) wideNumber {
	head := g.times(x, y)
	return wideNumber{head, g.fma(x, y, g.negated(head))}
}

func (g Graph) orderedSum(larger, smaller number) wideNumber {
	head := g.plus(larger, smaller)
	return wideNumber{head, g.plus(g.minus(larger, head), smaller)}
}

func (g Graph) sum(x, y number) wideNumber {
	head := g.plus(x, y)
	part := g.minus(head, x)
	return wideNumber{head, g.plus(g.minus(x, g.minus(head, part)), g.minus(y, part))}
}

func (g Graph) nearest(x number, y float64) (k, index number) {
	shifted := g.line(x, y, roundingShift)
	return g.minus(shifted, g.k(roundingShift)), g.bits(shifted)
}

// Exp is Math.exp.
func (g Graph) Exp(x number) number { return g.exp(wideNumber{head: x}) }

func (g Graph) exp(x wideNumber) number {
	fillExponentials.Do(computeExponentials)
	g.requireSize(x.head, 0, largestNormalPower)
	k, index := g.nearest(x.head, steps/math.Ln2)
	r := g.fma(k, g.k(-ln2Tail/steps), g.fma(k, g.k(-ln2Head/steps), x.head))
	if x.tail != nil {
		r = g.plus(r, x.tail)
	}
	square, entry := g.times(r, r), g.entry(uintptr(unsafe.Pointer(&powersOfTwo)), index, steps-1, 4)
	series := g.fma(square, g.line(r, 1./120, 1./24), g.line(r, 1./6, 1./2))
	head := entry(0)
	result := g.plus(head, g.fma(head, g.fma(square, series, r), entry(1)))
	return g.fromBits(g.plus(g.bits(result), g.shift(ssa.Shl, g.shift(ssa.Ushr, index, stepBits), 52)))
}

// Log is Math.log.
func (g Graph) Log(x number) number { return g.log(x).head }

// Log10 is Math.log10.
func (g Graph) Log10(x number) number {
	natural := g.log(x)
	result := g.product(natural.head, g.k(log10eHead))
	tails := g.fma(natural.tail, g.k(log10eHead), result.tail)
	return g.plus(result.head, g.fma(natural.head, g.k(math.Log10E-log10eHead), tails))
}

func (g Graph) log(x number) wideNumber {
	fillExponentials.Do(computeExponentials)
	bits := g.bits(x)
	g.requireWithin(bits, math.Float64bits(smallestNormal), math.Float64bits(math.Inf(1)))
	exponent := g.shift(ssa.Shr, g.minus(bits, g.long(rootOfHalf)), 52)
	z, k := g.fromBits(g.minus(bits, g.shift(ssa.Shl, exponent, 52))), g.op(ssa.Convert, ssa.Double, exponent)
	_, index := g.nearest(z, steps)
	entry := g.entry(uintptr(unsafe.Pointer(&logarithms))-firstLog*unsafe.Sizeof(logarithms[0]), index, 0xFF, 5)
	ratio := g.product(z, entry(0))
	r := g.minus(ratio.head, g.k(1))

	halfSquare := g.product(r, g.times(r, g.k(-0.5)))
	first := g.orderedSum(g.times(k, g.k(ln2Head)), entry(1))
	second := g.orderedSum(first.head, r)
	third := g.orderedSum(second.head, halfSquare.head)
	square := g.times(r, r)
	series := g.fma(square, g.k(1./9), g.line(r, -1./8, 1./7))
	series = g.fma(square, series, g.line(r, -1./6, 1./5))
	series = g.fma(square, series, g.line(r, -1./4, 1./3))
	tails := g.fma(ratio.tail, g.plus(g.minus(g.k(1), r), square), g.fma(k, g.k(ln2Tail), entry(2)))
	tails = g.plus(tails, halfSquare.tail, first.tail, second.tail, third.tail)
	return g.orderedSum(third.head, g.fma(g.times(square, r), series, tails))
}

// Pow is Math.pow.
func (g Graph) Pow(x, y number) number {
	if y.Op != ssa.Const || hasShortCut(math.Float64frombits(uint64(y.Aux))) {
		g.requireWithin(g.shift(ssa.Shl, g.bits(y), 12), 1, 0) // those with short cuts are powers of two
	}
	logarithm := g.log(x)
	power := g.product(y, logarithm.head)
	return g.exp(wideNumber{power.head, g.fma(y, logarithm.tail, power.tail)})
}

func hasShortCut(exponent float64) bool { return exponent == 2 || exponent == -1 || exponent == 0.5 }

func (g Graph) reduce(x number) (index number, rest wideNumber) {
	fillSines.Do(computeSines)
	g.requireSize(x, leastAngle, greatestAngle)
	k, index := g.nearest(x, half/math.Pi)
	middle := g.product(k, g.k(-piMiddle/half))
	rest = g.sum(g.fma(k, g.k(-piHead/half), x), middle.head)
	return index, wideNumber{rest.head, g.fma(k, g.k(-piTail/half), g.plus(rest.tail, middle.tail))}
}

func (g Graph) sineAt(index number, rest wideNumber) wideNumber {
	at := func(index number) wideNumber {
		entry := g.entry(uintptr(unsafe.Pointer(&sines)), index, 2*half-1, 4)
		return wideNumber{entry(0), entry(1)}
	}
	sine, cosine := at(index), at(g.plus(index, g.long(quarter)))
	r := rest.head
	square := g.times(r, r)
	cosineSeries := g.fma(square, g.fma(square, g.line(square, 1./40320, -1./720), g.k(1./24)), g.k(-1./2))
	sineSeries := g.fma(square, g.line(square, -1./5040, 1./120), g.k(-1./6))
	curve := g.fma(sine.head, cosineSeries, g.times(g.times(cosine.head, r), sineSeries))
	slope := g.product(cosine.head, r)
	lead := g.orderedSum(sine.head, slope.head)
	tails := g.fma(cosine.tail, r, g.plus(lead.tail, slope.tail, sine.tail))
	tails = g.fma(g.minus(cosine.head, g.times(sine.head, r)), rest.tail, tails)
	return g.orderedSum(lead.head, g.fma(square, curve, tails))
}

// Sin is Math.sin.
func (g Graph) Sin(x number) number { return g.sineAt(g.reduce(x)).head }

// Cos is Math.cos.
func (g Graph) Cos(x number) number {
	index, rest := g.reduce(x)
	return g.sineAt(g.plus(index, g.long(quarter)), rest).head
}

// Tan is Math.tan.
func (g Graph) Tan(x number) number {
	index, rest := g.reduce(x)
	sine, cosine := g.sineAt(index, rest), g.sineAt(g.plus(index, g.long(quarter)), rest)
	q := g.op(ssa.Div, ssa.Double, sine.head, cosine.head)
	missing := g.plus(g.fma(g.negated(q), cosine.head, sine.head), g.fma(g.negated(q), cosine.tail, sine.tail))
	return g.plus(q, g.op(ssa.Div, ssa.Double, missing, cosine.head))
}
