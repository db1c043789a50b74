package intrinsics

import (
	"math"
	"math/big"
	"testing"

	"govm/runtime/intrinsic"

	"pgregory.net/rapid"
)

func TestBodiesMatchTheTable(t *testing.T) {
	var wanted [intrinsic.Count]bool
	for _, row := range intrinsic.All() {
		wanted[row.ID] = wanted[row.ID] || row.With(intrinsic.Body)
	}
	for id := range intrinsic.Count {
		if has := Body(id) != nil; has != wanted[id] {
			t.Errorf("ID %d: there is a body: %v, but the table wants one: %v", id, has, wanted[id])
		}
	}
}

func TestFloatFMARoundsOnce(t *testing.T) {
	exact := func(f float32) *big.Float { return big.NewFloat(float64(f)).SetPrec(1000) }
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.Float32Range(-math.MaxFloat32, math.MaxFloat32)
		x, y := number.Draw(t, "x"), number.Draw(t, "y")
		z := number.Draw(t, "z")
		sum := exact(x)
		if want, _ := sum.Mul(sum, exact(y)).Add(sum, exact(z)).Float32(); fma32(x, y, z) != want {
			t.Fatalf("got %g, want %g", fma32(x, y, z), want)
		}
	})
}

func TestGoKeepsTheStatesOfHashesWhereExpected(t *testing.T) {
	for i := range digests {
		var e engine
		digests[i].start(&e)
		if e.state == nil {
			t.Errorf("the state of %T is not found", e.hash)
		}
	}
}
