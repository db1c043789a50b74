package text

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"govm/runtime/native/kernel/kerneltest"
)

const longest = 200

func widened(s []byte) []uint16 {
	wide := make([]uint16, len(s))
	for i, b := range s {
		wide[i] = uint16(b)
	}
	return wide
}

func asBytes(s []uint16) []byte { return unsafe.Slice(start(s), 2*len(s)) }

func TestScansStopAtTheOddOneOut(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for length := range longest {
			for odd := range length + 1 {
				plain := bytes.Repeat([]byte{byte(random.IntN(0x80))}, length+1)
				marked := slices.Clone(plain)
				marked[odd] = 0xE9
				plain, marked = plain[:length], marked[:length]
				narrowed := make([]byte, length)
				orLength := func(at int) int { return int(min(uint(at), uint(length))) }
				for name, got := range map[string]int{
					"Mismatch":       Mismatch(plain, marked),
					"MismatchMixed":  MismatchMixed(plain, widened(marked)),
					"CountPositives": CountPositives(marked),
					"IndexChar":      orLength(IndexChar(marked, 0xE9)),
					"wide IndexChar": orLength(IndexChar(widened(marked), 0xE9)),
					"Narrow":         Narrow(narrowed, widened(marked), 0x7F),
				} {
					if got != odd {
						t.Fatalf("%s of %d gives %d, want %d", name, length, got, odd)
					}
				}
				if !bytes.Equal(narrowed, append(plain[:odd], make([]byte, length-odd)...)) {
					t.Fatalf("narrowing %d of %d gives %x", odd, length, narrowed)
				}
			}
		}
	})
}

func TestIndexFindsWholeChars(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		draw := func(length int) []byte {
			s := kerneltest.Bytes(random, length)
			for i := range s {
				s[i] &= 1
			}
			return s
		}
		for range 5000 {
			s, pattern := draw(random.IntN(3*longest)), draw(1+random.IntN(12))
			want := bytes.Index(s, pattern)
			narrow, wide := Index(s, pattern, 1), Index(asBytes(widened(s)), asBytes(widened(pattern)), 2)
			if narrow != want || wide != max(2*want, -1) {
				t.Fatalf("%x in %x is at %d and %d, want %d", pattern, s, narrow, wide, want)
			}
		}
		if at := Index(bytes.Repeat([]byte{0, 1}, longest), []byte{1, 0}, 2); at != -1 {
			t.Errorf("found half of two chars at %d", at)
		}
	})
}

func checkHash[T Hashed](t *testing.T, random *rand.Rand, length int) {
	t.Helper()
	s, want := make([]T, length), int32(7)
	for i := range s {
		s[i] = T(random.Uint32())
		want = 31*want + int32(s[i])
	}
	if got := Hash(7, s); got != want {
		t.Fatalf("the hash of %d %T is %d, want %d", length, s, got, want)
	}
}

func TestWholeArrays(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for length := range longest {
			checkHash[int8](t, random, length)
			checkHash[uint8](t, random, length)
			checkHash[uint16](t, random, length)
			checkHash[int32](t, random, length)
			s, wide := kerneltest.Bytes(random, length), make([]uint16, length+2)
			Widen(wide[1:], s)
			if !slices.Equal(wide, slices.Concat([]uint16{0}, widened(s), []uint16{0})) {
				t.Fatalf("%x is widened to %x", s, wide)
			}
			Fill(wide[1:length+1], 0x1234)
			if !slices.Equal(wide, slices.Concat([]uint16{0}, slices.Repeat([]uint16{0x1234}, length), []uint16{0})) {
				t.Fatalf("filled %x", wide)
			}
			unit := 2 << (length % 3)
			s = s[:length&-unit]
			swapped := slices.Clone(s)
			SwapBytes(swapped, unit)
			for i := range s {
				if swapped[i] != s[i^(unit-1)] {
					t.Fatalf("%x in units of %d is swapped to %x", s, unit, swapped)
				}
			}
		}
	})
}
