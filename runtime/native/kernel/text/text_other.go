//go:build !amd64

package text

// No other processor has the features that lead to these.

const unreachable = "this is no x86-64 processor"

func mismatchAVX2(*byte, *byte, int) int { panic(unreachable) }

func mismatchMixedAVX2(*byte, *uint16, int) int { panic(unreachable) }

func countPositivesAVX2(*byte, int) int { panic(unreachable) }

func probeBytesAVX2(*byte, int, *byte, int) int { panic(unreachable) }

func probeCharsAVX2(*byte, int, *byte, int) int { panic(unreachable) }

func widenAVX2(*uint16, *byte, int) { panic(unreachable) }

func narrowAVX2(*byte, *uint16, int, uint16) int { panic(unreachable) }

func hashInt8AVX2(*byte, int, int32) int32 { panic(unreachable) }

func hashUint8AVX2(*byte, int, int32) int32 { panic(unreachable) }

func hashUint16AVX2(*byte, int, int32) int32 { panic(unreachable) }

func hashInt32AVX2(*byte, int, int32) int32 { panic(unreachable) }

func fillAVX2(*byte, int, uint64) { panic(unreachable) }

func swapAVX2(*byte, int, int) { panic(unreachable) }
