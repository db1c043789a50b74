// Package kerneltest lets a test reach every version of a kernel that the processor can run.
package kerneltest

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/sys/cpu"
)

// OnEachLevel runs a test with all of the processor's features, without AVX-512, and with none.
func OnEachLevel(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	t.Helper()
	features, all := &cpu.X86, cpu.X86
	defer func() { *features = all }()
	run := func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) } //nolint:thelper // it is the subtest
	t.Run("all", run)
	features.HasAVX512F, features.HasAVX512VBMI = false, false
	features.HasAVX512VAES, features.HasAVX512VPCLMULQDQ = false, false
	features.HasAVX512IFMA = false
	t.Run("AVX2", run)
	features.HasAVX2, features.HasAVX = false, false
	features.HasSSE42 = false
	t.Run("portable", run)
}

// Bytes returns so many random bytes.
func Bytes(random *rand.Rand, length int) []byte {
	bytes := make([]byte, length)
	for i := range bytes {
		bytes[i] = byte(random.Uint32())
	}
	return bytes
}
