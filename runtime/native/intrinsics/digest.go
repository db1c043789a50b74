package intrinsics

import (
	"crypto/fips140"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"encoding"
	"hash"
	"math/bits"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

const provider = "sun/security/provider/"

var blockSize = env.Field[int32]{Class: provider + "DigestBase", Name: "blockSize"}

// digest is one of the library's families of hash functions. Padding and output stay with the library; Go runs
// the compression function, on a state that it takes and gives in its saved form, which is stable across releases.
type digest struct {
	state env.RefField
	make  func() hash.Hash
	// absorb updates a state array with whole blocks.
	absorb func(e *engine, state heap.Ref, blocks []byte, blockSize int)
	idle   pool[engine]
}

type resumable interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// engine is a hash that is always between blocks, and its saved form.
type engine struct {
	hash  resumable
	saved []byte
}

// The saved form starts with the function's name; SHA-3's goes on with its rate.
const stateInSaved, spongeInSaved = 4, 5

var digests = [...]digest{
	{state: env.RefField{Class: provider + "MD5", Name: "state"}, make: md5.New, absorb: absorbWords[uint32]},
	{state: env.RefField{Class: provider + "SHA", Name: "state"}, make: sha1.New, absorb: absorbWords[uint32]},
	{state: env.RefField{Class: provider + "SHA2", Name: "state"}, make: sha256.New, absorb: absorbWords[uint32]},
	{state: env.RefField{Class: provider + "SHA5", Name: "state"}, make: sha512.New, absorb: absorbWords[uint64]},
	{state: env.RefField{Class: provider + "SHA3", Name: "state"}, make: newSponge, absorb: absorbInSponge},
}

// compressBlock returns the body of implCompress0 in one of the library's classes.
func compressBlock(simpleName string) env.Intrinsic {
	d := digestOf(provider + simpleName)
	return func(t *env.Thread, a env.Args) (env.Value, bool) { return d.compress(t, a, a.Int(2)) }
}

// digestOf returns the digest that the named class implements, or nil.
func digestOf(className string) *digest {
	for i := range digests {
		if digests[i].state.Class == className {
			return &digests[i]
		}
	}
	return nil
}

func compressBlocks(t *env.Thread, a env.Args) (env.Value, bool) {
	family := class.Of(a.Ref(0))
	for family.Super.Name != blockSize.Class {
		family = family.Super
	}
	if d := digestOf(family.Name); d != nil {
		return d.compress(t, a, a.Int(3))
	}
	return declined()
}

// compress absorbs the blocks that start from the offset in argument 2 up to last, and returns where they end.
func (d *digest) compress(t *env.Thread, a env.Args, last int32) (env.Value, bool) {
	size, first := *blockSize.At(a.Ref(0)), a.Int(2)
	input := whole[byte](a, 1).part(first, ((last-first)/size+1)*size)
	if input.invalid() || last < first || fips140.Enforced() { // under which Go refuses MD5 and SHA-1
		return declined()
	}
	e := d.idle.get()
	if e.hash == nil {
		e.hash = d.make().(resumable)
		e.save()
	}
	for from, to := range pieces(t, input.length) {
		d.absorb(e, d.state.Get(t, a.Ref(0)), input.view(from-from%int(size), to-to%int(size)), int(size))
	}
	d.idle.put(e)
	return env.Int(input.offset + input.length), true
}

// insist is for calls that no input can make fail. A wrong digest would be worse than a crash.
func insist(err error) {
	if err != nil {
		panic(err)
	}
}

func (e *engine) save() {
	saved, err := e.hash.AppendBinary(e.saved[:0])
	insist(err)
	e.saved = saved
}

func (e *engine) resume(blocks []byte) {
	insist(e.hash.UnmarshalBinary(e.saved))
	_, err := e.hash.Write(blocks)
	insist(err)
	e.save()
}

func absorbWords[T uint32 | uint64](e *engine, state heap.Ref, blocks []byte, _ int) {
	words := heap.Elements[T](state)
	saved := unsafe.Slice((*T)(unsafe.Pointer(&e.saved[stateInSaved])), len(words))
	copySwapped(saved, words)
	e.resume(blocks)
	copySwapped(words, saved)
}

func copySwapped[T uint32 | uint64](target, source []T) {
	for i, word := range source {
		target[i] = T(bits.ReverseBytes64(uint64(word)) >> (64 - 8*unsafe.Sizeof(word)))
	}
}

func newSponge() hash.Hash { return sha3.New512() }

var emptyBlock [72]byte // SHA3-512's rate

// absorbInSponge serves every rate with one sponge: it mixes in each block itself, and has an empty one permuted.
func absorbInSponge(e *engine, state heap.Ref, blocks []byte, rate int) {
	const width = 200 // of the state, which is a byte[] in some releases and a long[] in others
	lanes := unsafe.Slice(heap.At[byte](state, heap.ArrayBase), width)
	saved := e.saved[spongeInSaved:][:len(lanes)]
	copy(saved, lanes)
	for block := range slices.Chunk(blocks, rate) {
		subtle.XORBytes(saved, saved, block)
		e.resume(emptyBlock[:])
	}
	copy(lanes, saved)
}
