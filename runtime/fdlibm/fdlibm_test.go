package fdlibm

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

var rounds = flag.Int("rounds", 20_000, "random inputs of each kind")

func inputs() (pairs [][2]float64) {
	edges := []float64{
		0, 1, 2, 3, 0.5, 1.5, 10, 1e22, 5e-324, 0x1p-1022, 0x1p1023,
		math.MaxFloat64, math.Inf(1), math.NaN(),
		expOverflow, math.Float64frombits(0x408633ce_8fb9f87d), math.Ldexp(6381956970095103, 797)}
	for _, x := range edges {
		for _, y := range edges {
			pairs = append(pairs, [][2]float64{{x, y}, {-x, y}, {x, -y}, {-x, -y}}...)
		}
	}
	thresholds := []int32{
		highQuarterPi, highHalfPi, highOne, highHalf, highHalfLn2, highTwentyTwo,
		0x3e400000, 0x3fe90000, 0x3fd33333, 0x3e300000, 0x3fe59428, 0x413921fb, 0x4002d97c, 0x3fef3333,
		0x3c600000, 0x44100000, 0x3e200000, 0x3fdc0000, 0x3fe60000, 0x3ff30000, 0x40038000, 0x3c900000,
		0x3fda827a, 0x3fd2bec3, 0x43400000, 0x3ff0a2b2, 0x4043687a, 0x40862e42, 0x408633ce, 0x3c800000,
		0x3ff6a09e, 0x3ff6147a, 0x3ff6b851, 0x40000000, 0x40080000,
	}
	random := rand.New(rand.NewPCG(1, 2))
	anyBits := func() float64 { return math.Float64frombits(random.Uint64()) }
	for range *rounds {
		nearThreshold := withHigh(anyBits(), thresholds[random.IntN(len(thresholds))]+random.Int32N(5)-2)
		multiple := float64(1+random.Int64N(1<<random.IntN(45))) * halfPi
		nearMultiple := math.Float64frombits(math.Float64bits(multiple) + random.Uint64N(1<<random.IntN(36)))
		for _, x := range []float64{anyBits(), random.Float64(), random.Float64() * 50, random.Float64() * 720,
			math.Ldexp(random.Float64(), random.IntN(140)-70), nearThreshold, nearMultiple} {
			ys := []float64{
				anyBits(), random.NormFloat64(), x * random.NormFloat64(), x * 2 / float64(1+random.IntN(9)),
			}
			y := ys[random.IntN(len(ys))]
			pairs = append(pairs, [2]float64{math.Copysign(x, anyBits()), y})
		}
	}
	return pairs
}

func TestEveryBitAgreesWithJava(t *testing.T) {
	pairs := inputs()
	request, _ := binary.Append(nil, binary.BigEndian, pairs)
	launcher := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		launcher = filepath.Join(home, "bin", launcher)
	}
	java := exec.Command(launcher, "testdata/Oracle.java", strconv.Itoa(len(pairs)))
	java.Stdin, java.Stderr = bytes.NewReader(request), os.Stderr
	answers, err := java.Output()
	if err != nil {
		t.Fatal(err)
	}
	names := []string{
		"sin", "cos", "tan", "asin", "acos", "atan", "log", "log10", "log1p", "expm1",
		"sinh", "cosh", "tanh", "sqrt", "atan2", "remainder",
	}
	failures := map[string]int{}
	for _, pair := range pairs {
		x, y := pair[0], pair[1]
		results := []float64{
			Sin(x), Cos(x), Tan(x), Asin(x), Acos(x), Atan(x), Log(x), Log10(x), Log1p(x), Expm1(x),
			Sinh(x), Cosh(x), Tanh(x), math.Sqrt(x), Atan2(x, y), math.Remainder(x, y),
		}
		for i, got := range results {
			want := math.Float64frombits(binary.BigEndian.Uint64(answers))
			answers = answers[8:]
			if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
				failures[names[i]]++
				if failures[names[i]] <= 3 {
					t.Errorf("%s of %x, %x: got %x, want %x", names[i], x, y, got, want)
				}
			}
		}
	}
}
