package base64

// These take whole groups. Those that decode return how many letters they have read.

//go:noescape
func encodeAVX512(a *Alphabet, target, source *byte, length int)

//go:noescape
func decodeAVX512(a *Alphabet, target, source *byte, length int) int

// encodeAVX2 takes rounds of 24 bytes.
//
//go:noescape
func encodeAVX2(a *Alphabet, target, source *byte, length int)

// decodeAVX2 takes rounds of 32 letters, and stops before one that has another byte.
//
//go:noescape
func decodeAVX2(a *Alphabet, target, source *byte, length int) int
