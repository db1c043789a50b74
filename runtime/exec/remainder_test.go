package exec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestModuloIsThatOfTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []float64{
		0, math.Copysign(0, -1), 1, -0.1, math.Inf(1), math.NaN(), math.MaxFloat64, math.SmallestNonzeroFloat64,
	}
	for i := range 100000 {
		y := math.Ldexp(random.NormFloat64(), random.IntN(2100)-1074)
		x := y * math.Ldexp(random.NormFloat64(), random.IntN(60)-4)
		if n := len(edges); i < n*n {
			x, y = edges[i/n], edges[i%n]
		} else if i%2 == 0 { // next to a multiple
			x = math.Nextafter(y*math.Round(x/y), random.NormFloat64()*math.MaxFloat64)
		}
		got, want := modulo(x, y), math.Mod(x, y)
		if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Fatalf("%x modulo %x is %x, want %x", x, y, got, want)
		}
	}
}
