package fdlibm

import "math"

const (
	expOverflow   = 7.09782712893383973096e+02
	highHalfLn2   = 0x3fd62e42
	highTwentyTwo = 0x40360000
)

// splitByLn2 writes x as k*ln2 + head - tail, with head at most half of ln2 in size.
func splitByLn2(x float64) (k int32, head, tail float64) {
	switch size := magnitude(x); {
	case size <= highHalfLn2:
		return 0, x, 0
	case size < 0x3ff0a2b2:
		k = int32(math.Copysign(1, x))
	default:
		k = int32(mul(1.44269504088896338700e+00, x) + math.Copysign(0.5, x))
	}
	return k, x - mul(float64(k), ln2High), mul(float64(k), ln2Low)
}

// exp returns e**x for an x between half of ln2 and expOverflow, which is all that the hyperbolic functions need.
func exp(x float64) float64 {
	k, head, tail := splitByLn2(x)
	x = head - tail
	t := x * x
	c := x - mul(t, poly4(t, 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08))
	if k == 0 {
		return 1 - (x*c/(c-2) - x)
	}
	return scaled(1-((tail-x*c/(2-c))-head), k)
}

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	switch size := magnitude(x); {
	case math.IsNaN(x):
		return x + x
	case x > expOverflow:
		return math.Inf(1)
	case x < 0 && size >= 0x4043687a:
		return -1
	case size < 0x3c900000:
		return x
	}
	k, head, tail := splitByLn2(x)
	x = head - tail
	half := 0.5 * x
	halfSquare := mul(x, half)
	r := poly5(halfSquare, 1, -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05,
		4.00821782732936239552e-06, -2.01099218183624371326e-07)
	t := 3 - mul(r, half)
	e := mul(halfSquare, (r-t)/(6-mul(x, t)))
	if k == 0 {
		return x - (mul(x, e) - halfSquare)
	}
	lost := (head - x) - tail
	e = mul(x, e-lost) - lost - halfSquare
	switch {
	case k == -1:
		return mul(0.5, x-e) - 0.5
	case k == 1 && x < -0.25:
		return -2 * (e - (x + 0.5))
	case k == 1:
		return 1 + mul(2, x-e)
	case k <= -2 || k > 56:
		return scaled(1-(e-x), k) - 1
	case k < 20:
		return scaled(1-scaled(1, -k)-(e-x), k)
	}
	return scaled(x-(e+scaled(1, -k))+1, k)
}

// halfExp returns half of e**x for an x of at least 22, even where e**x itself overflows.
func halfExp(x float64) float64 {
	switch {
	case high(x) < 0x40862e42:
		return 0.5 * exp(x)
	case math.Float64bits(x) <= 0x408633ce_8fb9f87d:
		w := exp(mul(0.5, x))
		return 0.5 * w * w
	}
	return x * math.MaxFloat64
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := magnitude(x)
	switch {
	case size < 0x3e300000:
		return x
	case size >= highTwentyTwo:
		return math.Copysign(halfExp(math.Abs(x)), x)
	}
	half, t := math.Copysign(0.5, x), Expm1(math.Abs(x))
	if size < highOne {
		return half * (mul(2, t) - t*t/(t+1))
	}
	return half * (t + t/(t+1))
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch size := magnitude(x); {
	case size <= highHalfLn2:
		t := Expm1(math.Abs(x))
		w := 1 + t
		return 1 + t*t/(w+w)
	case size < highTwentyTwo:
		t := exp(math.Abs(x))
		return mul(0.5, t) + 0.5/t
	}
	return halfExp(math.Abs(x))
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	switch size := magnitude(x); {
	case math.IsNaN(x):
		return x + x
	case size < 0x3c800000:
		return x
	case size < highOne:
		t := Expm1(mul(-2, math.Abs(x)))
		return math.Copysign(t/(t+2), x)
	case size < highTwentyTwo:
		return math.Copysign(1-2/(Expm1(mul(2, math.Abs(x)))+2), x)
	}
	return math.Copysign(1, x)
}
