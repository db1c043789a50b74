package intrinsics

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

const ciphers = "com/sun/crypto/provider/"

var (
	aesKey           = env.RefField{Class: ciphers + "AESCrypt", Name: "lastKey"}
	embeddedCipher   = env.RefField{Class: ciphers + "FeedbackCipher", Name: "embeddedCipher"}
	counter          = env.RefField{Class: ciphers + "CounterMode", Name: "counter"}
	keyStream        = env.RefField{Class: ciphers + "CounterMode", Name: "encryptedCounter"}
	keyStreamUsed    = env.Field[int32]{Class: ciphers + "CounterMode", Name: "used"}
	lastCipherBlock  = env.RefField{Class: ciphers + "CipherBlockChaining", Name: "r"}
	idleCipherStates pool[cipherState]
)

type block = [aes.BlockSize]byte

// cipherState is the last few keys in expanded form, and scratch space that Go would otherwise allocate.
type cipherState struct {
	keys [8]struct {
		key      []byte
		expanded cipher.Block
	}
	oldest  int
	scratch [32 * aes.BlockSize]byte
}

// cipherOf returns Go's cipher for an AESCrypt, or nil for another cipher or one that has no key.
func (s *cipherState) cipherOf(t *env.Thread, crypt heap.Ref) cipher.Block {
	if class.Of(crypt).Name != aesKey.Class || aesKey.Get(t, crypt) == 0 {
		return nil
	}
	key := heap.Elements[byte](aesKey.Get(t, crypt))
	for i := range s.keys {
		if sameKey(s.keys[i].key, key) {
			return s.keys[i].expanded
		}
	}
	expanded, err := aes.NewCipher(key)
	if err != nil {
		return nil
	}
	entry := &s.keys[s.oldest]
	entry.key, entry.expanded = append(entry.key[:0], key...), expanded
	s.oldest = (s.oldest + 1) % len(s.keys)
	return expanded
}

// sameKey takes the same time wherever the keys differ. It is subtle.ConstantTimeCompare by words.
func sameKey(known, key []byte) bool {
	if len(known) != len(key) {
		return false
	}
	var differing uint64
	for at := 0; at+8 <= len(key); at += 8 {
		differing |= binary.LittleEndian.Uint64(known[at:]) ^ binary.LittleEndian.Uint64(key[at:])
	}
	return differing == 0
}

// cryptBlock returns the body that runs crypt on one block.
func cryptBlock(crypt func(c cipher.Block, out, in []byte)) env.Intrinsic {
	return func(t *env.Thread, a env.Args) (env.Value, bool) {
		s := idleCipherStates.get()
		defer idleCipherStates.put(s)
		in := whole[byte](a, 1).part(a.Int(2), aes.BlockSize)
		out := whole[byte](a, 3).part(a.Int(4), aes.BlockSize)
		c := s.cipherOf(t, a.Ref(0))
		if c == nil || in.invalid() || out.invalid() {
			return declined()
		}
		*(*block)(s.scratch[:]) = block(in.all()) // Go refuses ranges that overlap in part
		crypt(c, out.all(), s.scratch[:])
		return env.Void, true
	}
}

// mode is a mode of operation, which takes multiples of unit.
type mode struct {
	unit  int
	crypt func(t *env.Thread, self heap.Ref, c cipher.Block, out, in, scratch []byte)
}

// run is the body of a method (input, offset, length, output, offset).
func (m mode) run(t *env.Thread, a env.Args) (env.Value, bool) {
	s := idleCipherStates.get()
	defer idleCipherStates.put(s)
	in, out := whole[byte](a, 1).part(a.Int(2), a.Int(3)), whole[byte](a, 4).part(a.Int(5), a.Int(3))
	c := s.cipherOf(t, embeddedCipher.Get(t, a.Ref(0)))
	overwritesInput := a.Ref(1) == a.Ref(4) && in.offset < out.offset && out.offset < in.offset+in.length
	if c == nil || in.invalid() || out.invalid() || in.length%m.unit != 0 || overwritesInput {
		return declined()
	}
	for from, to := range pieces(t, in.length) {
		m.crypt(t, a.Ref(0), c, out.view(from, to), in.view(from, to), s.scratch[:])
	}
	return env.Int(in.length), true
}

func cryptWithCounter(t *env.Thread, self heap.Ref, c cipher.Block, out, in, scratch []byte) {
	count := heap.Elements[byte](counter.Get(t, self))
	last := heap.Elements[byte](keyStream.Get(t, self))
	used := keyStreamUsed.At(self)
	stream := scratch[:copy(scratch, last[min(*used, aes.BlockSize):])]
	for {
		done := subtle.XORBytes(stream, stream, in)
		copy(out, stream[:done])
		in, out = in[done:], out[done:]
		if len(in) == 0 {
			*used = int32(aes.BlockSize - (len(stream) - done))
			return
		}
		stream = scratch[:min(len(scratch), (len(in)+aes.BlockSize-1)&-aes.BlockSize)]
		writeCounts(stream, count)
		for at := 0; at < len(stream); at += aes.BlockSize {
			c.Encrypt(stream[at:], stream[at:])
		}
		copy(last, stream[len(stream)-aes.BlockSize:])
	}
}

// writeCounts fills blocks with the next values of a big-endian counter.
func writeCounts(blocks, count []byte) {
	high, low := binary.BigEndian.Uint64(count), binary.BigEndian.Uint64(count[8:])
	put := func(to []byte) {
		binary.BigEndian.PutUint64(to, high)
		binary.BigEndian.PutUint64(to[8:], low)
	}
	for ; len(blocks) > 0; blocks = blocks[aes.BlockSize:] {
		put(blocks)
		var carry uint64
		low, carry = bits.Add64(low, 1, 0)
		high += carry
	}
	put(count)
}

func encryptChained(t *env.Thread, self heap.Ref, c cipher.Block, out, in, _ []byte) {
	last := heap.Elements[byte](lastCipherBlock.Get(t, self))
	for at := 0; at < len(in); at += aes.BlockSize {
		subtle.XORBytes(last, last, in[at:])
		c.Encrypt(last, last)
		*(*block)(out[at:]) = block(last)
	}
}

func decryptChained(t *env.Thread, self heap.Ref, c cipher.Block, out, in, scratch []byte) {
	last := heap.Elements[byte](lastCipherBlock.Get(t, self))
	for len(in) > 0 {
		plain := scratch[:min(len(scratch), len(in))]
		for at := 0; at < len(plain); at += aes.BlockSize {
			c.Decrypt(plain[at:], in[at:])
		}
		subtle.XORBytes(plain, plain, last)
		subtle.XORBytes(plain[aes.BlockSize:], plain[aes.BlockSize:], in)
		copy(last, in[len(plain)-aes.BlockSize:])
		in, out = in[len(plain):], out[copy(out, plain):]
	}
}
