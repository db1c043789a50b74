package elementary

import (
	"math"
	"sync"

	"govm/runtime/native/strictmath/fdlibm"
)

const (
	// The table has so many sines in a quarter of a turn.
	quarter = 32

	piHead, piMiddle = 0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53
	piTail           = math.Pi - piHead - piMiddle
)

var (
	fillSines sync.Once
	sines     [4 * quarter]wide
)

func computeSines() {
	for i := range quarter + 1 {
		var sine wide
		for n, term := range terms(wide{piHead, piMiddle}.times(wide{float64(i) / (2 * quarter), 0})) {
			switch n % 4 {
			case 1:
				sine = sine.plus(term)
			case 3:
				sine = sine.plus(term.negated())
			}
		}
		sines[i], sines[2*quarter-i] = sine, sine
	}
	for i, sine := range sines[:2*quarter] {
		sines[2*quarter+i] = sine.negated()
	}
}

// isOrdinary leaves out the angles whose sine is the angle itself, and those that need more digits of π.
func isOrdinary(x float64) bool { return math.Abs(x) > 0x1p-27 && math.Abs(x) < 0x1p26 }

// reduce splits an angle into an index of the table and a rest.
func reduce(x float64) (index int, rest wide) {
	const parts = 2 * quarter
	fillSines.Do(computeSines)
	k, index := nearest(x * (parts / math.Pi))
	middle := product(k, -piMiddle/parts)
	rest = sum(math.FMA(k, -piHead/parts, x), middle.head)
	return index, wide{rest.head, rest.tail + middle.tail - k*(piTail/parts)}
}

func sineAt(index int, rest wide) wide {
	sine, cosine := &sines[index&(len(sines)-1)], &sines[(index+quarter)&(len(sines)-1)]
	r := rest.head
	square := r * r
	cosineExcess := square * (-1./2 + square*(1./24) + square*square*(-1./720+square*(1./40320)))
	sineExcess := square * r * (-1./6 + square*(1./120-square*(1./5040)))
	slope := product(cosine.head, r)
	lead := orderedSum(sine.head, slope.head)
	tails := lead.tail + slope.tail + sine.tail + cosine.tail*r + (cosine.head-sine.head*r)*rest.tail
	return orderedSum(lead.head, tails+(sine.head*cosineExcess+cosine.head*sineExcess))
}

// Sin is Math.sin.
func Sin(x float64) float64 {
	if !isOrdinary(x) {
		return fdlibm.Sin(x)
	}
	return sineAt(reduce(x)).head
}

// Cos is Math.cos.
func Cos(x float64) float64 {
	if !isOrdinary(x) {
		return fdlibm.Cos(x)
	}
	index, rest := reduce(x)
	return sineAt(index+quarter, rest).head
}

// Tan is Math.tan.
func Tan(x float64) float64 {
	if !isOrdinary(x) {
		return fdlibm.Tan(x)
	}
	index, rest := reduce(x)
	return sineAt(index, rest).over(sineAt(index+quarter, rest)).head
}
