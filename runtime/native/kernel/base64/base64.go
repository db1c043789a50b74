// Package base64 converts whole groups of three bytes and four letters. Go's own does so a letter at a time, and
// skips line ends where Java stops.
package base64

import "golang.org/x/sys/cpu"

// Alphabet has the tables for one set of letters.
type Alphabet struct {
	letters [64]byte
	values  [256]byte
	// toLetters has what to add to a value, by its rangeOf.
	toLetters [16]byte
	// toValues has what to add to a letter other than the last, by its high nibble.
	toValues [16]byte
	// columns has, for each low nibble, a bit for each high one with which it makes a letter.
	columns [16]byte
}

const noValue = 0x80

// NewAlphabet returns the usual alphabet, or that for URLs.
func NewAlphabet(forURLs bool) *Alphabet {
	a := new(Alphabet)
	copy(a.letters[:], "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
	if forURLs {
		copy(a.letters[62:], "-_")
	}
	for i := range a.values {
		a.values[i] = noValue
	}
	for value, letter := range a.letters {
		a.values[letter] = byte(value)
		a.toLetters[rangeOf(value)] = letter - byte(value)
		a.columns[letter&15] |= 1 << (letter >> 4)
		if value < len(a.letters)-1 {
			a.toValues[letter>>4] = byte(value) - letter
		}
	}
	return a
}

// rangeOf is 0 for the capitals, 1 for the small letters, and a number of its own for each other value.
func rangeOf(value int) int {
	if value < 26 {
		return 0
	}
	return max(value-51, 0) + 1
}

func hasPermutes() bool { return cpu.X86.HasAVX512VBMI && cpu.X86.HasBMI2 }

// Encode takes whole groups. The target is long enough, and apart from the source.
func (a *Alphabet) Encode(target, source []byte) {
	if len(source) > 0 && hasPermutes() {
		encodeAVX512(a, &target[0], &source[0], len(source))
		return
	}
	if rounds := len(source) / 24; rounds > 0 && cpu.X86.HasAVX2 {
		encodeAVX2(a, &target[0], &source[0], 24*rounds)
		target, source = target[32*rounds:], source[24*rounds:]
	}
	for ; len(source) >= 3 && len(target) >= 4; target, source = target[4:], source[3:] {
		group := uint(source[0])<<16 | uint(source[1])<<8 | uint(source[2])
		target[0], target[1] = a.letters[group>>18&63], a.letters[group>>12&63]
		target[2], target[3] = a.letters[group>>6&63], a.letters[group&63]
	}
}

// Decode goes on until a group is short or has a byte that is no letter, or the target is full. It returns the count of
// groups. The target may overlap the source if it starts no later.
func (a *Alphabet) Decode(target, source []byte) (groups int) {
	most := min(len(source)/4, len(target)/3)
	if most > 0 && hasPermutes() {
		return decodeAVX512(a, &target[0], &source[0], 4*most) / 4
	}
	if most >= 8 && cpu.X86.HasAVX2 {
		groups = decodeAVX2(a, &target[0], &source[0], 4*(most&^7)) / 4
	}
	for ; groups < most; groups++ {
		in, out := source[4*groups:][:4], target[3*groups:][:3]
		first, second := a.values[in[0]], a.values[in[1]]
		third, fourth := a.values[in[2]], a.values[in[3]]
		if (first|second|third|fourth)&noValue != 0 {
			break
		}
		out[0], out[1] = first<<2|second>>4, second<<4|third>>2
		out[2] = third<<6 | fourth
	}
	return groups
}
