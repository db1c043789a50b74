// Package zlib compresses and decompresses zlib and raw deflate streams (RFC 1950 and 1951) in the push style
// that java.util.zip needs: each call takes whatever input and output space exist, and the next call resumes.
package zlib

import "hash/adler32"

const (
	windowSize    = 32 << 10
	methodDeflate = 8
	maxWindowBits = 15
	flagDict      = 0x20
	headerModulus = 31
)

// Error is a fault in a stream or in the order of calls. Its text is what zlib says.
type Error string

func (e Error) Error() string { return string(e) }

// ErrDictionary reports a dictionary that the stream does not expect at this point.
const ErrDictionary Error = "unexpected dictionary"

// Adler32 extends sum by p. Go's library only sums from the start, so the two sums are combined.
func Adler32(sum uint32, p []byte) uint32 {
	const modulus = 65521
	tail := uint64(adler32.Checksum(p))
	carried := uint64(sum&0xffff) + modulus - 1
	low := (carried + tail&0xffff) % modulus
	high := (uint64(sum>>16) + tail>>16 + carried*uint64(len(p))) % modulus
	return uint32(high<<16 | low)
}
