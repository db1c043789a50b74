package classfile

import (
	"unicode/utf16"
	"unicode/utf8"
)

// IsASCII reports whether s reads the same in UTF-8, modified UTF-8 and Latin-1.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i]-1 >= utf8.RuneSelf-1 {
			return false
		}
	}
	return true
}

// Text converts modified UTF-8 to UTF-8.
func Text(modifiedUTF8 string) string {
	if IsASCII(modifiedUTF8) {
		return modifiedUTF8
	}
	return string(utf16.Decode(DecodeUTF16(modifiedUTF8)))
}
