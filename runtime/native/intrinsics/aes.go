package intrinsics

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/native/kernel/crypt"
)

const ciphers = "com/sun/crypto/provider/"

var (
	aesKey          = env.RefField{Class: ciphers + "AESCrypt", Name: "lastKey"}
	roundKeys       = env.RefField{Class: ciphers + "AESCrypt", Name: "K"}
	embeddedCipher  = env.RefField{Class: ciphers + "FeedbackCipher", Name: "embeddedCipher"}
	counter         = env.RefField{Class: ciphers + "CounterMode", Name: "counter"}
	keyStream       = env.RefField{Class: ciphers + "CounterMode", Name: "encryptedCounter"}
	keyStreamUsed   = env.Field[int32]{Class: ciphers + "CounterMode", Name: "used"}
	lastCipherBlock = env.RefField{Class: ciphers + "CipherBlockChaining", Name: "r"}
	idleRecentKeys  pool[recentKeys]
)

// recentKeys has Go's ciphers for the last few keys, on a processor for which there is no kernel.
type recentKeys struct {
	entries [8]struct {
		key      []byte
		expanded cipher.Block
	}
	oldest int
}

func portableCipher(key []byte) cipher.Block {
	recent := idleRecentKeys.get()
	defer idleRecentKeys.put(recent)
	for i := range recent.entries {
		if subtle.ConstantTimeCompare(recent.entries[i].key, key) == 1 {
			return recent.entries[i].expanded
		}
	}
	expanded, err := aes.NewCipher(key)
	insist(err) // the library has checked the size
	entry := &recent.entries[recent.oldest]
	entry.key, entry.expanded = append(entry.key[:0], key...), expanded
	recent.oldest = (recent.oldest + 1) % len(recent.entries)
	return expanded
}

// keyOf returns the key of an AESCrypt that has one. It goes stale at a safepoint.
func keyOf(t *env.Thread, c heap.Ref) crypt.AES {
	if crypt.HasAES() {
		return crypt.AES{Words: heap.Elements[uint32](roundKeys.Get(t, c))}
	}
	return crypt.AES{Portable: portableCipher(heap.Elements[byte](aesKey.Get(t, c)))}
}

// overwrites reports whether writing out from its start would destroy some of in before it is read.
func overwrites(out, in span[byte]) bool {
	return out.array.Ref() == in.array.Ref() && in.offset < out.offset && out.offset < in.offset+in.length
}

func encryptBlock(t *env.Thread, a env.Args) (env.Value, bool) { return cryptBlock(t, a, false) }
func decryptBlock(t *env.Thread, a env.Args) (env.Value, bool) { return cryptBlock(t, a, true) }

// cryptBlock's ranges may overlap in any way.
func cryptBlock(t *env.Thread, a env.Args, decrypts bool) (env.Value, bool) {
	in := whole[byte](a, 1).part(a.Int(2), crypt.BlockSize)
	out := whole[byte](a, 3).part(a.Int(4), crypt.BlockSize)
	switch {
	case in.invalid() || out.invalid() || roundKeys.Get(t, a.Ref(0)) == 0:
		return declined()
	case decrypts:
		keyOf(t, a.Ref(0)).Decrypt(out.all(), in.all())
	default:
		keyOf(t, a.Ref(0)).Encrypt(out.all(), in.all())
	}
	return env.Void, true
}

// mode is a mode of operation, which takes multiples of unit.
type mode struct {
	unit  int
	crypt func(t *env.Thread, self heap.Ref, key crypt.AES, out, in []byte)
}

// run is the body of a method (input, offset, length, output, offset).
func (m mode) run(t *env.Thread, a env.Args) (env.Value, bool) {
	in, out := whole[byte](a, 1).part(a.Int(2), a.Int(3)), whole[byte](a, 4).part(a.Int(5), a.Int(3))
	c := embeddedCipher.Get(t, a.Ref(0))
	hasKey := class.Of(c).Name == roundKeys.Class && roundKeys.Get(t, c) != 0
	if !hasKey || in.invalid() || out.invalid() || in.length&(m.unit-1) != 0 || overwrites(out, in) {
		return declined()
	}
	for from, to := range pieces(t, in.length) {
		m.crypt(t, a.Ref(0), keyOf(t, embeddedCipher.Get(t, a.Ref(0))), out.view(from, to), in.view(from, to))
	}
	return env.Int(in.length), true
}

func blockIn(t *env.Thread, field *env.RefField, object heap.Ref) *crypt.Block {
	return (*crypt.Block)(heap.Elements[byte](field.Get(t, object)))
}

func encryptBlocks(_ *env.Thread, _ heap.Ref, key crypt.AES, out, in []byte) { key.Encrypt(out, in) }
func decryptBlocks(_ *env.Thread, _ heap.Ref, key crypt.AES, out, in []byte) { key.Decrypt(out, in) }

func encryptChained(t *env.Thread, self heap.Ref, key crypt.AES, out, in []byte) {
	key.EncryptChained(out, in, blockIn(t, &lastCipherBlock, self))
}

func decryptChained(t *env.Thread, self heap.Ref, key crypt.AES, out, in []byte) {
	key.DecryptChained(out, in, blockIn(t, &lastCipherBlock, self))
}

func cryptWithCounter(t *env.Thread, self heap.Ref, key crypt.AES, out, in []byte) {
	count := blockIn(t, &counter, self)
	stream := blockStream{blockIn(t, &keyStream, self)[:], keyStreamUsed.At(self)}
	out, in = stream.mask(out, in)
	blocks := len(in) &^ (crypt.BlockSize - 1)
	key.Count(out, in[:blocks], count)
	if blocks < len(in) {
		key.Count(stream.bytes, stream.renew(), count)
		stream.mask(out[blocks:], in[blocks:])
	}
}

// blockStream is the last part of a key stream that a cipher has made, and how much of it is used.
type blockStream struct {
	bytes []byte
	used  *int32
}

// mask uses up as much as it can, and returns what remains to be done.
func (s blockStream) mask(out, in []byte) (outRest, inRest []byte) {
	unused := s.bytes[min(int(*s.used), len(s.bytes)):]
	count := min(len(unused), len(in))
	for i := range count {
		out[i] = in[i] ^ unused[i]
	}
	*s.used += int32(count)
	return out[count:], in[count:]
}

// renew returns zeroes, which the caller encrypts in place.
func (s blockStream) renew() []byte {
	clear(s.bytes)
	*s.used = 0
	return s.bytes
}

func galoisHash(t *env.Thread, a env.Args) (env.Value, bool) {
	data := whole[byte](a, 0).part(a.Int(1), a.Int(2)*crypt.BlockSize)
	state, key := whole[uint64](a, 3).part(0, 2), whole[uint64](a, 4).part(0, 2)
	if data.invalid() || state.invalid() || key.invalid() {
		return declined()
	}
	for from, to := range pieces(t, data.length) {
		crypt.GHASH((*[2]uint64)(state.all()), [2]uint64(key.all()), data.view(from, to))
	}
	return env.Void, true
}
