// Package checksum extends CRC-32, CRC-32C and Adler-32 sums. Go's library serves the lengths at which it is fastest.
package checksum

import (
	"hash/crc32"
	"unsafe"

	"golang.org/x/sys/cpu"
)

const wideVector = 64

// factors move a sum on by four vectors, and by one. For n bits they are x^(n+32) and x^(n-32) modulo the polynomial,
// with their bits reversed.
type factors [4]uint64

var (
	ieeeFactors       = factors{0x11542778a, 0x1322d1430, 0x154442bd4, 0x1c6e41596}
	castagnoliFactors = factors{0xdcb17aa4, 0xb9e02b86, 0x740eef02, 0x9e4addf8}
)

func isWorthFolding(p []byte) bool { return len(p) >= 8*wideVector && cpu.X86.HasAVX512VPCLMULQDQ }

// CRC32 extends a sum by p.
func CRC32(sum uint32, p []byte) uint32 {
	const shortest, longest = 17, 128
	switch {
	case len(p) >= shortest && len(p) <= longest && cpu.X86.HasAVX && cpu.X86.HasPCLMULQDQ:
		return ^shortIEEE(^sum, &p[0], len(p))
	case isWorthFolding(p):
		var residue [wideVector]byte
		whole := len(p) &^ (wideVector - 1)
		foldAVX512(&residue, ^sum, &p[0], whole, &ieeeFactors)
		return CRC32(^shortIEEE(0, &residue[0], wideVector), p[whole:])
	}
	return crc32.Update(sum, crc32.IEEETable, p)
}

// CRC32C extends a sum by p.
func CRC32C(sum uint32, p []byte) uint32 {
	const longest = 512
	switch {
	case len(p) < longest && cpu.X86.HasSSE42:
		return ^shortCastagnoli(^sum, unsafe.SliceData(p), len(p))
	case isWorthFolding(p):
		var residue [wideVector]byte
		whole := len(p) &^ (wideVector - 1)
		foldAVX512(&residue, ^sum, &p[0], whole, &castagnoliFactors)
		return CRC32C(^shortCastagnoli(0, &residue[0], wideVector), p[whole:])
	}
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), p)
}

// Adler32 extends a sum by p.
func Adler32(sum uint32, p []byte) uint32 {
	const modulus, vector = 65521, 32
	const longestRun = 173 * vector // after which the sums could overflow
	low, high := sum&0xFFFF, sum>>16
	for len(p) > 0 {
		run := p[:min(len(p), longestRun)]
		p = p[len(run):]
		if whole := len(run) &^ (vector - 1); whole > 0 && cpu.X86.HasAVX2 {
			plain, weighted := adlerAVX2(&run[0], whole)
			high += uint32(whole)*low + weighted
			low += plain
			run = run[whole:]
		}
		for ; len(run) >= 4; run = run[4:] {
			first, second := uint32(run[0]), uint32(run[0])+uint32(run[1])
			third := second + uint32(run[2])
			fourth := third + uint32(run[3])
			high += 4*low + first + second + third + fourth
			low += fourth
		}
		for _, b := range run {
			low += uint32(b)
			high += low
		}
		low, high = low%modulus, high%modulus
	}
	return high<<16 | low
}
