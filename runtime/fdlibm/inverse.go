package fdlibm

import "math"

const (
	halfPi    float64 = math.Pi / 2
	halfPiLow float64 = 6.12323399573676603587e-17
	piLow     float64 = 2 * halfPiLow
	highHalf          = 0x3fe00000
)

// asinRatio approximates (asin(x)-x)/x from the square of x.
func asinRatio(square float64) float64 {
	p := square * poly5(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05)
	return p / poly4(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
		-6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// splitRoot returns the square root of z, and the same as an exact head plus a correction.
func splitRoot(z float64) (root, head, correction float64) {
	root = math.Sqrt(z)
	head = truncated(root)
	return root, head, (z - mul(head, head)) / (root + head)
}

// Asin returns the arc sine of x.
func Asin(x float64) float64 {
	size := magnitude(x)
	switch {
	case math.Abs(x) == 1:
		return x * halfPi
	case size >= highOne:
		return invalid(x)
	case size < 0x3e400000:
		return x
	case size < highHalf:
		return x + mul(x, asinRatio(x*x))
	}
	z := mul(1-math.Abs(x), 0.5)
	root, head, correction := splitRoot(z)
	r := asinRatio(z)
	if size >= 0x3fef3333 {
		return math.Copysign(halfPi-(mul(2, root+mul(root, r))-halfPiLow), x)
	}
	p := mul(2*root, r) - (halfPiLow - mul(2, correction))
	return math.Copysign(halfPi/2-(p-(halfPi/2-mul(2, head))), x)
}

// Acos returns the arc cosine of x.
func Acos(x float64) float64 {
	size := magnitude(x)
	switch {
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case size >= highOne:
		return invalid(x)
	case size <= 0x3c600000:
		return halfPi
	case size < highHalf:
		return halfPi - (x - (halfPiLow - mul(x, asinRatio(x*x))))
	}
	z := mul(1-math.Abs(x), 0.5)
	root, head, correction := splitRoot(z)
	if x < 0 {
		return math.Pi - mul(2, root+(mul(asinRatio(z), root)-halfPiLow))
	}
	return 2 * (head + (mul(asinRatio(z), root) + correction))
}

// Atan returns the arc tangent of x.
func Atan(x float64) float64 {
	size, a := magnitude(x), math.Abs(x)
	var known, knownLow float64 // the arc tangent of the nearest of 1/2, 1, 3/2 and infinity
	switch {
	case math.IsNaN(x):
		return x + x
	case size >= 0x44100000:
		return math.Copysign(halfPi, x)
	case size < 0x3e200000:
		return x
	case size < 0x3fdc0000:
		return x - atanExcess(x)
	case size < 0x3fe60000:
		known, knownLow = 4.63647609000806093515e-01, 2.26987774529616870924e-17
		a = (mul(2, a) - 1) / (2 + a)
	case size < 0x3ff30000:
		known, knownLow = halfPi/2, halfPiLow/2
		a = (a - 1) / (a + 1)
	case size < 0x40038000:
		known, knownLow = 9.82793723247329054082e-01, 1.39033110312309984516e-17
		a = (a - 1.5) / poly1(a, 1, 1.5)
	default:
		known, knownLow = halfPi, halfPiLow
		a = -1 / a
	}
	return math.Copysign(known-((atanExcess(a)-knownLow)-a), x)
}

// atanExcess approximates x-atan(x) for a small x.
func atanExcess(x float64) float64 {
	z := x * x
	w := z * z
	even := mul(z, poly5(w, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02))
	odd := mul(w, poly4(w, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02))
	return mul(x, even+odd)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 1:
		return Atan(y)
	case x == 0 || y == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Atan2(y, x) // a multiple of a quarter of pi
	}
	var z float64
	if excess := (magnitude(y) - magnitude(x)) >> 20; excess > 60 {
		z = halfPi
	} else if x > 0 || excess >= -60 {
		z = Atan(math.Abs(y / x))
	}
	if x < 0 {
		z = math.Pi - (z - piLow)
	}
	return math.Copysign(z, y)
}
