// Package crypt has AES in its modes, GHASH, ChaCha20 and Poly1305, on states that the caller keeps. Go's library keeps
// its own, and lets none in or out. All take the same time whatever the key and the data, if Go's AES does.
//
// An output may overlap its input if it starts no later.
package crypt

import (
	"crypto/cipher"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// BlockSize is the size of a Block. The functions of AES and GHASH take whole ones.
const BlockSize = 16

// Block is what AES and GHASH take at once.
type Block = [BlockSize]byte

type uint128 struct{ low, high uint64 }

func bigEndian(b []byte) uint128 {
	return uint128{high: binary.BigEndian.Uint64(b), low: binary.BigEndian.Uint64(b[8:])}
}

// AES is a key, for one direction. It has Words if the processor HasAES, and otherwise a Portable cipher.
type AES struct {
	// Words are the round keys as the class library has them. For decrypting they are those of the equivalent inverse
	// cipher, with the last moved to the front.
	Words    []uint32
	Portable cipher.Block
}

// HasAES reports whether there is assembly for this processor.
func HasAES() bool { return cpu.X86.HasAES && cpu.X86.HasAVX }

// schedule has the addresses of the round keys. Those before the last lie from first to final.
type schedule struct{ first, final, last unsafe.Pointer }

func (k AES) forward() schedule {
	first := unsafe.Pointer(&k.Words[0])
	last := unsafe.Add(first, 4*len(k.Words)-BlockSize)
	return schedule{first, unsafe.Add(last, -BlockSize), last}
}

func (k AES) backward() schedule {
	s := k.forward()
	return schedule{unsafe.Add(s.first, BlockSize), s.last, s.first}
}

// stride returns the largest round that suits a length, and how much of that whole rounds take.
func stride(length int) (round, whole int) {
	switch {
	case length >= 512 && cpu.X86.HasAVX512VAES:
		return 512, length &^ 511
	case length >= 128:
		return 128, length &^ 127
	}
	return BlockSize, length
}

// eachBlock copies the blocks to the output first, since Go refuses ranges that overlap in part.
func eachBlock(out, in []byte, crypt func(block []byte)) {
	for out = out[:copy(out, in)]; len(out) > 0; out = out[BlockSize:] {
		crypt(out[:BlockSize])
	}
}

func xor(target, mask []byte) {
	for at := 0; at < BlockSize; at += 8 {
		binary.NativeEndian.PutUint64(target[at:], binary.NativeEndian.Uint64(target[at:])^
			binary.NativeEndian.Uint64(mask[at:]))
	}
}

// Encrypt encrypts each block by itself.
func (k AES) Encrypt(out, in []byte) {
	if k.Portable != nil {
		eachBlock(out, in, func(block []byte) { k.Portable.Encrypt(block, block) })
		return
	}
	for keys := k.forward(); len(in) > 0; {
		round, whole := stride(len(in))
		switch round {
		case 512:
			encrypt512(&keys, &out[0], &in[0], whole)
		case 128:
			encrypt128(&keys, &out[0], &in[0], whole)
		default:
			encrypt16(&keys, &out[0], &in[0], whole)
		}
		out, in = out[whole:], in[whole:]
	}
}

// Decrypt decrypts each block by itself.
func (k AES) Decrypt(out, in []byte) {
	if k.Portable != nil {
		eachBlock(out, in, func(block []byte) { k.Portable.Decrypt(block, block) })
		return
	}
	for keys := k.backward(); len(in) > 0; {
		round, whole := stride(len(in))
		switch round {
		case 512:
			decrypt512(&keys, &out[0], &in[0], whole)
		case 128:
			decrypt128(&keys, &out[0], &in[0], whole)
		default:
			decrypt16(&keys, &out[0], &in[0], whole)
		}
		out, in = out[whole:], in[whole:]
	}
}

// EncryptChained is the mode CBC. It updates the last cipher block.
func (k AES) EncryptChained(out, in []byte, last *Block) {
	if k.Portable != nil {
		eachBlock(out, in, func(block []byte) {
			xor(block, last[:])
			k.Portable.Encrypt(block, block)
			*last = Block(block)
		})
	} else if len(in) > 0 {
		keys := k.forward()
		chain16(&keys, &out[0], &in[0], len(in), last)
	}
}

// DecryptChained undoes EncryptChained.
func (k AES) DecryptChained(out, in []byte, last *Block) {
	if k.Portable != nil {
		eachBlock(out, in, func(block []byte) {
			next := Block(block)
			k.Portable.Decrypt(block, block)
			xor(block, last[:])
			*last = next
		})
		return
	}
	for keys := k.backward(); len(in) > 0; {
		round, whole := stride(len(in))
		switch round {
		case 512:
			unchain512(&keys, &out[0], &in[0], whole, last)
		case 128:
			unchain128(&keys, &out[0], &in[0], whole, last)
		default:
			unchain16(&keys, &out[0], &in[0], whole, last)
		}
		out, in = out[whole:], in[whole:]
	}
}

// Count is the mode CTR. It updates the big-endian counter.
func (k AES) Count(out, in []byte, counter *Block) {
	for next := bigEndian(counter[:]); len(in) > 0; {
		blocks := min(uint64(len(in)/BlockSize)-1, ^next.low) + 1 // up to a carry
		round, whole := stride(int(blocks) * BlockSize)
		var keys schedule
		if k.Portable == nil {
			keys = k.forward()
		}
		switch {
		case k.Portable != nil:
			whole = BlockSize
			plain := Block(in)
			copy(out, counter[:])
			k.Portable.Encrypt(out, out)
			xor(out, plain[:])
		case round == 512:
			count512(&keys, &out[0], &in[0], whole, &next)
		case round == 128:
			count128(&keys, &out[0], &in[0], whole, &next)
		default:
			count16(&keys, &out[0], &in[0], whole, &next)
		}
		out, in = out[whole:], in[whole:]
		low, carry := bits.Add64(next.low, uint64(whole/BlockSize), 0)
		next = uint128{low, next.high + carry}
		binary.BigEndian.PutUint64(counter[:], next.high)
		binary.BigEndian.PutUint64(counter[8:], next.low)
	}
}
