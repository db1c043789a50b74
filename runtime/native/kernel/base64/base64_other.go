//go:build !amd64

package base64

// No other processor has the features that lead to these.

const unreachable = "this is no x86-64 processor"

func encodeAVX512(*Alphabet, *byte, *byte, int) { panic(unreachable) }

func decodeAVX512(*Alphabet, *byte, *byte, int) int { panic(unreachable) }

func encodeAVX2(*Alphabet, *byte, *byte, int) { panic(unreachable) }

func decodeAVX2(*Alphabet, *byte, *byte, int) int { panic(unreachable) }
