// Package zlib compresses and decompresses zlib and raw deflate streams (RFC 1950 and 1951) in the push style
// that java.util.zip needs: each call takes whatever input and output space exist, and the next call resumes.
package zlib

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
