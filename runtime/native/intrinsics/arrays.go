package intrinsics

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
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
		fill(s.view(from, to), value)
	}
	return env.Void, true
}

// fill stores whole words, so that no other thread sees part of an element.
func fill[T unsigned](s []T, value T) {
	word := uint64(value) * (^uint64(0) / uint64(^T(0)))
	line := [8]uint64{word, word, word, word, word, word, word, word}
	for perLine := int(unsafe.Sizeof(line) / unsafe.Sizeof(value)); len(s) >= perLine; s = s[perLine:] {
		*(*[8]uint64)(unsafe.Pointer(&s[0])) = line
	}
	for i := range s {
		s[i] = value
	}
}

func hashArray[T int8 | uint16 | int32](t *env.Thread, a env.Args) (env.Value, bool) {
	return polynomialHash(t, whole[T](a, 0), 1)
}

func polynomialHash[T int8 | uint8 | uint16 | int32](t *env.Thread, s span[T], hash int32) (env.Value, bool) {
	if s.invalid() {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		rest := s.view(from, to)
		for ; len(rest) >= 4; rest = rest[4:] {
			four := int32(rest[0])*(31*31*31) + int32(rest[1])*(31*31) + int32(rest[2])*31 + int32(rest[3])
			hash = hash*(31*31*31*31) + four
		}
		for _, element := range rest {
			hash = hash*31 + int32(element)
		}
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
		if at := mismatch(misc.Range(a, 0, from, to), misc.Range(a, 2, from, to)); at >= 0 {
			return env.Int((from + at) >> shift)
		}
	}
	return env.Int(^0)
}

// mismatch returns the first index at which two slices of one length differ, or -1.
func mismatch[T heap.Primitive](first, second []T) int {
	const stride = 256
	x, y := bytesOf(first), bytesOf(second)
	at := 0
	for at+stride <= len(x) && bytes.Equal(x[at:at+stride], y[at:at+stride]) {
		at += stride
	}
	for ; at+8 <= len(x); at += 8 {
		if differing := binary.LittleEndian.Uint64(x[at:]) ^ binary.LittleEndian.Uint64(y[at:]); differing != 0 {
			return (at + bits.TrailingZeros64(differing)/8) / int(unsafe.Sizeof(first[0]))
		}
	}
	for ; at < len(x); at++ {
		if x[at] != y[at] {
			return at / int(unsafe.Sizeof(first[0]))
		}
	}
	return -1
}
