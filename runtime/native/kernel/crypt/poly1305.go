package crypt

import (
	"encoding/binary"
	"math/bits"
)

// Limbs is a number modulo 2¹³⁰ - 5 as the class library has it: five signed digits of 26 bits or so, lowest first.
type Limbs = [5]int64

const limbBits, limbMask = 26, 1<<26 - 1

// join returns the value in two words and what lies above them, which may be negative.
func join(limbs *Limbs) (value uint128, top int64) {
	var digits [5]uint64
	for i, limb := range limbs {
		top += limb
		digits[i] = uint64(top & limbMask)
		top >>= limbBits
	}
	value.low = digits[0] | digits[1]<<26 | digits[2]<<52
	value.high = digits[2]>>12 | digits[3]<<14 | digits[4]<<40
	return value, top<<2 | int64(digits[4]>>24)
}

func (x uint128) plus(y uint128) (sum uint128, carry uint64) {
	sum.low, carry = bits.Add64(x.low, y.low, 0)
	sum.high, carry = bits.Add64(x.high, y.high, carry)
	return sum, carry
}

func product(x, y uint64) uint128 {
	high, low := bits.Mul64(x, y)
	return uint128{low, high}
}

// reduce brings what lies above two words down to at most 4, since 2¹³⁰ is 5.
func reduce(value uint128, top uint64) (uint128, uint64) {
	value, carry := value.plus(uint128{low: top&^3 + top>>2})
	return value, top&3 + carry
}

// Poly1305 absorbs whole blocks into a sum. The key is clamped.
func Poly1305(sum, key *Limbs, data []byte) {
	const bias = 1 << 8 // times the modulus, which makes the sum positive
	r, _ := join(key)
	positive := *sum
	positive[0] -= 5 * bias
	positive[4] += bias << limbBits
	h, signedTop := join(&positive)
	h, top := reduce(h, uint64(signedTop))
	folded := r.high + r.high>>2 // r.high times 2¹²⁸, since its two low bits are clear
	for ; len(data) >= BlockSize; data = data[BlockSize:] {
		var carry uint64
		h, carry = h.plus(uint128{binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])})
		top += carry + 1
		low, _ := product(h.low, r.low).plus(product(h.high, folded))
		middle, _ := product(h.low, r.high).plus(product(h.high, r.low))
		middle, _ = middle.plus(uint128{top * folded, top * r.low})
		middle, _ = middle.plus(uint128{low: low.high})
		h, top = reduce(uint128{low.low, middle.low}, middle.high)
	}
	for i, digit := range [...]uint64{h.low, h.low >> 26, h.low>>52 | h.high<<12, h.high >> 14} {
		sum[i] = int64(digit & limbMask)
	}
	sum[4] = int64(h.high>>40 | top<<24)
}
