package intrinsics

import (
	"bytes"
	"slices"
	"unsafe"

	"govm/runtime/env"
)

// char is a Latin-1 or a UTF-16 code unit.
type char interface{ uint8 | uint16 }

func getChars(t *env.Thread, a env.Args) (env.Value, bool) {
	length := a.Int(2) - a.Int(1)
	return copyChars(t, whole[uint16](a, 3).part(a.Int(4), length), whole[uint16](a, 0).part(a.Int(1), length))
}

func putChars(t *env.Thread, a env.Args) (env.Value, bool) {
	length := a.Int(4) - a.Int(3)
	return copyChars(t, whole[uint16](a, 0).part(a.Int(1), length), whole[uint16](a, 2).part(a.Int(3), length))
}

func toBytes(t *env.Thread, a env.Args) (env.Value, bool) {
	const longestString = 1<<30 - 8
	source := whole[uint16](a, 0).part(a.Int(1), a.Int(2))
	if source.invalid() || source.length > longestString {
		return declined()
	}
	result := t.NewPrimitiveArray('B', 2*source.length)
	copyChars(t, span[uint16]{result, 0, source.length}, source)
	return result.Value(), true
}

func hashString[T char](t *env.Thread, a env.Args) (env.Value, bool) {
	return polynomialHash(t, whole[T](a, 0), 0)
}

func equal(t *env.Thread, a env.Args) (env.Value, bool) {
	x, y := whole[byte](a, 0), whole[byte](a, 1)
	if x.invalid() || y.invalid() {
		return declined()
	}
	if x.length != y.length {
		return env.Bool(false), true
	}
	for from, to := range pieces(t, x.length) {
		if !bytes.Equal(x.view(from, to), y.view(from, to)) {
			return env.Bool(false), true
		}
	}
	return env.Bool(true), true
}

func compare[T char](t *env.Thread, a env.Args) (env.Value, bool) {
	x, y := whole[T](a, 0).part(0, a.Int(2)), whole[T](a, 1).part(0, a.Int(3))
	if x.invalid() || y.invalid() {
		return declined()
	}
	for from, to := range pieces(t, min(x.length, y.length)) {
		first, second := x.view(from, to), y.view(from, to)
		if at := mismatch(first, second); at >= 0 {
			return env.Int(int(first[at]) - int(second[at])), true
		}
	}
	return env.Int(x.length - y.length), true
}

func indexOfChar[T char](t *env.Thread, a env.Args) (env.Value, bool) {
	text, wanted := whole[T](a, 0).part(a.Int(2), a.Int(3)-a.Int(2)), T(a.Int(1))
	if text.invalid() || int32(wanted) != a.Int(1) {
		return declined()
	}
	for from, to := range pieces(t, text.length) {
		var at int
		if unsafe.Sizeof(wanted) == 1 {
			at = bytes.IndexByte(bytesOf(text.view(from, to)), byte(wanted))
		} else {
			at = slices.Index(text.view(from, to), wanted)
		}
		if at >= 0 {
			return env.Int(text.offset + from + at), true
		}
	}
	return env.Int(-1), true
}

func lastIndexOfLatin1(t *env.Thread, a env.Args) (env.Value, bool) {
	text, wanted := whole[byte](a, 0), byte(a.Int(1))
	if text.invalid() || int32(wanted) != a.Int(1) {
		return declined()
	}
	end := min(text.length, int(a.Int(2))+1)
	for from, to := range pieces(t, end) {
		if at := bytes.LastIndexByte(text.view(end-to, end-from), wanted); at >= 0 {
			return env.Int(end - to + at), true
		}
	}
	return env.Int(-1), true
}

// indexOf searches a text of T for a pattern of P, which is no wider.
func indexOf[T, P char](t *env.Thread, a env.Args) (env.Value, bool) {
	const longestPattern, longestWidened = 1024, 64
	text, pattern := whole[T](a, 0).part(a.Int(4), a.Int(1)-a.Int(4)), whole[P](a, 2).part(0, a.Int(3))
	widens := unsafe.Sizeof(T(0)) != unsafe.Sizeof(P(0))
	tooLong := pattern.length > longestPattern || widens && pattern.length > longestWidened
	if text.invalid() || pattern.length <= 0 || tooLong {
		return declined()
	}
	for from, to := range pieces(t, text.length) {
		wanted := bytesOf(pattern.all())
		if widens {
			var wide [longestWidened]uint16
			widen(wide[:len(wanted)], wanted)
			wanted = bytesOf(wide[:len(wanted)])
		}
		if at := alignedIndex(text.view(from, min(to+pattern.length-1, text.length)), wanted); at >= 0 {
			return env.Int(text.offset + from + at), true
		}
	}
	return env.Int(-1), true
}

// alignedIndex is bytes.Index, less the matches that start in the middle of a char.
func alignedIndex[T char](text []T, pattern []byte) int {
	size := int(unsafe.Sizeof(text[0]))
	for start := 0; ; {
		at := bytes.Index(bytesOf(text[start:]), pattern)
		switch {
		case at < 0:
			return -1
		case at%size == 0:
			return start + at/size
		}
		start += at/size + 1
	}
}
