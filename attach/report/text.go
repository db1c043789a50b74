package report

import (
	"iter"
	"strconv"
	"strings"
)

// Lines yields the lines of a text as people keep it: with any BOM and line ends removed.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

func cutWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimLeft(text, " "), " ")
	return word, rest
}

// CutLast is strings.Cut at the last separator.
func CutLast(text, separator string) (before, after string, found bool) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+len(separator):], true
}

// Excerpt quotes the start of a text for an error message.
func Excerpt(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strconv.Quote(line[:min(len(line), 120)])
}

// ParseSize reads a size such as 543K, or gives 0.
func ParseSize(text string) uint64 {
	digits := strings.TrimRight(text, sizeUnits)
	size, _ := strconv.ParseUint(digits, 10, 64)
	return size << (10 * strings.Index(sizeUnits, text[len(digits):min(len(digits)+1, len(text))]))
}
