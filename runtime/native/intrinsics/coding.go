package intrinsics

import (
	"encoding/binary"
	"unicode"
	"unsafe"

	"govm/runtime/env"
)

func hasNegatives(t *env.Thread, a env.Args) (env.Value, bool) {
	positives, ok := countPositives(t, a)
	return env.Bool(positives.Int() < a.Int(2)), ok
}

// countPositives returns how many bytes come before the first negative one.
func countPositives(t *env.Thread, a env.Args) (env.Value, bool) {
	const signBits = 0x8080_8080_8080_8080
	s := whole[byte](a, 0).part(a.Int(1), a.Int(2))
	if s.invalid() {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		rest := s.view(from, to)
		for len(rest) >= 16 && (word(rest)|word(rest[8:]))&signBits == 0 {
			rest = rest[16:]
		}
		for i, b := range rest {
			if int8(b) < 0 {
				return env.Int(to - len(rest) + i), true
			}
		}
	}
	return env.Int(s.length), true
}

func word(bytes []byte) uint64 { return binary.LittleEndian.Uint64(bytes) }

// transfer reads the arguments (source, offset, target, offset, length), and reports whether they fit each other.
func transfer[From, To char](a env.Args) (source span[From], target span[To], ok bool) {
	source, target = whole[From](a, 0).part(a.Int(1), a.Int(4)), whole[To](a, 2).part(a.Int(3), a.Int(4))
	return source, target, !source.invalid() && !target.invalid()
}

func inflate(t *env.Thread, a env.Args) (env.Value, bool) {
	source, target, ok := transfer[uint8, uint16](a)
	if !ok {
		return declined()
	}
	for from, to := range pieces(t, source.length) {
		widen(target.view(from, to), source.view(from, to))
	}
	return env.Void, true
}

// compress leaves a text that does not fit to the library, whose answer for it differs between releases.
func compress(t *env.Thread, a env.Args) (env.Value, bool) {
	if count := encode(t, a, unicode.MaxLatin1); count >= 0 && count == int(a.Int(4)) {
		return env.Int(count), true
	}
	return declined()
}

func encodeUpTo(limit uint16) env.Intrinsic {
	return func(t *env.Thread, a env.Args) (env.Value, bool) {
		if count := encode(t, a, limit); count >= 0 {
			return env.Int(count), true
		}
		return declined()
	}
}

// encode makes bytes of chars until one is above the limit. It returns their count, or -1 for bad arguments.
func encode(t *env.Thread, a env.Args, limit uint16) int {
	source, target, ok := transfer[uint16, uint8](a)
	if !ok {
		return -1
	}
	for from, to := range pieces(t, source.length) {
		if end := from + narrow(target.view(from, to), source.view(from, to), limit); end < to {
			return end
		}
	}
	return source.length
}

func copyChars(t *env.Thread, target, source span[uint16]) (env.Value, bool) {
	if target.invalid() || source.invalid() {
		return declined()
	}
	for from, to := range pieces(t, source.length) {
		copy(target.view(from, to), source.view(from, to))
	}
	return env.Void, true
}

// Masks for moving four code units at a time within a word.
const (
	eachChar    = 0x0001_0001_0001_0001
	evenBytes   = 0x00FF_00FF_00FF_00FF
	evenCouples = 0x0000_FFFF_0000_FFFF
)

func widen(target []uint16, source []byte) {
	for ; len(source) >= 4 && len(target) >= 4; source, target = source[4:], target[4:] {
		four := uint64(binary.LittleEndian.Uint32(source))
		four = (four | four<<16) & evenCouples
		*(*uint64)(unsafe.Pointer(&target[0])) = (four | four<<8) & evenBytes
	}
	for i, b := range source {
		target[i] = uint16(b)
	}
}

// narrow needs a limit that is one less than a power of two.
func narrow(target []byte, source []uint16, limit uint16) (count int) {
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
