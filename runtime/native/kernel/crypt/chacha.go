package crypt

import (
	"encoding/binary"
	"math/bits"

	"golang.org/x/sys/cpu"
)

// ChaChaBlockSize is how many bytes each value of ChaCha20's counter masks.
const ChaChaBlockSize = 64

// ChaChaCounter is the counter's place in the state.
const ChaChaCounter = 12

// ChaCha20 masks whole blocks, and counts them in the state.
func ChaCha20(state *[16]uint32, out, in []byte) {
	if len(in) > 2*ChaChaBlockSize && cpu.X86.HasAVX2 {
		round := 384
		if cpu.X86.HasAVX512F {
			round = 768
		}
		whole := len(in) / round * round
		chaChaRounds(state, out, in[:whole])
		out, in = out[whole:], in[whole:]
		if len(in) > 2*ChaChaBlockSize { // a round that is partly wasted is still quicker
			var padded [768]byte
			copy(padded[:], in)
			chaChaRounds(state, padded[:], padded[:round])
			copy(out, padded[:len(in)])
			state[ChaChaCounter] -= uint32((round - len(in)) / ChaChaBlockSize)
			return
		}
	}
	for ; len(in) > 0; out, in = out[ChaChaBlockSize:], in[ChaChaBlockSize:] {
		for i, word := range chaChaBlock(state) {
			binary.LittleEndian.PutUint32(out[4*i:], binary.LittleEndian.Uint32(in[4*i:])^(word+state[i]))
		}
		state[ChaChaCounter]++
	}
}

func chaChaRounds(state *[16]uint32, out, in []byte) {
	switch {
	case len(in) == 0:
	case cpu.X86.HasAVX512F:
		chaCha768(state, &out[0], &in[0], len(in))
	default:
		chaCha384(state, &out[0], &in[0], len(in))
	}
	state[ChaChaCounter] += uint32(len(in) / ChaChaBlockSize)
}

func chaChaBlock(state *[16]uint32) [16]uint32 {
	x := *state
	for range 10 {
		quarterRound(&x[0], &x[4], &x[8], &x[12])
		quarterRound(&x[1], &x[5], &x[9], &x[13])
		quarterRound(&x[2], &x[6], &x[10], &x[14])
		quarterRound(&x[3], &x[7], &x[11], &x[15])
		quarterRound(&x[0], &x[5], &x[10], &x[15])
		quarterRound(&x[1], &x[6], &x[11], &x[12])
		quarterRound(&x[2], &x[7], &x[8], &x[13])
		quarterRound(&x[3], &x[4], &x[9], &x[14])
	}
	return x
}

func quarterRound(a, b, c, d *uint32) {
	*a += *b
	*d = bits.RotateLeft32(*d^*a, 16)
	*c += *d
	*b = bits.RotateLeft32(*b^*c, 12)
	*a += *b
	*d = bits.RotateLeft32(*d^*a, 8)
	*c += *d
	*b = bits.RotateLeft32(*b^*c, 7)
}
