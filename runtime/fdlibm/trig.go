package fdlibm

import "math"

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if magnitude(x) <= highQuarterPi {
		return sinKernel(x, 0, false)
	}
	return sinShifted(x, 0)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if magnitude(x) <= highQuarterPi {
		return cosKernel(x, 0)
	}
	return sinShifted(x, 1)
}

// sinShifted returns the sine of x plus some quarter turns.
func sinShifted(x float64, quarters int32) float64 {
	if magnitude(x) >= highInfinity {
		return invalid(x)
	}
	n, head, tail := reduce(x)
	switch (n + quarters) & 3 {
	case 0:
		return sinKernel(head, tail, true)
	case 1:
		return cosKernel(head, tail)
	case 2:
		return -sinKernel(head, tail, true)
	}
	return -cosKernel(head, tail)
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	switch {
	case magnitude(x) <= highQuarterPi:
		return tanKernel(x, 0, false)
	case magnitude(x) >= highInfinity:
		return invalid(x)
	}
	n, head, tail := reduce(x)
	return tanKernel(head, tail, n&1 != 0)
}

// The kernels take x+tail within a quarter of pi of zero.

func sinKernel(x, tail float64, hasTail bool) float64 {
	const s1 float64 = -1.66666666666666324348e-01
	if magnitude(x) < 0x3e400000 {
		return x
	}
	z := x * x
	v := z * x
	r := poly4(z, 8.33333333332248946124e-03, -1.98412698298579493134e-04, 2.75573137070700676789e-06,
		-2.50507602534068634195e-08, 1.58969099521155010221e-10)
	if !hasTail {
		return x + mul(v, poly1(z, s1, r))
	}
	return x - ((mul(z, mul(0.5, tail)-mul(v, r)) - tail) - mul(v, s1))
}

func cosKernel(x, tail float64) float64 {
	size := magnitude(x)
	if size < 0x3e400000 {
		return 1
	}
	z := x * x
	r := z * poly5(z, 4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
		-2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11)
	exact := 0.0 // a part of z/2 that can be taken from 1 without rounding
	if size > 0x3fe90000 {
		exact = 0.28125
	} else if size >= 0x3fd33333 {
		exact = fromHigh(size - 0x00200000)
	}
	return (1 - exact) - ((mul(0.5, z) - exact) - (mul(z, r) - mul(x, tail)))
}

// tanKernel returns the tangent or, if inverse, minus its reciprocal.
func tanKernel(x, tail float64, inverse bool) float64 {
	const quarterPi, quarterPiLow float64 = 7.85398163397448278999e-01, 3.06161699786838301793e-17
	size, sign := magnitude(x), math.Copysign(1, x)
	if size < 0x3e300000 {
		if inverse {
			return negativeReciprocal(x, tail)
		}
		return x
	}
	reflected := size >= 0x3fe59428
	if reflected {
		x, tail = (quarterPi-mul(sign, x))+(quarterPiLow-mul(sign, tail)), 0
	}
	z := x * x
	w := z * z
	odd := poly5(w, 1.33333333333201242699e-01, 2.18694882948595424599e-02, 3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05)
	even := mul(z, poly5(w, 5.39682539762260521377e-02, 8.86323982359930005737e-03, 1.45620945432529025516e-03,
		2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05))
	s := z * x
	r := tail + mul(z, mul(s, odd+even)+tail) + mul(3.33333333333334091986e-01, s)
	w = x + r
	switch {
	case reflected:
		v := 1.0
		if inverse {
			v = -1
		}
		return sign * (v - mul(2, x-(w*w/(w+v)-r)))
	case inverse:
		return negativeReciprocal(x, r)
	}
	return w
}

// negativeReciprocal returns -1/(x+r) with an error below one unit in the last place.
func negativeReciprocal(x, r float64) float64 {
	z := truncated(x + r)
	a := -1 / (x + r)
	t := truncated(a)
	return t + mul(a, 1+mul(t, z)+mul(t, r-(z-x)))
}
