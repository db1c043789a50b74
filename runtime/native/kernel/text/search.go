package text

import (
	"bytes"
	"unsafe"
)

// Index returns where a pattern that is not empty first is in s, or -1. Both hold units of the size 1 or 2, and the
// result is in bytes.
func Index(s, pattern []byte, unit int) int {
	last, at := len(pattern)-unit, 0
	for misses := 0; fillsVector(len(s)-last-at) && misses < 8+at/16; misses++ { // bytes.Index is never quadratic
		starts := len(s) - last - at
		var skipped int
		if unit == 1 {
			skipped = probeBytesAVX2(&s[at], starts, start(pattern), last)
		} else {
			skipped = probeCharsAVX2(&s[at], starts, start(pattern), last)
		}
		at += skipped
		switch {
		case skipped == starts:
			return -1
		case last <= 2*unit || Mismatch(pattern, s[at:]) == len(pattern):
			return at
		}
		at += unit
	}
	for {
		skipped := bytes.Index(s[at:], pattern)
		at += skipped
		switch {
		case skipped < 0:
			return -1
		case at&(unit-1) == 0:
			return at
		}
		at++
	}
}

// IndexChar returns the first index of a char, or -1.
func IndexChar[T Char](s []T, wanted T) int {
	unit := int(unsafe.Sizeof(wanted))
	size, pattern := unit*len(s), (*byte)(unsafe.Pointer(&wanted))
	var at int
	switch {
	case fillsVector(size) && unit == 1:
		at = probeBytesAVX2(start(s), size, pattern, 0)
	case fillsVector(size):
		at = probeCharsAVX2(start(s), size, pattern, 0) >> 1
	case unit == 1:
		return bytes.IndexByte(unsafe.Slice(start(s), size), byte(wanted))
	default:
		for at < len(s) && s[at] != wanted {
			at++
		}
	}
	if at == len(s) {
		return -1
	}
	return at
}
