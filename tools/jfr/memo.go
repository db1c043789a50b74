package jfr

import (
	"encoding/binary"
	"math/bits"
)

// Most of a recording is the frames of its stacks, each a few varints, and most frames recur. So these functions look
// at eight bytes at a time, and decode nothing that they have seen.

// stopsOf has the top bit of each byte that ends a varint, unless that is the ninth byte of one.
func stopsOf(word uint64) uint64 { return ^word & 0x8080808080808080 }

// skipVarints passes over so many integers or keys.
func (d *decoder) skipVarints(count int) {
	const word = 8
	at := d.at
	for count >= word && at+word < len(d.data) {
		stops := stopsOf(binary.LittleEndian.Uint64(d.data[at:]))
		if stops == 0 {
			at += word + 1
			count--
			continue
		}
		at += bits.Len64(stops) / 8
		count -= bits.OnesCount64(stops)
	}
	d.at = at
	for ; count > 0 && !d.failed; count-- {
		d.long()
	}
}

// spelling is the bytes of a short value, filled up with zeros.
type spelling struct{ low, high uint64 }

const spellingSize = 16

// spell returns the bytes of so many varints and their number, which is 0 if they do not surely fit.
func spell(data []byte, varints int) (spelling, int) {
	if len(data) < spellingSize || varints == 0 {
		return spelling{}, 0
	}
	low, high := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	lowStops, highStops := stopsOf(low), stopsOf(high)
	inLow := bits.OnesCount64(lowStops)
	if inLow >= varints {
		end := endOf(lowStops, varints)
		return spelling{low & (1<<end - 1), 0}, end / 8
	}
	spanning := bits.LeadingZeros64(lowStops) + bits.TrailingZeros64(highStops)
	if inLow == 0 || spanning >= 64 || bits.OnesCount64(highStops) < varints-inLow { // or one may have nine bytes
		return spelling{}, 0
	}
	end := endOf(highStops, varints-inLow)
	return spelling{low, high & (1<<end - 1)}, 8 + end/8
}

// endOf counts the bits up to and with the nth stop.
func endOf(stops uint64, n int) int {
	for range n - 1 {
		stops &= stops - 1
	}
	return bits.TrailingZeros64(stops) + 1
}

const memoBits = 14

// Memo remembers what the elements of one type's arrays were converted to. It serves one chunk, or must be cleared.
// An entry is simply replaced by the next with its hash.
type Memo[T any] [1 << memoBits]struct {
	spelling spelling
	result   T
}

// Append converts the elements of a field that is an array.
func (m *Memo[T]) Append(results []T, v Value, name string, convert func(Value) T) []T {
	f, d := v.seek(name)
	if f == nil || !f.array {
		return results
	}
	one := field{typ: f.typ, pooled: f.pooled}
	varints := one.varints()
	for count := d.count(); count > 0 && !d.failed; count-- {
		key, size := spell(d.rest(), varints)
		if key == (spelling{}) { // which is also what an unused entry has
			results = append(results, convert(v.at(f, d)))
			d.skipField(&one, 1)
			continue
		}
		entry := &m[(key.low+bits.RotateLeft64(key.high, 29))*golden>>(64-memoBits)]
		if entry.spelling != key {
			entry.spelling, entry.result = key, convert(v.at(f, d))
		}
		results = append(results, entry.result)
		d.at += size
	}
	return results
}
