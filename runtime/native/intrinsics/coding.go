package intrinsics

import (
	"govm/runtime/env"
	"govm/runtime/native/kernel/text"
)

func hasNegatives(t *env.Thread, a env.Args) (env.Value, bool) {
	positives, ok := countPositives(t, a)
	return env.Bool(positives.Int() < a.Int(2)), ok
}

// countPositives returns how many bytes come before the first negative one.
func countPositives(t *env.Thread, a env.Args) (env.Value, bool) {
	s := whole[byte](a, 0).part(a.Int(1), a.Int(2))
	if s.invalid() {
		return declined()
	}
	for from, to := range pieces(t, s.length) {
		if end := from + text.CountPositives(s.view(from, to)); end < to {
			return env.Int(end), true
		}
	}
	return env.Int(s.length), true
}

// decodeASCII makes chars of bytes until one is negative, and returns their count.
func decodeASCII(t *env.Thread, a env.Args) (env.Value, bool) {
	source, target, ok := transfer[uint8, uint16](a)
	if !ok {
		return declined()
	}
	for from, to := range pieces(t, source.length) {
		end := from + text.CountPositives(source.view(from, to))
		text.Widen(target.view(from, end), source.view(from, end))
		if end < to {
			return env.Int(end), true
		}
	}
	return env.Int(source.length), true
}

// transfer reads the arguments (source, offset, target, offset, length), and reports whether they fit each other.
func transfer[From, To char](a env.Args) (source span[From], target span[To], ok bool) {
	source, target = whole[From](a, 0).part(a.Int(1), a.Int(4)), whole[To](a, 2).part(a.Int(3), a.Int(4))
	return source, target, !source.invalid() && !target.invalid()
}

func inflate(t *env.Thread, a env.Args) (env.Value, bool) {
	source, target, ok := transfer[uint8, uint16](a)
	if !ok {
		return declined()
	}
	for from, to := range pieces(t, source.length) {
		text.Widen(target.view(from, to), source.view(from, to))
	}
	return env.Void, true
}

func encodeUpTo(limit uint16) env.Intrinsic {
	return func(t *env.Thread, a env.Args) (env.Value, bool) {
		if count := encode(t, a, limit); count >= 0 {
			return env.Int(count), true
		}
		return declined()
	}
}

// encode makes bytes of chars until one is above the limit. It returns their count, or -1 for bad arguments.
func encode(t *env.Thread, a env.Args, limit uint16) int {
	source, target, ok := transfer[uint16, uint8](a)
	if !ok {
		return -1
	}
	for from, to := range pieces(t, source.length) {
		if end := from + text.Narrow(target.view(from, to), source.view(from, to), limit); end < to {
			return end
		}
	}
	return source.length
}

func copyChars(t *env.Thread, target, source span[uint16]) (env.Value, bool) {
	if target.invalid() || source.invalid() {
		return declined()
	}
	for from, to := range pieces(t, source.length) {
		copy(target.view(from, to), source.view(from, to))
	}
	return env.Void, true
}
