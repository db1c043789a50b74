package crypt

import (
	"encoding/binary"
	"math/bits"

	"golang.org/x/sys/cpu"
)

// GHASH absorbs whole blocks. The state and the key have their high halves first.
func GHASH(state *[2]uint64, key [2]uint64, data []byte) {
	if !cpu.X86.HasPCLMULQDQ || !cpu.X86.HasAVX {
		hashBlocks(state, key, data)
		return
	}
	// The powers pay from a few rounds on. All have a factor x, which each product takes out again.
	const most = 16
	var powers [most]uint128
	overflow := uint64(int64(key[0]) >> 63)
	powers[most-1] = uint128{key[1]<<1 ^ overflow&1, (key[0]<<1 | key[1]>>63) ^ overflow&(0xC2<<56)}
	sum := uint128{state[1], state[0]}
	if whole := len(data) &^ 255; whole >= 1024 && cpu.X86.HasAVX512VPCLMULQDQ {
		raise(powers[:])
		hash256(&sum, &powers[0], &data[0], whole)
		data = data[whole:]
	}
	if whole := len(data) &^ 63; whole >= 192 {
		raise(powers[most-4:])
		hash64(&sum, &powers[most-4], &data[0], whole)
		data = data[whole:]
	}
	if len(data) > 0 {
		hash16(&sum, &powers[most-1], &data[0], len(data))
	}
	state[0], state[1] = sum.high, sum.low
}

// raise fills the list with the powers of its last element, in falling order.
func raise(powers []uint128) {
	var zero Block
	for n, count := 2, len(powers); n <= count; n++ {
		powers[count-n] = powers[count-n/2]
		hash16(&powers[count-n], &powers[count-(n+1)/2], &zero[0], BlockSize)
	}
}

// hashBlocks works in GCM's field, whose bits run backwards: the top bit is the constant term.
func hashBlocks(state *[2]uint64, key [2]uint64, data []byte) {
	high, low := state[0], state[1]
	for ; len(data) >= BlockSize; data = data[BlockSize:] {
		high, low = high^binary.BigEndian.Uint64(data), low^binary.BigEndian.Uint64(data[8:])
		// Karatsuba's three products.
		p3, p2 := carrylessProduct(high, key[0])
		p1, p0 := carrylessProduct(low, key[1])
		middleHigh, middleLow := carrylessProduct(high^low, key[0]^key[1])
		p2, p1 = p2^middleHigh^p3^p1, p1^middleLow^p2^p0
		p3, p2 = p3<<1|p2>>63, p2<<1|p1>>63
		p1, p0 = p1<<1|p0>>63, p0<<1
		// Fold the low words in, by x^128 = x^7 + x^2 + x + 1.
		p1 ^= p0<<63 ^ p0<<62 ^ p0<<57
		low = p2 ^ p0 ^ p0>>1 ^ p0>>2 ^ p0>>7 ^ p1<<63 ^ p1<<62 ^ p1<<57
		high = p3 ^ p1 ^ p1>>1 ^ p1>>2 ^ p1>>7
	}
	state[0], state[1] = high, low
}

// carrylessProduct multiplies polynomials in constant time. In an integer product of every fourth bit, the carries
// of up to 15 terms stay in the gaps, so x's lowest four bits go by themselves.
func carrylessProduct(x, y uint64) (high, low uint64) {
	const fourth = 0x1111_1111_1111_1111
	x0, x1 := x&(fourth-1), x&((fourth-1)<<1)
	x2, x3 := x&((fourth-1)<<2), x&((fourth-1)<<3)
	y0, y1 := y&fourth, y&(fourth<<1)
	y2, y3 := y&(fourth<<2), y&(fourth<<3)
	add := func(mask, a, b, c, d, e, f, g, h uint64) {
		h0, l0 := bits.Mul64(a, b)
		h1, l1 := bits.Mul64(c, d)
		h2, l2 := bits.Mul64(e, f)
		h3, l3 := bits.Mul64(g, h)
		high, low = high^(h0^h1^h2^h3)&mask, low^(l0^l1^l2^l3)&mask
	}
	add(fourth, x0, y0, x1, y3, x2, y2, x3, y1)
	add(fourth<<1, x0, y1, x1, y0, x2, y3, x3, y2)
	add(fourth<<2, x0, y2, x1, y1, x2, y0, x3, y3)
	add(fourth<<3, x0, y3, x1, y2, x2, y1, x3, y0)
	x &= 0xF
	add(^uint64(0), x, y0, x, y1, x, y2, x, y3)
	return high, low
}
