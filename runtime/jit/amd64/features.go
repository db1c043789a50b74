package amd64

import "golang.org/x/sys/cpu"

// features are the extensions of x86-64-v2 that the code may use.
type features uint8

const (
	// avx2 is the level x86-64-v3: also FMA, BMI and LZCNT.
	avx2 features = 1 << iota
	// avx512 is the level x86-64-v4.
	avx512
	// iceLake has VBMI, VBMI2, BITALG and VPOPCNTDQ. From there on, and on Zen 4, long vectors hardly slow the clock.
	iceLake
)

func (f features) has(others features) bool { return f&others == others }

// Supported reports whether this processor can run the code: it needs the level x86-64-v2.
func Supported() bool { return cpu.X86.HasSSE42 && cpu.X86.HasPOPCNT }

// featuresUpTo returns those of this processor that a level of -XX:UseAVX allows.
func featuresUpTo(level int) features {
	switch x := &cpu.X86; {
	case level < 2 || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
		return 0
	case level < 3 || !x.HasAVX512VL || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512CD:
		return avx2
	case !x.HasAVX512VBMI || !x.HasAVX512VBMI2 || !x.HasAVX512BITALG || !x.HasAVX512VPOPCNTDQ:
		return avx2 | avx512
	}
	return avx2 | avx512 | iceLake
}

// vectorSize is that of a vector register, in bytes.
func (f features) vectorSize() int {
	switch {
	case f.has(avx512):
		return 64
	case f.has(avx2):
		return 32
	}
	return 16
}

// loopSize is that of the vectors that pay in a loop.
func (f features) loopSize() int {
	if f.has(iceLake) {
		return 64
	}
	return min(f.vectorSize(), 32)
}
