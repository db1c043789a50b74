package crypt

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"govm/runtime/native/kernel/kerneltest"
)

// times multiplies in the field of AES.
func times(x, y byte) (product byte) {
	for ; y != 0; x, y = x<<1^x>>7*0x1B, y>>1 {
		product ^= x * (y & 1)
	}
	return product
}

func substitute(word uint32) (result uint32) {
	for shift := 0; shift < 32; shift += 8 {
		inverse := byte(1)
		for range 254 {
			inverse = times(inverse, byte(word>>shift))
		}
		affine := byte(0x63)
		for turn := range 5 {
			affine ^= bits.RotateLeft8(inverse, turn)
		}
		result |= uint32(affine) << shift
	}
	return result
}

func unmix(word uint32) (result uint32) {
	for i, factor := range [...]byte{14, 11, 13, 9} {
		turned := bits.RotateLeft32(word, 8*i)
		for shift := 0; shift < 32; shift += 8 {
			result ^= uint32(times(byte(turned>>shift), factor)) << shift
		}
	}
	return result
}

// expand follows FIPS 197.
func expand(key []byte) (forward, backward []uint32) {
	size, constant := len(key)/4, byte(1)
	for i := range 4 * (size + 7) {
		if i < size {
			forward = append(forward, binary.BigEndian.Uint32(key[4*i:]))
			continue
		}
		word := forward[i-1]
		if i%size == 0 {
			word = substitute(bits.RotateLeft32(word, 8)) ^ uint32(constant)<<24
			constant = times(constant, 2)
		} else if size == 8 && i%size == 4 {
			word = substitute(word)
		}
		forward = append(forward, forward[i-size]^word)
	}
	backward = slices.Concat(forward[:4], forward[len(forward)-4:])
	for at := len(forward) - 8; at > 0; at -= 4 {
		for _, word := range forward[at : at+4] {
			backward = append(backward, unmix(word))
		}
	}
	return forward, backward
}

// inTwoParts runs a mode in place, with the output a little before the input.
func inTwoParts(random *rand.Rand, in []byte, unit int, mode func(out, in []byte)) []byte {
	gap, cut := random.IntN(3), random.IntN(len(in)/unit+1)*unit
	buffer := append(make([]byte, gap), in...)
	mode(buffer, buffer[gap:gap+cut])
	mode(buffer[cut:], buffer[gap+cut:])
	return buffer[:len(in)]
}

func TestAESAgreesWithGo(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for blocks := range 120 {
			key, plain := kerneltest.Bytes(random, 16+blocks%3*8), kerneltest.Bytes(random, BlockSize*blocks)
			reference, _ := aes.NewCipher(key)
			forward, backward := AES{Portable: reference}, AES{Portable: reference}
			if HasAES() {
				forward, backward = AES{}, AES{}
				forward.Words, backward.Words = expand(key)
			}
			vector := kerneltest.Bytes(random, BlockSize)
			copy(vector[random.IntN(BlockSize):BlockSize-1], bytes.Repeat([]byte{0xFF}, BlockSize))
			with := func(mode func(out, in []byte, state *Block)) func(out, in []byte) {
				state := Block(vector)
				return func(out, in []byte) { mode(out, in, &state) }
			}
			check := func(name string, mode func(out, in []byte), in, want []byte) {
				if got := inTwoParts(random, in, BlockSize, mode); !bytes.Equal(got, want) {
					t.Fatalf("%s of %d blocks gives %x, want %x", name, blocks, got, want)
				}
			}
			secret := make([]byte, len(plain))
			for at := 0; at < len(plain); at += BlockSize {
				reference.Encrypt(secret[at:], plain[at:])
			}
			check("Encrypt", forward.Encrypt, plain, secret)
			check("Decrypt", backward.Decrypt, secret, plain)
			cipher.NewCBCEncrypter(reference, vector).CryptBlocks(secret, plain)
			check("EncryptChained", with(forward.EncryptChained), plain, secret)
			check("DecryptChained", with(backward.DecryptChained), secret, plain)
			cipher.NewCTR(reference, vector).XORKeyStream(secret, plain)
			check("Count", with(forward.Count), plain, secret)
		}
	})
}

func TestGHASHAgreesWithGo(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for blocks := range 120 {
			block, _ := aes.NewCipher(kerneltest.Bytes(random, 16))
			gcm, _ := cipher.NewGCM(block)
			data := kerneltest.Bytes(random, BlockSize*blocks)
			tag := gcm.Seal(nil, make([]byte, gcm.NonceSize()), nil, data)
			key, mask := Block{}, Block{15: 1}
			block.Encrypt(key[:], key[:])
			block.Encrypt(mask[:], mask[:])
			xor(tag, mask[:])
			var state [2]uint64
			halves := [2]uint64{bigEndian(key[:]).high, bigEndian(key[:]).low}
			GHASH(&state, halves, data)
			GHASH(&state, halves, append(binary.BigEndian.AppendUint64(nil, uint64(8*len(data))), make([]byte, 8)...))
			if want := bigEndian(tag); state != [2]uint64{want.high, want.low} {
				t.Fatalf("%d blocks give %x, want %x", blocks, state, tag)
			}
		}
	})
}

func TestChaCha20(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		first := [16]uint32{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}
		state, stream := first, make([]byte, ChaChaBlockSize)
		ChaCha20(&state, stream, stream)
		if got := hex.EncodeToString(stream[:16]); got != "76b8e0ada0f13d90405d6ae55386bd28" { // RFC 8439, A.1
			t.Fatalf("the stream of the zero key starts with %s", got)
		}
		for blocks := range 60 {
			for i := range first {
				first[i] = random.Uint32()
			}
			first[ChaChaCounter] = -uint32(random.IntN(blocks + 1))
			plain := kerneltest.Bytes(random, ChaChaBlockSize*blocks)
			want := slices.Clone(plain)
			state = first
			for block := range slices.Chunk(want, ChaChaBlockSize) {
				ChaCha20(&state, block, block)
			}
			got := inTwoParts(random, plain, ChaChaBlockSize, func(out, in []byte) { ChaCha20(&first, out, in) })
			if !bytes.Equal(got, want) || first != state {
				t.Fatalf("%d blocks give %x, want %x", blocks, got, want)
			}
		}
	})
}

func TestPoly1305(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	modulus := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 130), big.NewInt(5))
	valueOf := func(limbs Limbs) *big.Int {
		value := new(big.Int)
		for _, limb := range slices.Backward(limbs[:]) {
			value.Add(value.Lsh(value, limbBits), big.NewInt(limb))
		}
		return value.Mod(value, modulus)
	}
	for i := range 2000 {
		var sum Limbs
		key, data := Limbs{0x3FFFFFF, 0x3FFFF03, 0x3FFC0FF, 0x3F03FFF, 0xFFFFF}, bytes.Repeat([]byte{0xFF}, 64)
		for n := range sum {
			sum[n] = random.Int64N(1<<29) - 1<<28
			key[n] &= random.Int64() | -int64(i%2)
		}
		if i%3 == 0 {
			data = kerneltest.Bytes(random, i%7*BlockSize)
		}
		key[0], key[1] = key[0]-1<<limbBits, key[1]+1
		want := valueOf(sum)
		for block := range slices.Chunk(data, BlockSize) {
			number := append(slices.Clone(block), 1)
			slices.Reverse(number)
			want.Mod(want.Mul(want.Add(want, new(big.Int).SetBytes(number)), valueOf(key)), modulus)
		}
		Poly1305(&sum, &key, data)
		if valueOf(sum).Cmp(want) != 0 {
			t.Fatalf("got %x, want %x", valueOf(sum), want)
		}
	}
}
