// Package text has the loops that search, compare, hash, fill and convert strings and other arrays.
package text

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Char is a Latin-1 or a UTF-16 code unit.
type Char interface{ uint8 | uint16 }

const vectorSize = 32

func fillsVector(length int) bool { return length >= vectorSize && cpu.X86.HasAVX2 }

func start[T any](s []T) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(s))) }

func word(bytes []byte) uint64 { return binary.LittleEndian.Uint64(bytes) }

// Mismatch returns the first index at which y differs from x, or else the length of x. It is not shorter.
func Mismatch(x, y []byte) int {
	if fillsVector(len(x)) {
		return mismatchAVX2(start(x), start(y), len(x))
	}
	at := 0
	for ; at+8 <= len(x); at += 8 {
		if differing := word(x[at:]) ^ word(y[at:]); differing != 0 {
			return at + bits.TrailingZeros64(differing)/8
		}
	}
	for at < len(x) && x[at] == y[at] {
		at++
	}
	return at
}

// MismatchMixed is Mismatch for Latin-1 and UTF-16.
func MismatchMixed(x []byte, y []uint16) (at int) {
	if fillsVector(2 * len(x)) {
		return mismatchMixedAVX2(&x[0], &y[0], len(x))
	}
	for at < len(x) && uint16(x[at]) == y[at] {
		at++
	}
	return at
}

// CountPositives returns how many bytes come before the first with its top bit set.
func CountPositives(s []byte) (count int) {
	const signBits = 0x8080_8080_8080_8080
	if fillsVector(len(s)) {
		return countPositivesAVX2(start(s), len(s))
	}
	for count+8 <= len(s) && word(s[count:])&signBits == 0 {
		count += 8
	}
	for count < len(s) && int8(s[count]) >= 0 {
		count++
	}
	return count
}
