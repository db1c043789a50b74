package cc

// A thread has a mode for floating point: how it rounds, and whether it flushes tiny numbers to zero. Java and Go need
// the standard one. Audio threads often have another, and a library that was built with -ffast-math sets one when it is
// loaded.

// floatMode reads MXCSR or FPCR.
func floatMode() uint32

func setFloatMode(mode uint32)

// HasStandardFloats reports whether the thread computes as Java must. A Shortcut asks before it runs Java.
func HasStandardFloats() bool { return floatMode()&^floatFlags == standardFloats }
