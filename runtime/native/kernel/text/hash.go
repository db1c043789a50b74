package text

import "unsafe"

const hashStride = 32

// Hashed is the type of an element that Hash takes.
type Hashed interface {
	int8 | uint8 | uint16 | int32
}

// Hash extends Java's polynomial hash.
func Hash[T Hashed](hash int32, s []T) int32 {
	if whole := len(s) &^ (hashStride - 1); fillsVector(whole) {
		switch size := unsafe.Sizeof(s[0]); {
		case size == 4:
			hash = hashInt32AVX2(start(s), whole, hash)
		case size == 2:
			hash = hashUint16AVX2(start(s), whole, hash)
		case ^T(0) < 0:
			hash = hashInt8AVX2(start(s), whole, hash)
		default:
			hash = hashUint8AVX2(start(s), whole, hash)
		}
		s = s[whole:]
	}
	for ; len(s) >= 4; s = s[4:] {
		four := int32(s[0])*(31*31*31) + int32(s[1])*(31*31) + int32(s[2])*31 + int32(s[3])
		hash = hash*(31*31*31*31) + four
	}
	for _, element := range s {
		hash = hash*31 + int32(element)
	}
	return hash
}
