package output

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

type cellKind int

const (
	missing cellKind = iota
	number
	text
)

func plain(cell Cell) (string, cellKind) {
	switch cell := cell.(type) {
	case nil:
		return "", missing
	case json.Number:
		return string(cell), number
	case float64:
		return strconv.FormatFloat(cell, 'f', -1, 64), number
	case []string:
		return strings.Join(cell, "\n"), text
	}
	switch value := reflect.ValueOf(cell); {
	case value.Kind() == reflect.Pointer && value.IsNil():
		return "", missing
	case value.Kind() == reflect.Pointer:
		return plain(value.Elem().Interface())
	case value.CanInt() || value.CanUint():
		return fmt.Sprint(cell), number
	}
	return fmt.Sprint(cell), text
}

// spreadsheetCell puts an apostrophe before text that a spreadsheet would run as a formula.
func spreadsheetCell(cell Cell) string {
	s, kind := plain(cell)
	if kind == text && s != "" && strings.ContainsRune("=+-@\t\r", rune(s[0])) {
		if _, err := strconv.ParseFloat(s, 64); err != nil {
			return "'" + s
		}
	}
	return s
}

// Shown is a cell as people see it: "-" if it is missing, and with no control character but the ends of a list's lines.
func Shown(cell Cell) string {
	if lines, ok := cell.([]string); ok {
		safe := make([]string, len(lines))
		for i, line := range lines {
			safe[i] = Text(line)
		}
		return strings.Join(safe, "\n")
	}
	s, kind := plain(cell)
	if kind == missing {
		return "-"
	}
	return Text(s)
}

// Text makes a name safe for a terminal: characters that would move the cursor, start an escape
// sequence or turn the line around are spelled out as in Go.
func Text(name string) string {
	var b strings.Builder
	for _, r := range name {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Bytes is a size for people, in powers of 1024: "812 B", "1.5 MB".
func Bytes[N int | int64 | uint64 | float64](size N) string {
	n, unit := float64(size), 0
	for ; math.Abs(n) >= 1024 && unit < 4; unit++ {
		n /= 1024
	}
	return strconv.FormatFloat(n, 'f', min(unit, 1), 64) + " " + [...]string{"B", "KB", "MB", "GB", "TB"}[unit]
}

// Round keeps some decimals, so that a report shows no digits that it did not measure.
func Round(n float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(n*scale)/scale + 0 // + 0 turns -0 into 0
}

// Grouped writes 1234567 as 1,234,567.
func Grouped(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Words turns a JSON name such as "p99_ms" into a table's header, "P99 (ms)".
func Words(name string) string {
	for _, unit := range [][2]string{{"_ms", " (ms)"}, {"_seconds", " (s)"}, {"_percent", " (%)"}} {
		if stem, found := strings.CutSuffix(name, unit[0]); found {
			name = stem + unit[1]
		}
	}
	words := strings.Split(name, "_")
	for i, word := range words {
		if word == "gc" || word == "cpu" || word == "pid" || word == "id" {
			words[i] = strings.ToUpper(word)
		}
	}
	letters := []rune(strings.Join(words, " "))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
