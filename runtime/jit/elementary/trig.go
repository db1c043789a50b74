package elementary

import (
	"math"
	"sync"

	"govm/runtime/fdlibm"
)

const (
	// The table has so many sines in a quarter of a turn.
	quarter = 32
	half    = 2 * quarter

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

// Ordinary angles are those whose sine is not the angle itself, and that need no more digits of π.
const leastAngle, greatestAngle = 0x1p-27, 0x1p26

func isOrdinary(x float64) bool { return math.Abs(x) >= leastAngle && math.Abs(x) < greatestAngle }

// reduce splits an angle into an index of the table and a rest.
func reduce(x float64) (index uint64, rest wide) {
	fillSines.Do(computeSines)
	k, index := nearest(x, half/math.Pi)
	middle := product(k, -piMiddle/half)
	rest = sum(math.FMA(k, -piHead/half, x), middle.head)
	return index, wide{rest.head, math.FMA(k, -piTail/half, rest.tail+middle.tail)}
}

func sineAt(index uint64, rest wide) wide {
	sine, cosine := &sines[index%(2*half)], &sines[(index+quarter)%(2*half)]
	r := rest.head
	square := times(r, r)
	cosineSeries := math.FMA(square, math.FMA(square, math.FMA(square, 1./40320, -1./720), 1./24), -1./2)
	sineSeries := math.FMA(square, math.FMA(square, -1./5040, 1./120), -1./6)
	curve := math.FMA(sine.head, cosineSeries, times(times(cosine.head, r), sineSeries))
	slope := product(cosine.head, r)
	lead := orderedSum(sine.head, slope.head)
	tails := math.FMA(cosine.tail, r, lead.tail+slope.tail+sine.tail)
	tails = math.FMA(cosine.head-times(sine.head, r), rest.tail, tails)
	return orderedSum(lead.head, math.FMA(square, curve, tails))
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
