package intrinsics

import (
	"bytes"
	"unsafe"

	"govm/runtime/env"
	"govm/runtime/native/kernel/text"
)

type char = text.Char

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
		if from+text.Mismatch(x.view(from, to), y.view(from, to)) < to {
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
		if at := text.Mismatch(bytesOf(first), bytesOf(second)) / int(unsafe.Sizeof(T(0))); at < len(first) {
			return env.Int(int(first[at]) - int(second[at])), true
		}
	}
	return env.Int(x.length - y.length), true
}

func compareMixed(t *env.Thread, a env.Args) (env.Value, bool) {
	x, y := whole[uint8](a, 0).part(0, a.Int(2)), whole[uint16](a, 1).part(0, a.Int(3))
	if x.invalid() || y.invalid() {
		return declined()
	}
	for from, to := range pieces(t, min(x.length, y.length)) {
		first, second := x.view(from, to), y.view(from, to)
		if at := text.MismatchMixed(first, second); at < len(first) {
			return env.Int(int(first[at]) - int(second[at])), true
		}
	}
	return env.Int(x.length - y.length), true
}

func indexOfChar[T char](t *env.Thread, a env.Args) (env.Value, bool) {
	s, wanted := whole[T](a, 0).part(a.Int(2), a.Int(3)-a.Int(2)), T(a.Int(1))
	if s.invalid() || int32(wanted) != a.Int(1) {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		if at := text.IndexChar(s.view(from, to), wanted); at >= 0 {
			return env.Int(s.offset + from + at), true
		}
	}
	return env.Int(-1), true
}

func lastIndexOfLatin1(t *env.Thread, a env.Args) (env.Value, bool) {
	s, wanted := whole[byte](a, 0), byte(a.Int(1))
	if s.invalid() || int32(wanted) != a.Int(1) {
		return declined()
	}
	end := min(s.length, int(a.Int(2))+1)
	for from, to := range pieces(t, end) {
		if at := bytes.LastIndexByte(s.view(end-to, end-from), wanted); at >= 0 {
			return env.Int(end - to + at), true
		}
	}
	return env.Int(-1), true
}

// indexOf searches a text of T for a pattern of P, which is no wider.
func indexOf[T, P char](t *env.Thread, a env.Args) (env.Value, bool) {
	const longestPattern, longestWidened = 1024, 64
	s, pattern := whole[T](a, 0).part(a.Int(4), a.Int(1)-a.Int(4)), whole[P](a, 2).part(0, a.Int(3))
	unit, widens := int(unsafe.Sizeof(T(0))), unsafe.Sizeof(T(0)) != unsafe.Sizeof(P(0))
	tooLong := pattern.length > longestPattern || widens && pattern.length > longestWidened
	if s.invalid() || pattern.length <= 0 || tooLong {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		wanted := bytesOf(pattern.all())
		if widens {
			var wide [longestWidened]uint16
			text.Widen(wide[:len(wanted)], wanted)
			wanted = bytesOf(wide[:len(wanted)])
		}
		searched := bytesOf(s.view(from, min(to+pattern.length-1, s.length)))
		if at := text.Index(searched, wanted, unit); at >= 0 {
			return env.Int(s.offset + from + at/unit), true
		}
	}
	return env.Int(-1), true
}
