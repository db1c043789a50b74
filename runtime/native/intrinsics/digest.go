package intrinsics

import (
	"crypto/fips140"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"hash"
	"reflect"
	"slices"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

const provider = "sun/security/provider/"

var blockSize = env.Field[int32]{Class: provider + "DigestBase", Name: "blockSize"}

// digest is one of the library's families of hash functions. Padding and output stay with the library. Go runs the
// compression function, in a hash that is always between blocks, and whose state is swapped with the library's.
type digest struct {
	state env.RefField
	make  func() hash.Hash
	// layout is the type of the first array in Go's hash, which is its state.
	layout   func() reflect.Type
	isSponge bool
	idle     pool[engine]
}

type engine struct {
	hash hash.Hash
	// state is nil if this release of Go lays the hash out in another way.
	state []byte
}

var digests = [...]digest{
	{state: env.RefField{Class: provider + "MD5", Name: "state"}, make: md5.New, layout: reflect.TypeFor[[4]uint32]},
	{state: env.RefField{Class: provider + "SHA", Name: "state"}, make: sha1.New, layout: reflect.TypeFor[[5]uint32]},
	{
		state: env.RefField{Class: provider + "SHA2", Name: "state"}, make: sha256.New,
		layout: reflect.TypeFor[[8]uint32],
	},
	{
		state: env.RefField{Class: provider + "SHA5", Name: "state"}, make: sha512.New,
		layout: reflect.TypeFor[[8]uint64],
	},
	{
		state: env.RefField{Class: provider + "SHA3", Name: "state"}, make: newSponge,
		layout: reflect.TypeFor[[200]byte], isSponge: true,
	},
}

// start reaches into Go's hash, since saving and restoring it costs as much as a block does.
func (d *digest) start(e *engine) {
	e.hash = d.make()
	first := reflect.ValueOf(e.hash).Elem()
	for first.Kind() == reflect.Struct {
		first = first.Field(0)
	}
	if first.Type() == d.layout() {
		e.state = unsafe.Slice((*byte)(first.Addr().UnsafePointer()), first.Type().Size())
	}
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
	length := size
	if last > first {
		length += (last - first) / size * size
	}
	input := whole[byte](a, 1).part(first, length)
	if input.invalid() || last < first || fips140.Enforced() { // under which Go refuses MD5 and SHA-1
		return declined()
	}
	e := d.idle.get()
	if e.hash == nil {
		d.start(e)
	}
	if e.state == nil {
		return declined()
	}
	for from, to := range t.Pieces(input.length, int(size)<<10) {
		// That of SHA-3 is a byte[] in some releases and a long[] in others.
		state := unsafe.Slice(heap.At[byte](d.state.Get(t, a.Ref(0)), heap.ArrayBase), len(e.state))
		copy(e.state, state)
		if d.isSponge {
			e.absorb(input.view(from, to), int(size))
		} else {
			e.write(input.view(from, to))
		}
		copy(state, e.state)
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

func (e *engine) write(blocks []byte) {
	_, err := e.hash.Write(blocks)
	insist(err)
}

func newSponge() hash.Hash { return sha3.New512() }

var emptyBlock [72]byte // SHA3-512's rate

// absorb serves every rate with one sponge: it mixes in each block itself, and has an empty one permuted.
func (e *engine) absorb(blocks []byte, rate int) {
	for block := range slices.Chunk(blocks, rate) {
		subtle.XORBytes(e.state, e.state, block)
		e.write(emptyBlock[:])
	}
}
