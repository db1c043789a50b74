package zlib

import "math/bits"

// Huffman codes are decoded by table look-up, in two levels. The next rootBits bits of input index the root table,
// which resolves every code of up to that length. A longer code finds a link there, and its remaining bits index a
// subtable. Deflate sends a code's first bit lowest, so the tables are indexed by bit-reversed codes.

// An entry says what the next bits of input mean:
//
//	| 16: value | 4: flags | 4: code length | 8: code length plus extra bits |
//
// With no flag, the value is the base of a match's length or distance. A link's value is the start of a subtable,
// and its code length is the subtable's width. An entry that is only special is an invalid code.
type entry uint32

const (
	literal    entry = 1 << 15
	special    entry = 1 << 14
	link       entry = 1 << 13
	endOfBlock entry = 1 << 12
)

const (
	maxCodeBits  = 15
	lengthBits   = 11
	distanceBits = 8
	headerBits   = 7

	lengthSymbols   = 288
	distanceSymbols = 32
	headerSymbols   = 19

	// A subtable of a complete code holds at least two symbols.
	lengthTableSize   = 1<<lengthBits + lengthSymbols/2<<(maxCodeBits-lengthBits)
	distanceTableSize = 1<<distanceBits + distanceSymbols/2<<(maxCodeBits-distanceBits)
)

func (e entry) size() uint  { return uint(e) & 63 }
func (e entry) value() uint { return uint(e >> 16) }

// withExtra adds to the value the extra bits that follow the code in input.
func (e entry) withExtra(input uint64) uint {
	return e.value() + uint(input&(1<<e.size()-1)>>(e>>8&63))
}

// follow returns the index that a link gives for the input that is left after the root table's bits.
func (e entry) follow(rest uint64) uint { return e.value() + uint(rest)&(1<<(e>>8&15)-1) }

func lookUp(table []entry, rootBits uint, input uint64) entry {
	e := table[input&(1<<rootBits-1)]
	if e&link != 0 {
		return table[e.follow(input>>rootBits)]
	}
	return e
}

// alphabet is one of the three kinds of code in a block.
type alphabet uint8

const (
	headerAlphabet alphabet = iota
	lengthAlphabet
	distanceAlphabet
)

// meaning returns a symbol's entry, less its code length.
func (a alphabet) meaning(symbol entry) entry {
	switch {
	case a == headerAlphabet, a == lengthAlphabet && symbol < 256:
		return symbol<<16 | literal
	case a == lengthAlphabet:
		return lengthMeaning(symbol)
	case symbol < 2:
		return (symbol + 1) << 16
	case symbol < 30:
		extra := symbol/2 - 1
		return ((2+symbol&1)<<extra+1)<<16 | extra
	}
	return special
}

func lengthMeaning(symbol entry) entry {
	switch n := symbol - 257; {
	case symbol == 256:
		return special | endOfBlock
	case n < 4:
		return (n + 3) << 16
	case n < 28:
		extra := n/4 - 1
		return ((4+n&3)<<extra+3)<<16 | extra
	case n == 28:
		return maxMatch << 16
	}
	return special
}

// build fills table from each symbol's code length, and reports whether the lengths form a code.
// As in zlib, the only incomplete codes allowed are the empty one and a single one-bit code.
func (a alphabet) build(table []entry, rootBits uint, lengths []uint8) bool {
	var count [maxCodeBits + 1]uint16
	for _, n := range lengths {
		count[n&maxCodeBits]++
	}
	var next [maxCodeBits + 1]uint16
	longest := uint(0)
	unused := 1
	used := uint16(0)
	for n := uint(1); n <= maxCodeBits; n++ {
		unused = 2*unused - int(count[n])
		if unused < 0 {
			return false
		}
		if count[n] != 0 {
			longest = n
		}
		next[n] = used
		used += count[n]
	}
	if unused > 0 && (longest > 1 || longest == 1 && a == headerAlphabet) {
		return false
	}
	var byLength [lengthSymbols]uint16
	for symbol, n := range lengths {
		if n != 0 {
			byLength[next[n&maxCodeBits]] = uint16(symbol)
			next[n&maxCodeBits]++
		}
	}

	// The root table doubles with each code length, so a short code is written once and then copied.
	table[0], table[1] = special|1, special|1
	symbols, code := byLength[:used], uint16(0) // code is aligned left, so reversing it gives the table index
	subtable := uint(0)
	prefix := ^uint(0)
	subtableSize := uint(1) << (max(longest, rootBits) - rootBits)
	free := uint(1) << rootBits
	for n := uint(1); n <= max(longest, rootBits); n++ {
		for _, symbol := range symbols[:count[n]] {
			e, index := a.meaning(entry(symbol))+entry(n<<8|n), uint(bits.Reverse16(code))
			code += 1 << (16 - n)
			if n <= rootBits {
				table[index] = e
				continue
			}
			if root := index & (1<<rootBits - 1); root != prefix {
				prefix = root
				subtable = free
				free += subtableSize
				table[root] = entry(subtable<<16|(longest-rootBits)<<8) | special | link
			}
			for i := index >> rootBits; i < subtableSize; i += 1 << (n - rootBits) {
				table[subtable+i] = e
			}
		}
		symbols = symbols[count[n]:]
		if n < rootBits {
			copy(table[1<<n:], table[:1<<n])
		}
	}
	return true
}
