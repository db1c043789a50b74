package intrinsics

import (
	"math"
	"math/big"
	"slices"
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

func TestNarrowStopsAtTheFirstWideChar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chars := rapid.SliceOf(rapid.Uint16Max(0x110)).Draw(t, "chars")
		want := slices.IndexFunc(append(slices.Clone(chars), 0x100), func(c uint16) bool { return c > 0xFF })
		bytes, back := make([]byte, len(chars)), make([]uint16, want)
		count := narrow(bytes, chars, 0xFF)
		widen(back, bytes[:want])
		if count != want || !slices.Equal(back, chars[:want]) {
			t.Fatalf("narrowed %d of %d, to %v", count, want, back)
		}
	})
}
