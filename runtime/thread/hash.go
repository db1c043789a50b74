package thread

import (
	"sync/atomic"

	"govm/gc/heap"
)

// RestartHashes makes t's later identity hashes independent of how many it has given out.
func (t *Thread) RestartHashes() { t.hashes = 1 << 31 }

// IdentityHash returns the object's identity hash, choosing one if it has none.
func (t *Thread) IdentityHash(object heap.Ref) int32 {
	for {
		mark := atomic.LoadUint64(object.Mark())
		if mark&heap.HashMask != 0 {
			return int32(mark & heap.HashMask >> heap.HashShift)
		}
		// A Weyl sequence through a multiplicative mix, which each thread starts at its own point.
		t.hashes++
		mixed := (uint64(t.ID)<<32 + t.hashes) * 0x9E3779B97F4A7C15
		mixed = (mixed ^ mixed>>32) * 0xD6E8FEB86659FD93
		atomic.CompareAndSwapUint64(object.Mark(), mark, mark|mixed>>(33-heap.HashShift)&heap.HashMask)
	}
}
