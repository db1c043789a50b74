package standin

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/misc"
)

func arrays(m env.Methods) {
	addFills[uint8](m, "Z", "B")
	addFills[uint16](m, "C", "S")
	addFills[uint32](m, "I", "F")
	addFills[uint64](m, "J", "D")
	m.StandInUnless("hashCode([B)I", shortArray(0), hashArray[int8])
	m.StandInUnless("hashCode([C)I", shortArray(0), hashArray[uint16])
	m.StandInUnless("hashCode([I)I", shortArray(0), hashArray[int32])
}

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func addFills[T unsigned](m env.Methods, kinds ...string) {
	const longFill = 4096 // the compiler vectorises the loop
	for _, kind := range kinds {
		m.StandInUnless("fill(["+kind+kind+")V", env.Short{IsArray: true, Below: longFill}, func(t *env.Thread, a env.Args) env.Value {
			return fillSpan(t, whole[T](a, 0), T(a.Value(1)))
		})
		m.StandInUnless("fill(["+kind+"II"+kind+")V", env.Short{From: 1, Size: 2, Below: longFill}, func(t *env.Thread, a env.Args) env.Value {
			return fillSpan(t, whole[T](a, 0).part(a.Int(1), a.Int(2)-a.Int(1)), T(a.Value(3)))
		})
	}
}

func fillSpan[T unsigned](t *env.Thread, s span[T], value T) env.Value {
	if s.invalid() {
		return t.Decline()
	}
	for from, to := range pieces(t, s.length) {
		fill(s.view(from, to), value)
	}
	return env.Void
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

func hashArray[T int8 | uint16 | int32](t *env.Thread, a env.Args) env.Value {
	return polynomialHash(t, whole[T](a, 0), 1)
}

func polynomialHash[T int8 | uint8 | uint16 | int32](t *env.Thread, s span[T], hash int32) env.Value {
	if s.invalid() {
		return t.Decline()
	}
	for from, to := range pieces(t, s.length) {
		rest := s.view(from, to)
		for ; len(rest) >= 4; rest = rest[4:] {
			hash = hash*(31*31*31*31) + (int32(rest[0])*(31*31*31) + int32(rest[1])*(31*31) + int32(rest[2])*31 + int32(rest[3]))
		}
		for _, element := range rest {
			hash = hash*31 + int32(element)
		}
	}
	return env.Int(hash)
}

func arraysSupport(m env.Methods) {
	offHeap := misc.Guarded(vectorizedMismatch)
	m.StandInUnless("vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I", shortCount(4), func(t *env.Thread, a env.Args) env.Value {
		if a.Ref(0) == 0 || a.Ref(2) == 0 {
			return offHeap(t, a)
		}
		return vectorizedMismatch(t, a)
	})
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
	x, y, at := bytesOf(first), bytesOf(second), 0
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
