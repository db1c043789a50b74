package classfile

import (
	"encoding/binary"
	"unicode/utf8"
)

// DecodeUTF16 turns modified UTF-8 into Java chars. A byte that starts no sequence stands for itself.
func DecodeUTF16(modifiedUTF8 string) []uint16 {
	chars := make([]uint16, 0, len(modifiedUTF8))
	for s := modifiedUTF8; s != ""; {
		char, size := decodeChar(s)
		chars = append(chars, char)
		s = s[size:]
	}
	return chars
}

func decodeChar(s string) (char uint16, size int) {
	lead := uint16(s[0])
	switch {
	case lead>>5 == 0b110 && len(s) > 1 && !utf8.RuneStart(s[1]):
		return lead&0x1f<<6 | uint16(s[1]&0x3f), 2
	case lead>>4 == 0b1110 && len(s) > 2 && !utf8.RuneStart(s[1]) && !utf8.RuneStart(s[2]):
		return lead<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	}
	return lead, 1
}

// encodedSize is the length of a char's shortest form. NUL takes two bytes.
func encodedSize(char uint16) int {
	switch {
	case char != 0 && char < 0x80:
		return 1
	case char < 0x800:
		return 2
	}
	return 3
}

// EncodeUTF16 turns Java chars into modified UTF-8.
func EncodeUTF16(chars []uint16) string {
	out := make([]byte, 0, len(chars))
	for _, c := range chars {
		switch encodedSize(c) {
		case 1:
			out = append(out, byte(c))
		case 2:
			out = append(out, 0xc0|byte(c>>6), 0x80|byte(c&0x3f))
		default:
			out = append(out, 0xe0|byte(c>>12), 0x80|byte(c>>6&0x3f), 0x80|byte(c&0x3f))
		}
	}
	return string(out)
}

// validUTF8 reports whether s is modified UTF-8. Before Java 1.4, chars could take longer forms than needed.
func validUTF8(s string, allowLong bool) bool {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	for s != "" {
		if len(s) >= 8 {
			// Eight bytes at once, if all lie in 1..127.
			if word := binary.LittleEndian.Uint64([]byte(s[:8])); (word|(word-lowBits))&highBits == 0 {
				s = s[8:]
				continue
			}
		}
		size := 1
		if s[0]-1 >= utf8.RuneSelf-1 {
			var char uint16
			char, size = decodeChar(s)
			if size == 1 || size != encodedSize(char) && !allowLong {
				return false
			}
		}
		s = s[size:]
	}
	return true
}
