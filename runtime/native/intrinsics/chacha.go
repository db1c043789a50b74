package intrinsics

import (
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/kernel/crypt"
)

const chaChaClass, polyClass = ciphers + "ChaCha20Cipher", ciphers + "Poly1305"

var (
	chaChaState       = env.RefField{Class: chaChaClass, Name: "startState"}
	chaChaCounter     = env.Field[int64]{Class: chaChaClass, Name: "counter"}
	chaChaLastCounter = env.Field[int64]{Class: chaChaClass, Name: "finalCounterValue"}
	chaChaStream      = env.RefField{Class: chaChaClass, Name: "keyStream"}
	chaChaStreamUsed  = env.Field[int32]{Class: chaChaClass, Name: "keyStrOffset"}
	// Only the releases whose stream has room for more than one block have this.
	chaChaStreamEnd = env.Field[int32]{Class: chaChaClass, Name: "keyStrLimit"}

	polySum        = env.RefField{Class: polyClass, Name: "a"}
	polyKey        = env.RefField{Class: polyClass, Name: "r"}
	polyBlock      = env.RefField{Class: polyClass, Name: "block"}
	polyBlockTaken = env.Field[int32]{Class: polyClass, Name: "blockOffset"}
	limbs          = env.RefField{Class: "sun/security/util/math/intpoly/IntegerPolynomial$Element", Name: "limbs"}
)

// chaCha20 leaves a counter that is nearly used up to the library.
func chaCha20(t *env.Thread, a env.Args) (env.Value, bool) {
	in, out := whole[byte](a, 1).part(a.Int(2), a.Int(3)), whole[byte](a, 4).part(a.Int(5), a.Int(3))
	blocksLeft := *chaChaLastCounter.At(a.Ref(0)) - *chaChaCounter.At(a.Ref(0))
	if in.invalid() || out.invalid() || overwrites(out, in) || blocksLeft <= int64(in.length/crypt.ChaChaBlockSize) {
		return declined()
	}
	for from, to := range pieces(t, in.length) {
		maskWithChaCha(t, a.Ref(0), out.view(from, to), in.view(from, to))
	}
	return env.Void, true
}

func maskWithChaCha(t *env.Thread, self heap.Ref, out, in []byte) {
	room := heap.Elements[byte](chaChaStream.Get(t, self))
	end := new(int32(len(room)))
	if len(room) > crypt.ChaChaBlockSize {
		end = chaChaStreamEnd.At(self)
	}
	stream := blockStream{room[:*end], chaChaStreamUsed.At(self)}
	out, in = stream.mask(out, in)

	count := chaChaCounter.At(self)
	state := [16]uint32(heap.Elements[uint32](chaChaState.Get(t, self)))
	state[crypt.ChaChaCounter] = uint32(*count)
	blocks := len(in) &^ (crypt.ChaChaBlockSize - 1)
	crypt.ChaCha20(&state, out, in[:blocks])
	*count += int64(blocks / crypt.ChaChaBlockSize)
	if blocks < len(in) {
		stream.bytes, *end = room[:crypt.ChaChaBlockSize], crypt.ChaChaBlockSize
		crypt.ChaCha20(&state, stream.bytes, stream.renew())
		*count++
		stream.mask(out[blocks:], in[blocks:])
	}
}

func poly1305(t *env.Thread, a env.Args) (env.Value, bool) {
	data := whole[byte](a, 1).part(a.Int(2), a.Int(3))
	if data.invalid() || polySum.Get(t, a.Ref(0)) == 0 || polyKey.Get(t, a.Ref(0)) == 0 {
		return declined()
	}
	for from, to := range pieces(t, data.length) {
		absorbInPoly(t, a.Ref(0), data.view(from, to))
	}
	return env.Void, true
}

func absorbInPoly(t *env.Thread, self heap.Ref, data []byte) {
	limbsOf := func(field *env.RefField) *crypt.Limbs {
		return (*crypt.Limbs)(heap.Elements[int64](limbs.Get(t, field.Get(t, self))))
	}
	sum, key := limbsOf(&polySum), limbsOf(&polyKey)
	block, taken := blockIn(t, &polyBlock, self)[:], polyBlockTaken.At(self)
	if *taken > 0 {
		count := copy(block[*taken:], data)
		*taken += int32(count)
		if int(*taken) < len(block) {
			return
		}
		crypt.Poly1305(sum, key, block)
		data = data[count:]
	}
	blocks := len(data) &^ (crypt.BlockSize - 1)
	crypt.Poly1305(sum, key, data[:blocks])
	*taken = int32(copy(block, data[blocks:]))
}
