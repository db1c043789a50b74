package fdlibm

import "math"

const fractionMask = 0xfffff

// normalised returns a positive x with a leading one in its significand, and its exponent.
func normalised(x float64) (float64, int32) {
	if high(x) <= fractionMask {
		x *= 1 << 54
		return x, high(x)>>20 - 1023 - 54
	}
	return x, high(x)>>20 - 1023
}

func hasFiniteLog(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func logAtEdge(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return invalid(x)
	}
	return x + x
}

// The coefficients of log(1+f) as a series in the square of f/(2+f).
const (
	log1 = 6.666666666666735130e-01
	log2 = 3.999999999940941908e-01
	log3 = 2.857142874366239149e-01
	log4 = 2.222219843214978396e-01
	log5 = 1.818357216161805012e-01
	log6 = 1.531383769920937332e-01
	log7 = 1.479819860511658591e-01
)

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !hasFiniteLog(x) {
		return logAtEdge(x)
	}
	x, exponent := normalised(x)
	fraction := high(x) & fractionMask
	aboveRootTwo := (fraction + 0x95f64) & 0x100000
	f := withHigh(x, fraction|(aboveRootTwo^highOne)) - 1
	k := float64(exponent + aboveRootTwo>>20)
	head, tail := mul(k, ln2High), mul(k, ln2Low)
	if (2+fraction)&fractionMask < 3 {
		return head - ((mul(f*f, 0.5-mul(0.33333333333333333, f)) - tail) - f)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	r := mul(z, poly3(w, log1, log3, log5, log7)) + mul(w, poly2(w, log2, log4, log6))
	if (fraction-0x6147a)|(0x6b851-fraction) > 0 {
		halfSquare := mul(0.5*f, f)
		return head - ((halfSquare - (mul(s, halfSquare+r) + tail)) - f)
	}
	return head - ((mul(s, f-r) - tail) - f)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if !hasFiniteLog(x) {
		return logAtEdge(x)
	}
	x, exponent := normalised(x)
	belowOne := int32(uint32(exponent) >> 31)
	k := float64(exponent + belowOne)
	x = withHigh(x, high(x)&fractionMask|(0x3ff-belowOne)<<20)
	const (
		log10Of2High = 3.01029995663611771306e-01
		log10Of2Low  = 3.69423907715893078616e-13
		log10OfE     = 4.34294481903251816668e-01
	)
	return mul(k, log10Of2Low) + mul(log10OfE, Log(x)) + mul(k, log10Of2High)
}

// Log1p returns the natural logarithm of 1+x.
func Log1p(x float64) float64 {
	size := magnitude(x)
	switch {
	case !hasFiniteLog(1 + x):
		return logAtEdge(1 + x)
	case size < 0x3c900000:
		return x
	case size < 0x3e200000:
		return x - mul(x*x, 0.5)
	}
	f, lost := x, 0.0
	exponent, fraction := int32(0), int32(1)
	if x > 0 && size >= 0x3fda827a || x < 0 && size > 0x3fd2bec3 {
		u := x
		if size < 0x43400000 {
			u = 1 + x
			if u >= 2 {
				lost = (1 - (u - x)) / u
			} else {
				lost = (x - (u - 1)) / u
			}
		}
		exponent, fraction = high(u)>>20-1023, high(u)&fractionMask
		if fraction < 0x6a09e {
			f = withHigh(u, fraction|highOne) - 1
		} else {
			f = withHigh(u, fraction|highHalf) - 1
			exponent, fraction = exponent+1, (0x100000-fraction)>>2
		}
	}
	if exponent == 0 {
		lost = 0
	}
	head, tail := mul(float64(exponent), ln2High), mul(float64(exponent), ln2Low)+lost
	halfSquare := mul(0.5*f, f)
	if fraction == 0 {
		return head - ((mul(halfSquare, 1-mul(0.66666666666666666, f)) - tail) - f)
	}
	s := f / (2 + f)
	z := s * s
	r := mul(z, poly5(z, log1, log2, log3, log4, log5, poly1(z, log6, log7)))
	return head - ((halfSquare - (mul(s, halfSquare+r) + tail)) - f)
}
