package fdlibm

import "math"

const (
	highQuarterPi = 0x3fe921fb
	highHalfPi    = 0x3ff921fb

	// Half of pi in pieces of 33 bits, each with the tail that it leaves.
	halfPi1     float64 = 1.57079632673412561417e+00
	halfPi1Tail float64 = 6.07710050650619224932e-11
	halfPi2     float64 = 6.07710050630396597660e-11
	halfPi2Tail float64 = 2.02226624879595063154e-21
	halfPi3     float64 = 2.02226624871116645580e-21
	halfPi3Tail float64 = 8.47842766036889956997e-32

	digitBits = 24
	digitBase = 1 << digitBits
)

// twoOverPi holds the fraction of 2/pi in base digitBase.
var twoOverPi = [...]int32{
	0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB, 0xC561B7,
	0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C,
	0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11,
	0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7,
	0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0, 0xCFBC20, 0x9AF436, 0x1DA9E3, 0x91615E,
	0xE61B08, 0x659985, 0x5F14A0, 0x68408D, 0xFFD880, 0x4D7327, 0x310606, 0x1556CA, 0x73A8C9, 0x60E27B, 0xC08C6B,
}

// halfPiPieces sums to half of pi, 24 bits at a time.
var halfPiPieces = [...]float64{
	1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15,
	3.28200341580791294123e-22, 1.27065575308067607349e-29,
}

// reduce splits a finite x, at least a quarter of pi in size, into n halves of pi and the rest, head+tail.
// Only the low three bits of n are kept for a large x.
func reduce(x float64) (n int32, head, tail float64) {
	if magnitude(x) <= 0x413921fb {
		n, head, tail = reduceMedium(math.Abs(x))
	} else {
		n, head, tail = reduceLarge(math.Abs(x))
	}
	if x < 0 {
		return -n, -head, -tail
	}
	return n, head, tail
}

// reduceMedium subtracts further pieces of pi only while cancellation has eaten the precision.
func reduceMedium(x float64) (n int32, head, tail float64) {
	size := high(x)
	if size < 0x4002d97c {
		z, w := x-halfPi1, halfPi1Tail
		if size == highHalfPi {
			z, w = z-halfPi2, halfPi2Tail
		}
		head = z - w
		return 1, head, (z - head) - w
	}
	n = int32(mul(x, 6.36619772367581382433e-01) + 0.5)
	count := float64(n)
	r, w := x-mul(count, halfPi1), mul(count, halfPi1Tail)
	refine := func(piece, pieceTail float64) {
		before, product := r, mul(count, piece)
		r -= product
		w = mul(count, pieceTail) - ((before - r) - product)
	}
	lostBits := func() int32 { return size>>20 - magnitude(r-w)>>20 }
	if (n >= 32 || size == high(count*(math.Pi/2))) && lostBits() > 16 {
		refine(halfPi2, halfPi2Tail)
		if lostBits() > 49 {
			refine(halfPi3, halfPi3Tail)
		}
	}
	head = r - w
	return n, head, (r - head) - w
}

// reduceLarge is Payne and Hanek's method: it multiplies x by only those digits of 2/pi that matter modulo 8.
func reduceLarge(x float64) (n int32, head, tail float64) {
	const guard = len(halfPiPieces) - 1
	exponent := int(high(x)>>20) - 1046
	var parts [3]float64
	z := scaled(x, int32(-exponent))
	for i := range parts {
		parts[i] = math.Trunc(z)
		z = (z - parts[i]) * digitBase
	}
	skipped := max(0, (exponent-3)/digitBits)
	scale := exponent - digitBits*(skipped+1)
	column := func(i int) (sum float64) {
		for j, part := range parts {
			if at := skipped + i - j; at >= 0 {
				sum += mul(part, float64(twoOverPi[at]))
			}
		}
		return sum
	}

	// digits holds the product's fraction, least significant first, below what z holds.
	var digits [20]int32
	var negative bool
	last := guard
	for {
		z = column(last)
		for i := range last {
			carry := math.Trunc(z / digitBase)
			digits[i] = int32(z - mul(carry, digitBase))
			z = column(last-1-i) + carry
		}
		z = math.Ldexp(z, scale)
		z -= mul(8, math.Floor(z*0.125))
		n = int32(z)
		z -= float64(n)
		topBits := digitBits - max(scale, 0)
		n += digits[last-1] >> topBits
		digits[last-1] &= 1<<topBits - 1
		negative = scale >= 0 && digits[last-1]>>(topBits-1) != 0 || scale < 0 && z >= 0.5
		if negative {
			n++
			borrowed := negate(digits[:last])
			digits[last-1] &= 1<<topBits - 1
			if scale < 0 {
				z = 1 - z - mul(borrowed, math.Ldexp(1, scale))
			}
		}
		cancelled := z == 0
		for _, digit := range digits[guard:last] {
			cancelled = cancelled && digit == 0
		}
		if !cancelled {
			break
		}
		more := 1
		for digits[guard-more] == 0 {
			more++
		}
		last += more
	}

	if z == 0 {
		for ; digits[last] == 0; last-- {
			scale -= digitBits
		}
	} else {
		z = math.Ldexp(z, -scale)
		if z >= digitBase {
			digits[last], digits[last+1] = int32(int64(z)%digitBase), int32(z/digitBase)
			last, scale = last+1, scale+digitBits
		} else {
			digits[last] = int32(z)
		}
	}
	head, tail = timesHalfPi(digits[:last+1], scale)
	if negative {
		return n & 7, -head, -tail
	}
	return n & 7, head, tail
}

// negate replaces a fraction by one minus it, and returns the borrow.
func negate(digits []int32) float64 {
	borrow := int32(0)
	for i, digit := range digits {
		digits[i] = (-digit - borrow) & (digitBase - 1)
		borrow |= min(digit, 1)
	}
	return float64(borrow)
}

// timesHalfPi multiplies the number whose last digit has the weight 2**scale.
func timesHalfPi(digits []int32, scale int) (head, tail float64) {
	var weighted, terms [20]float64
	weight := math.Ldexp(1, scale)
	for i := range digits {
		weighted[i] = weight * float64(digits[len(digits)-1-i])
		weight /= digitBase
		for k := range min(i+1, len(halfPiPieces)) {
			terms[i] += mul(halfPiPieces[k], weighted[i-k])
		}
	}
	for i := len(digits) - 1; i >= 0; i-- {
		head += terms[i]
	}
	tail = terms[0] - head
	for _, term := range terms[1:len(digits)] {
		tail += term
	}
	return head, tail
}
