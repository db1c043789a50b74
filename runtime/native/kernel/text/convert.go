package text

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Masks for moving four code units at a time within a word.
const (
	eachChar    = 0x0001_0001_0001_0001
	evenBytes   = 0x00FF_00FF_00FF_00FF
	evenCouples = 0x0000_FFFF_0000_FFFF
)

// Widen makes chars of bytes. The target is long enough, and apart from the source.
func Widen(target []uint16, source []byte) {
	if fillsVector(len(source)) {
		widenAVX2(&target[0], &source[0], len(source))
		return
	}
	for ; len(source) >= 4 && len(target) >= 4; source, target = source[4:], target[4:] {
		four := uint64(binary.LittleEndian.Uint32(source))
		four = (four | four<<16) & evenCouples
		*(*uint64)(unsafe.Pointer(&target[0])) = (four | four<<8) & evenBytes
	}
	for i, b := range source {
		target[i] = uint16(b)
	}
}

// Narrow makes bytes of chars until one is above the limit, which is 0x7F or 0xFF, and returns their count.
func Narrow(target []byte, source []uint16, limit uint16) (count int) {
	if fillsVector(len(source)) {
		count = narrowAVX2(&target[0], &source[0], len(source), ^limit)
	}
	for tooHigh := uint64(^limit) * eachChar; count+4 <= len(source); count += 4 {
		four := *(*uint64)(unsafe.Pointer(&source[count]))
		if four&tooHigh != 0 {
			break
		}
		four = (four | four>>8) & evenCouples
		binary.LittleEndian.PutUint32(target[count:], uint32(four|four>>16))
	}
	for ; count < len(source) && source[count] <= limit; count++ {
		target[count] = byte(source[count])
	}
	return count
}

// SwapBytes reverses the bytes of each unit, whose size is 2, 4 or 8.
func SwapBytes(s []byte, unit int) {
	if whole := len(s) &^ (vectorSize - 1); fillsVector(whole) {
		swapAVX2(&s[0], whole, unit)
		s = s[whole:]
	}
	for ; len(s) >= unit; s = s[unit:] {
		slices.Reverse(s[:unit])
	}
}

// Fill stores whole words, so that no other thread sees part of an element.
func Fill[T uint8 | uint16 | uint32 | uint64](s []T, value T) {
	word := uint64(value) * (^uint64(0) / uint64(^T(0)))
	line := [8]uint64{word, word, word, word, word, word, word, word}
	perLine := int(unsafe.Sizeof(line) / unsafe.Sizeof(value))
	if len(s) >= perLine && cpu.X86.HasAVX2 {
		fillAVX2(start(s), len(s)*int(unsafe.Sizeof(value)), word)
		return
	}
	for ; len(s) >= perLine; s = s[perLine:] {
		*(*[8]uint64)(unsafe.Pointer(&s[0])) = line
	}
	for i := range s {
		s[i] = value
	}
}
