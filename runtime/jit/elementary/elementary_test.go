package elementary

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

const precision = 320

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// series returns the sums of xⁿ/n! for each n modulo 4.
func series(x *big.Float) (sums [4]*big.Float) {
	for i := range sums {
		sums[i] = exact(0)
	}
	for n, term := 0, exact(1); term.Sign() != 0 && term.MantExp(nil) > -precision; n++ {
		sums[n%4].Add(sums[n%4], term)
		term.Quo(term.Mul(term, x), exact(float64(n+1)))
	}
	return sums
}

// The references halve the argument so many times for the series, and double it again afterwards.
const halvings = 32

func exactExp(x *big.Float) *big.Float {
	sums := series(exact(0).SetMantExp(x, -halvings))
	total := exact(0)
	for _, part := range sums {
		total.Add(total, part)
	}
	for range halvings {
		total.Mul(total, total)
	}
	return total
}

func exactLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := exact(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 2 {
		y.Add(y, exact(0).Sub(exact(0).Quo(exact(x), exactExp(y)), exact(1)))
	}
	return y
}

func exactSinCos(x float64) (sin, cos *big.Float) {
	sums := series(exact(0).SetMantExp(exact(x), -halvings))
	sin, cos = sums[1].Sub(sums[1], sums[3]), sums[0].Sub(sums[0], sums[2])
	for range halvings {
		both, sinSquared := exact(0).Mul(sin, cos), exact(0).Mul(sin, sin)
		sin, cos = both.Add(both, both), cos.Sub(cos.Mul(cos, cos), sinSquared)
	}
	return sin, cos
}

func checkUlps(t *testing.T, name string, x, got float64, want *big.Float) {
	t.Helper()
	ulp := math.Nextafter(math.Abs(got), math.Inf(1)) - math.Abs(got)
	if ulps, _ := exact(0).Quo(exact(0).Sub(exact(got), want), exact(ulp)).Float64(); !(math.Abs(ulps) <= 0.54) {
		t.Errorf("%s of %x is %x, which is off by %.3f ulp", name, x, got, ulps)
	}
}

func TestResultsAreAlmostCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	signed := func(least, most int) float64 {
		return math.Ldexp(2*random.Float64()-1, least+random.IntN(most-least+1))
	}
	for i := range 1500 {
		angle := signed(-20, 25)
		if i%4 == 0 { // near a zero or a pole
			angle = math.Round(angle) * (math.Pi / 2) / 2
		}
		if sin, cos := exactSinCos(angle); angle != 0 {
			checkUlps(t, "sin", angle, Sin(angle), sin)
			checkUlps(t, "cos", angle, Cos(angle), cos)
			checkUlps(t, "tan", angle, Tan(angle), exact(0).Quo(sin, cos))
		}
		power := 700 * signed(-12*(i%2), 0)
		checkUlps(t, "exp", power, Exp(power), exactExp(exact(power)))
		x := [...]float64{1 + signed(-30, -1), math.Abs(signed(-1060, 1000)), 4 * random.Float64()}[i%3]
		log := exactLog(x)
		checkUlps(t, "log", x, Log(x), log)
		checkUlps(t, "log10", x, Log10(x), exact(0).Quo(log, exactLog(10)))
		y := power / Log(x)
		checkUlps(t, "pow", x, Pow(x, y), exactExp(log.Mul(log, exact(y))))
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for x := -300.0; x <= 300; x++ {
		for y, want := 0.0, 1.0; math.Abs(want) < 1<<53 && y < 60; y, want = y+1, want*x {
			if got := Pow(x, y); got != want {
				t.Fatalf("%v to the power of %v is %v, want %v", x, y, got, want)
			}
		}
	}
	for y := -1074; y <= 1023; y++ {
		if got := Pow(2, float64(y)); got != math.Ldexp(1, y) {
			t.Fatalf("2 to the power of %d is %x", y, got)
		}
	}
}
