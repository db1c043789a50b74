package text

// Each of these needs at least one whole vector.

//go:noescape
func mismatchAVX2(x, y *byte, length int) int

//go:noescape
func mismatchMixedAVX2(x *byte, y *uint16, length int) int

//go:noescape
func countPositivesAVX2(s *byte, length int) int

// The probes look at so many starts, for one from which three units match those of the pattern.

//go:noescape
func probeBytesAVX2(s *byte, starts int, pattern *byte, last int) int

//go:noescape
func probeCharsAVX2(s *byte, starts int, pattern *byte, last int) int

//go:noescape
func widenAVX2(target *uint16, source *byte, length int)

// narrowAVX2 stops at the start of the vector that has a char with one of the bits.
//
//go:noescape
func narrowAVX2(target *byte, source *uint16, length int, tooHigh uint16) int

// These take whole rounds of hashStride elements.

//go:noescape
func hashInt8AVX2(s *byte, length int, hash int32) int32

//go:noescape
func hashUint8AVX2(s *byte, length int, hash int32) int32

//go:noescape
func hashUint16AVX2(s *byte, length int, hash int32) int32

//go:noescape
func hashInt32AVX2(s *byte, length int, hash int32) int32

//go:noescape
func fillAVX2(s *byte, size int, word uint64)

// swapAVX2 takes whole vectors.
//
//go:noescape
func swapAVX2(s *byte, size, unit int)
