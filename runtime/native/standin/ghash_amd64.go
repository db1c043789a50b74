package standin

import (
	"crypto/aes"
	"encoding/binary"

	"govm/runtime/vm"
)

func hasCarrylessMultiply() bool

// carrylessMultiply returns the 256-bit product of two polynomials, the most significant word first.
func carrylessMultiply(xHigh, xLow, yHigh, yLow uint64) (p3, p2, p1, p0 uint64)

// galoisHash is written here because Go's library offers GHASH only inside a whole GCM.
func galoisHash(m vm.Methods) {
	if !hasCarrylessMultiply() {
		return
	}
	m.StandIn("processBlocks([BII[J[J)V", func(t *vm.Thread, a vm.Args) vm.Value {
		data := whole[byte](a, 0).part(a.Int(1), a.Int(2)*aes.BlockSize)
		state, key := whole[uint64](a, 3).part(0, 2), whole[uint64](a, 4).part(0, 2)
		if data.invalid() || state.invalid() || key.invalid() {
			return t.Decline()
		}
		for from, to := range pieces(t, data.length) {
			hashBlocks((*[2]uint64)(state.all()), [2]uint64(key.all()), data.view(from, to))
		}
		return vm.Void
	})
}

// hashBlocks works in GCM's field, whose bits run backwards: the top bit is the constant term.
func hashBlocks(state *[2]uint64, key [2]uint64, data []byte) {
	high, low := state[0], state[1]
	for ; len(data) >= aes.BlockSize; data = data[aes.BlockSize:] {
		p3, p2, p1, p0 := carrylessMultiply(high^binary.BigEndian.Uint64(data), low^binary.BigEndian.Uint64(data[8:]), key[0], key[1])
		p3, p2, p1, p0 = p3<<1|p2>>63, p2<<1|p1>>63, p1<<1|p0>>63, p0<<1
		// Fold the low words in, by x^128 = x^7 + x^2 + x + 1.
		p1 ^= p0<<63 ^ p0<<62 ^ p0<<57
		low = p2 ^ p0 ^ p0>>1 ^ p0>>2 ^ p0>>7 ^ p1<<63 ^ p1<<62 ^ p1<<57
		high = p3 ^ p1 ^ p1>>1 ^ p1>>2 ^ p1>>7
	}
	state[0], state[1] = high, low
}
