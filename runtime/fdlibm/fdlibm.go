// Package fdlibm computes the elementary functions bit for bit as fdlibm 5.3 does, which is how Java defines
// StrictMath. The algorithms and their coefficients are fdlibm's, used under this notice:
//
//	Copyright (C) 1993, 2004 by Sun Microsystems, Inc. All rights reserved.
//
//	Developed at SunSoft, a Sun Microsystems, Inc. business.
//	Permission to use, copy, modify, and distribute this
//	software is freely granted, provided that this notice
//	is preserved.
//
// The order of operations is part of the result. A product that feeds a sum goes through mul, which stops the
// compiler from fusing the two. Thresholds are compared with an argument's high word, as fdlibm states them.
package fdlibm

import "math"

const (
	ln2High float64 = 6.93147180369123816490e-01
	ln2Low  float64 = 1.90821492927058770002e-10

	highOne      = 0x3ff00000
	highInfinity = 0x7ff00000
)

func mul(a, b float64) float64 { return float64(a * b) }

// The polynomials are evaluated by Horner's rule, from the constant term c0 up.

func poly1(x, c0, c1 float64) float64         { return c0 + float64(x*c1) }
func poly2(x, c0, c1, c2 float64) float64     { return c0 + float64(x*(c1+float64(x*c2))) }
func poly3(x, c0, c1, c2, c3 float64) float64 { return poly2(x, c0, c1, c2+float64(x*c3)) }

func poly4(x, c0, c1, c2, c3, c4 float64) float64 {
	return c0 + float64(x*(c1+float64(x*(c2+float64(x*(c3+float64(x*c4)))))))
}

func poly5(x, c0, c1, c2, c3, c4, c5 float64) float64 {
	return poly4(x, c0, c1, c2, c3, c4+float64(x*c5))
}

func high(x float64) int32        { return int32(math.Float64bits(x) >> 32) }
func magnitude(x float64) int32   { return high(x) & 0x7fffffff }
func fromHigh(h int32) float64    { return math.Float64frombits(uint64(h) << 32) }
func truncated(x float64) float64 { return fromHigh(high(x)) }

func withHigh(x float64, h int32) float64 {
	return math.Float64frombits(uint64(h)<<32 | math.Float64bits(x)&0xffffffff)
}

// scaled adds k to the exponent of x.
func scaled(x float64, k int32) float64 { return withHigh(x, high(x)+k<<20) }

// invalid returns the processor's own NaN for a finite x outside a function's domain, and passes on a NaN.
func invalid(x float64) float64 {
	zero := x - x
	return zero / (x - x)
}
