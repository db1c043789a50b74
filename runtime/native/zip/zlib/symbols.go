package zlib

import (
	"encoding/binary"
	"unsafe"
)

// maxItemBits is the size of the longest match: two codes and their extra bits.
const maxItemBits = maxCodeBits + 5 + maxCodeBits + 13

// decodeBlock decodes symbols until the history reaches limit or the block ends.
// It takes on what the fast loop leaves: the ends of the input and of the block, and faults.
func (z *Inflater) decodeBlock(limit int) bool {
	for {
		if z.decoded < limit && len(z.in)-z.read >= fastInput {
			z.decodeFast(limit)
		}
		if z.decoded > limit {
			return true
		}
		z.has(maxItemBits)
		e := lookUp(z.lengths[:], lengthBits, z.bits)
		switch {
		case e.size() > z.bitCount:
			return false
		case e&endOfBlock != 0:
			z.take(e.size())
			z.endBlock()
			return true
		case e&special != 0:
			z.take(e.size())
			return z.fail("invalid literal/length code")
		case z.decoded == limit:
			return true
		case e&literal != 0:
			z.take(e.size())
			z.history[z.decoded] = byte(e.value())
			z.decoded++
			continue
		}
		rest := z.bits >> e.size()
		d := lookUp(z.distances[:], distanceBits, rest)
		if e.size()+d.size() > z.bitCount {
			return false
		}
		length, distance := int(e.withExtra(z.bits)), int(d.withExtra(rest))
		z.take(e.size() + d.size())
		if d&special != 0 {
			return z.fail("invalid distance code")
		}
		if distance > z.decoded {
			return z.fail("invalid distance too far back")
		}
		for from, end := z.decoded-distance, z.decoded+length; z.decoded < end; {
			z.decoded += copy(z.history[z.decoded:end], z.history[from:z.decoded])
		}
	}
}

// fastInput is the input that a round of the fast loop may load: two words.
const fastInput = 16

func word(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }

func copyWord(to, from unsafe.Pointer, offset int) {
	*(*[8]byte)(unsafe.Add(to, offset)) = *(*[8]byte)(unsafe.Add(from, offset))
}

// decodeFast decodes literals and valid matches, and stops before anything else. It has no bounds checks:
// each round starts with fastInput bytes to read and with overshoot bytes to write.
func (z *Inflater) decodeFast(limit int) {
	const lengthMask, distanceMask = 1<<lengthBits - 1, 1<<distanceBits - 1
	first := unsafe.Pointer(unsafe.SliceData(z.in))
	in, lastIn := unsafe.Add(first, z.read), uintptr(first)+uintptr(len(z.in)-fastInput)
	input := z.bits
	count := z.bitCount
	at := z.decoded
	w := z.workspace
	history := func(i int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(&w.history), i) }
	refill := func() {
		input |= word(in) << (count & 63)
		in = unsafe.Add(in, ^count>>3&7)
		count |= 56
	}
	// Only the low six bits of count are kept true, which saves masking each entry.
	consume := func(e entry) {
		input >>= e & 63
		count -= uint(e)
	}
	emit := func(e entry) entry {
		consume(e)
		*(*byte)(history(at)) = byte(e >> 16)
		at++
		return w.lengths[input&lengthMask]
	}

	refill()
	// A refill leaves 64 true bits and a match takes 48, so the next entry can be loaded before the next refill.
	e := w.lengths[input&lengthMask]
	for at < limit && uintptr(in) <= lastIn {
		refill()
		if e&literal != 0 {
			e = emit(e)
			if e&literal != 0 {
				e = emit(e)
				if e&literal != 0 {
					e = emit(e)
					continue
				}
			}
			refill()
		}
		if e&special != 0 {
			if e&link != 0 {
				e = w.lengths[e.follow(input>>lengthBits)]
			}
			if e&special != 0 {
				break
			}
			if e&literal != 0 {
				e = emit(e)
				continue
			}
		}
		rest := input >> e.size()
		length := int(e.withExtra(input))
		d := w.distances[rest&distanceMask]
		if d&special != 0 {
			d = lookUp(w.distances[:], distanceBits, rest)
			if d&special != 0 {
				break
			}
		}
		distance := int(d.withExtra(rest))
		if distance > at {
			break
		}
		input, count = rest, count-uint(e)
		consume(d)
		e = w.lengths[input&lengthMask]

		to := history(at)
		from := unsafe.Add(to, -distance)
		at += length
		if distance >= 8 {
			copyWord(to, from, 0)
			copyWord(to, from, 8)
			for i := 16; i < length; i += 16 {
				copyWord(to, from, i)
				copyWord(to, from, i+8)
			}
			continue
		}
		// A short period is spread over one word, which is then stored at whole multiples of the period.
		pattern := word(from) & (1<<(8*distance&63) - 1)
		for filled := 8 * distance; filled < 64; filled *= 2 {
			pattern |= pattern << (filled & 63)
		}
		for i, stride := 0, int("\x00\x08\x08\x06\x08\x05\x06\x07"[distance&7]); i < length; i += stride {
			binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(to, i))[:], pattern)
		}
	}
	count &= 63
	z.read = int(uintptr(in) - uintptr(first))
	z.bits = input & (1<<count - 1)
	z.bitCount = count
	z.decoded = at
}
