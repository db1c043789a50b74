package checksum

import (
	"bytes"
	"hash/adler32"
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"govm/runtime/native/kernel/kerneltest"
)

func TestAgreesWithGo(t *testing.T) {
	kerneltest.OnEachLevel(t, func(t *testing.T, random *rand.Rand) {
		for length := range 1400 {
			p := kerneltest.Bytes(random, length)
			if length%100 == 99 {
				p = bytes.Repeat([]byte{0xFF}, 50*length)
			}
			head, tail := p[:length%7], p[length%7:]
			got := [...]uint32{
				CRC32(CRC32(0, head), tail), CRC32C(CRC32C(0, head), tail), Adler32(Adler32(1, head), tail),
			}
			want := [...]uint32{
				crc32.ChecksumIEEE(p), crc32.Checksum(p, crc32.MakeTable(crc32.Castagnoli)), adler32.Checksum(p),
			}
			if got != want {
				t.Fatalf("the sums of %d bytes are %x, want %x", len(p), got, want)
			}
		}
	})
}
