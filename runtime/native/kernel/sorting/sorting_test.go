package sorting

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"govm/runtime/native/kernel/kerneltest"
)

func check[T Key](t *testing.T, length int, draw func(i int) T) {
	t.Helper()
	s := make([]T, length+2)
	for i := range s {
		s[i] = draw(i)
	}
	want := slices.Clone(s)
	slices.Sort(want[1 : length+1])
	Sort(s[1 : length+1])
	if !slices.Equal(s, want) {
		t.Fatalf("got %v, want %v", s, want)
	}
}

func TestAgreesWithGo(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for length := range 700 {
			check(t, length, func(int) int32 { return int32(random.Uint32()) })
			check(t, length, func(int) int64 { return int64(random.Uint64()) })
			check(t, length, func(int) int32 { return math.MaxInt32 + random.Int32N(3) - 1 })
			check(t, length, func(int) int64 { return math.MaxInt64 - random.Int64N(2) })
			check(t, length, func(i int) int32 { return int32(min(i, length-i)) })
		}
	})
}
