package standin

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/env"
)

// The programs in vmd/testdata/programs/standins compare each stand-in with the library's code. They would pass
// with a stand-in that is never used, hence this test.
func TestEachStandInNamesAMethodOfTheJDK(t *testing.T) {
	table, image := env.Natives{"java/lang/StringUTF16": func(env.Methods) {}}, classtest.Image()
	Register(table)
	for name, list := range table {
		file := must.Get(classfile.Parse(must.Get(image.Find("java.base", name+".class")), classfile.Options{}))
		methods := make(env.Methods)
		list(methods)
		delete(methods, env.Signature{Name: "countPositives", Descriptor: "([BII)I"}) // from 21 on
		for s := range methods {
			if !slices.ContainsFunc(file.Methods, func(m classfile.Member) bool { return m.Name == s.Name && m.Descriptor == s.Descriptor }) {
				t.Errorf("%s has no %s%s", name, s.Name, s.Descriptor)
			}
		}
	}
}

func TestFloatFMARoundsOnce(t *testing.T) {
	exact := func(f float32) *big.Float { return big.NewFloat(float64(f)).SetPrec(1000) }
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.Float32Range(-math.MaxFloat32, math.MaxFloat32)
		x, y, z := number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z")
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
		if widen(back, bytes[:want]); count != want || !slices.Equal(back, chars[:want]) {
			t.Fatalf("narrowed %d of %d, to %v", count, want, back)
		}
	})
}
