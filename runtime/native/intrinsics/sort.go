package intrinsics

import (
	"math"
	"slices"
	"unsafe"

	"govm/runtime/env"
	"govm/runtime/native/kernel/sorting"
)

// These are DualPivotQuicksort.sort(array, parallelism, from, to). The library keeps those that it may do in parallel.

func sortRange[T sorting.Key](a env.Args) (s span[T], ok bool) {
	const longestSerial = 1 << 12
	s = whole[T](a, 0).part(a.Int(2), a.Int(3)-a.Int(2))
	return s, !s.invalid() && (a.Int(1) <= 1 || s.length <= longestSerial)
}

func sortIntegers[T sorting.Key](t *env.Thread, a env.Args) (env.Value, bool) {
	s, ok := sortRange[T](a)
	if ok {
		sortKeys(t, s)
	}
	return env.Void, ok
}

// sortFloating sorts numbers by their bits. The NaNs go to the end and keep their order.
func sortFloating[T sorting.Key](t *env.Thread, a env.Args) (env.Value, bool) {
	s, ok := sortRange[T](a)
	if !ok {
		return declined()
	}
	sign := 8*unsafe.Sizeof(T(0)) - 1
	size, infinity := ^(T(1) << sign), int64(math.Float64bits(math.Inf(1)))
	if sign == 31 {
		infinity = int64(math.Float32bits(float32(math.Inf(1))))
	}
	// Flipping all of a negative number but its sign gives a key with the same order, and back.
	flip := func(bits T) T { return bits ^ bits>>sign&size }
	numbers := s
	for from, to := range pieces(t, s.length) {
		all := s.all()
		for i := s.length - 1 - from; i >= s.length-to; i-- {
			if bits := all[i]; bits&size <= T(infinity) {
				all[i] = flip(bits)
			} else {
				numbers.length--
				all[i], all[numbers.length] = all[numbers.length], bits
			}
		}
	}
	sortKeys(t, numbers)
	for from, to := range pieces(t, numbers.length) {
		keys := numbers.view(from, to)
		if keys[0] >= 0 {
			break
		}
		for i, key := range keys {
			keys[i] = flip(key)
		}
	}
	return env.Void, true
}

func sortKeys[T sorting.Key](t *env.Thread, s span[T]) {
	if !slices.IsSorted(s.all()) {
		sortInPieces(t, s, sorting.Depth(s.length))
	}
}

func sortInPieces[T sorting.Key](t *env.Thread, s span[T], depth int) {
	for ; s.length > piece/4 && depth > 0; depth-- {
		lowEnd, highStart := sorting.Split(s.all())
		t.PollInNative()
		sortInPieces(t, s.part(0, int32(lowEnd)), depth-1)
		s = s.part(int32(highStart), int32(s.length-highStart))
	}
	sorting.Sort(s.all())
}
