package intrinsics

import (
	"sync/atomic"

	"govm/runtime/env"
	"govm/runtime/native/kernel/base64"
)

var usualAlphabet, urlAlphabet atomic.Pointer[base64.Alphabet]

func alphabet(forURLs bool) *base64.Alphabet {
	known := &usualAlphabet
	if forURLs {
		known = &urlAlphabet
	}
	if known.Load() == nil {
		known.Store(base64.NewAlphabet(forURLs))
	}
	return known.Load()
}

// encodeBase64 is encodeBlock(source, start, end, target, offset, forURLs).
func encodeBase64(t *env.Thread, a env.Args) (env.Value, bool) {
	source := whole[byte](a, 1).part(a.Int(2), a.Int(3)-a.Int(2))
	groups := source.length / 3
	target := whole[byte](a, 4).part(a.Int(5), int32(4*groups))
	if source.invalid() || target.invalid() || source.length != 3*groups || a.Ref(1) == a.Ref(4) {
		return declined()
	}
	letters := alphabet(a.Bool(6))
	for from, to := range pieces(t, groups) {
		letters.Encode(target.view(4*from, 4*to), source.view(3*from, 3*to))
	}
	return env.Void, true
}

// decodeBase64 is decodeBlock, with the same arguments. The library goes on from wherever it stops.
func decodeBase64(t *env.Thread, a env.Args) (env.Value, bool) {
	source, room := whole[byte](a, 1).part(a.Int(2), a.Int(3)-a.Int(2)), whole[byte](a, 4)
	target := room.part(a.Int(5), int32(room.length)-a.Int(5))
	if source.invalid() || target.invalid() || overwrites(target, source) {
		return declined()
	}
	letters, groups := alphabet(a.Bool(6)), min(source.length/4, target.length/3, piece)
	if groups == piece {
		t.PollInNative()
	}
	return env.Int(3 * letters.Decode(target.all(), source.view(0, 4*groups))), true
}
