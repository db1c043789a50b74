package base64

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"testing"

	"govm/runtime/native/kernel/kerneltest"
)

func TestAgreesWithGo(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for i := range 4096 {
			groups, forURLs := random.IntN(70), i&256 != 0
			a, reference := NewAlphabet(forURLs), base64.StdEncoding
			if forURLs {
				reference = base64.URLEncoding
			}
			plain, letters := kerneltest.Bytes(random, 3*groups), make([]byte, 4*groups+1)
			a.Encode(letters, plain)
			if want := append(reference.AppendEncode(nil, plain), 0); !bytes.Equal(letters, want) {
				t.Fatalf("got %q, want %q", letters, want)
			}
			if a.values[byte(i)] == noValue {
				at := random.IntN(len(letters))
				letters[at], groups = byte(i), at/4
			}
			want := slices.Concat(plain[:3*groups], make([]byte, 300-3*groups))
			decoded := make([]byte, len(want))
			if got := a.Decode(decoded, letters); got != groups || !bytes.Equal(decoded, want) {
				t.Fatalf("%q gives %d groups, want %d: %x", letters, got, groups, decoded)
			}
		}
	})
}
