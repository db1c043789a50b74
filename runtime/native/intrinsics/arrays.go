package intrinsics

import (
	"govm/runtime/env"
	"govm/runtime/native/kernel/text"
	"govm/runtime/native/misc"
)

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func fillArray[T unsigned](t *env.Thread, a env.Args) (env.Value, bool) {
	return fillSpan(t, whole[T](a, 0), T(a.Value(1)))
}

func fillRange[T unsigned](t *env.Thread, a env.Args) (env.Value, bool) {
	return fillSpan(t, whole[T](a, 0).part(a.Int(1), a.Int(2)-a.Int(1)), T(a.Value(3)))
}

func fillSpan[T unsigned](t *env.Thread, s span[T], value T) (env.Value, bool) {
	if s.invalid() {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		text.Fill(s.view(from, to), value)
	}
	return env.Void, true
}

func hashArray[T int8 | uint16 | int32](t *env.Thread, a env.Args) (env.Value, bool) {
	return polynomialHash(t, whole[T](a, 0), 1)
}

func polynomialHash[T text.Hashed](t *env.Thread, s span[T], hash int32) (env.Value, bool) {
	if s.invalid() {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		hash = text.Hash(hash, s.view(from, to))
	}
	return env.Int(hash), true
}

// mismatchAnywhere returns vectorizedMismatch, guarded against faults when a range is outside the heap.
func mismatchAnywhere() env.Intrinsic {
	offHeap := misc.Guarded(vectorizedMismatch)
	return func(t *env.Thread, a env.Args) (env.Value, bool) {
		if a.Ref(0) == 0 || a.Ref(2) == 0 {
			return offHeap(t, a), true
		}
		return vectorizedMismatch(t, a), true
	}
}

// vectorizedMismatch returns the first index that differs, or the complement of the count that it left unchecked: none.
func vectorizedMismatch(t *env.Thread, a env.Args) env.Value {
	shift := a.Int(5) & 3
	for from, to := range pieces(t, int(a.Int(4))<<shift) {
		if at := text.Mismatch(misc.Range(a, 0, from, to), misc.Range(a, 2, from, to)); from+at < to {
			return env.Int((from + at) >> shift)
		}
	}
	return env.Int(^0)
}
