// Package elementary has Math's sin, cos, tan, exp, log and pow. Each is within 0.54 ulp, and so almost always the
// correctly rounded result, as HotSpot's is. StrictMath's results differ from those in up to a tenth of all cases.
//
// Each function reduces its argument to a table's entry and a small rest, and carries the leading terms in two doubles.
// The tables are computed at first use.
//
// The usual case of each is there twice: in Go, and in graph.go for the compiler to inline. The two must agree in every
// bit, so they take the same steps, and no product is left for Go's compiler to fuse.
package elementary

import (
	"iter"
	"math"
)

// wide is the unevaluated sum of two doubles, of which tail is much the smaller.
type wide struct{ head, tail float64 }

// times is never fused with a later sum.
func times(x, y float64) float64 { return float64(x * y) }

func product(x, y float64) wide {
	head := times(x, y)
	return wide{head, math.FMA(x, y, -head)}
}

// orderedSum is exact if larger is zero or at least as large as smaller.
func orderedSum(larger, smaller float64) wide {
	head := larger + smaller
	return wide{head, larger - head + smaller}
}

func sum(x, y float64) wide {
	head := x + y
	part := head - x
	return wide{head, x - (head - part) + (y - part)}
}

func (x wide) plus(y wide) wide {
	s := sum(x.head, y.head)
	return orderedSum(s.head, s.tail+x.tail+y.tail)
}

func (x wide) times(y wide) wide {
	p := product(x.head, y.head)
	return orderedSum(p.head, p.tail+x.head*y.tail+x.tail*y.head)
}

func (x wide) over(y wide) wide {
	q := x.head / y.head
	return orderedSum(q, (math.FMA(-q, y.head, x.head)+math.FMA(-q, y.tail, x.tail))/y.head)
}

func (x wide) negated() wide { return wide{-x.head, -x.tail} }

// terms yields n and xⁿ/n!, until they are too small to count beside 1.
func terms(x wide) iter.Seq2[int, wide] {
	return func(yield func(int, wide) bool) {
		for n, term := 0, (wide{1, 0}); math.Abs(term.head) > 0x1p-110 && yield(n, term); n++ {
			term = term.times(x).over(wide{float64(n + 1), 0})
		}
	}
}

// Adding this rounds a number below 2⁵¹ to an integer, which is then in the low bits.
const roundingShift = 0x1.8p52

// nearest rounds a product to an integer, and returns that both ways. Only the low bits of the second count.
func nearest(x, y float64) (float64, uint64) {
	shifted := math.FMA(x, y, roundingShift)
	return shifted - roundingShift, math.Float64bits(shifted)
}
