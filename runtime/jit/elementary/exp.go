package elementary

import (
	"math"
	"sync"
)

const (
	// ln2Head is short enough for its product with any count of steps to be exact.
	ln2Head = 0x1.62e42fef8p-1
	ln2Tail = math.Ln2 - ln2Head

	// steps is how many entries the tables have between 1 and 2.
	steps, stepBits = 128, 7
	// The logarithms are those from √½ to √2.
	firstLog, lastLog = 91, 181

	// largestNormalPower bounds the arguments of exp whose results need no care.
	largestNormalPower         = 700
	smallestNormal, rootOfHalf = 0x1p-1022, 0x3FE6_A09E_667F_3BCD
	log10eHead                 = 0x1.bcb7b1526e50ep-2
)

var (
	fillExponentials sync.Once
	powersOfTwo      [steps]wide
	logarithms       [lastLog - firstLog + 1]struct {
		inverse float64
		// log is that of 1/inverse.
		log wide
		_   float64 // for a size that is a power of two
	}
)

func slowExp(x wide) (total wide) {
	for _, term := range terms(x) {
		total = total.plus(term)
	}
	return total
}

func computeExponentials() {
	step := slowExp(orderedSum(ln2Head/steps, ln2Tail/steps))
	powersOfTwo[0] = wide{1, 0}
	for i := 1; i < steps; i++ {
		powersOfTwo[i] = powersOfTwo[i-1].times(step)
	}
	for i := range logarithms {
		entry := &logarithms[i]
		entry.inverse = steps / float64(firstLog+i)
		guess := -math.Log(entry.inverse) // one step of Newton's method doubles its digits
		excess := slowExp(wide{guess, 0}).times(wide{entry.inverse, 0}).plus(wide{-1, 0})
		entry.log = sum(guess, -excess.head)
	}
}

// Exp is Math.exp.
func Exp(x float64) float64 {
	fillExponentials.Do(computeExponentials)
	return exp(wide{x, 0})
}

func exp(x wide) float64 {
	const outOfRange = 750
	if !(math.Abs(x.head) < outOfRange) {
		return math.Exp(x.head)
	}
	k, index := nearest(x.head, steps/math.Ln2)
	r := math.FMA(k, -ln2Tail/steps, math.FMA(k, -ln2Head/steps, x.head)) + x.tail
	square, entry := times(r, r), &powersOfTwo[index&(steps-1)]
	series := math.FMA(square, math.FMA(r, 1./120, 1./24), math.FMA(r, 1./6, 1./2))
	result := entry.head + math.FMA(entry.head, math.FMA(square, series, r), entry.tail)
	if math.Abs(x.head) > largestNormalPower {
		return math.Ldexp(result, int(int32(index)>>stepBits))
	}
	return math.Float64frombits(math.Float64bits(result) + index>>stepBits<<52)
}

// Log is Math.log.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	return log(x).head
}

// Log10 is Math.log10.
func Log10(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	natural := log(x)
	result := product(natural.head, log10eHead)
	tails := math.FMA(natural.tail, log10eHead, result.tail)
	return result.head + math.FMA(natural.head, math.Log10E-log10eHead, tails)
}

// log is good for 68 bits, which pow needs. The argument is positive and finite.
func log(x float64) wide {
	fillExponentials.Do(computeExponentials)
	bits := math.Float64bits(x)
	if x < smallestNormal {
		bits = math.Float64bits(x*0x1p52) - 52<<52
	}
	exponent := int64(bits-rootOfHalf) >> 52
	z, k := math.Float64frombits(bits-uint64(exponent)<<52), float64(exponent)
	_, index := nearest(z, steps)
	entry := &logarithms[index&0xFF-firstLog]
	ratio := product(z, entry.inverse)
	r := ratio.head - 1

	halfSquare := product(r, times(r, -0.5))
	first := orderedSum(times(k, ln2Head), entry.log.head)
	second := orderedSum(first.head, r)
	third := orderedSum(second.head, halfSquare.head)
	square := times(r, r)
	series := math.FMA(square, 1./9, math.FMA(r, -1./8, 1./7))
	series = math.FMA(square, series, math.FMA(r, -1./6, 1./5))
	series = math.FMA(square, series, math.FMA(r, -1./4, 1./3))
	tails := math.FMA(ratio.tail, 1-r+square, math.FMA(k, ln2Tail, entry.log.tail))
	tails = tails + halfSquare.tail + first.tail + second.tail + third.tail
	return orderedSum(third.head, math.FMA(times(square, r), series, tails))
}

// Pow is Math.pow.
func Pow(x, y float64) float64 {
	size := math.Abs(x)
	switch isFinite := math.Abs(y) <= math.MaxFloat64; {
	case y == 2:
		return x * x
	case y == -1:
		return 1 / x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case size == 1 && !isFinite: // where Java differs from C and Go
		return math.NaN()
	case !(size > 0 && size <= math.MaxFloat64) || !isFinite:
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	}
	logarithm := log(size)
	power := product(y, logarithm.head)
	result := exp(wide{power.head, math.FMA(y, logarithm.tail, power.tail)})
	if x < 0 && y/2 != math.Trunc(y/2) {
		return -result
	}
	return result
}
