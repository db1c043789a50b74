package flat

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// Index finds numbers other than 0 by a key that it does not hold, so the caller checks each candidate.
type Index []indexSlot

// SavedIndex names an Index in a block.
type SavedIndex = Slice[indexSlot]

type indexSlot struct{ hash, value uint32 }

// hashOf takes eight bytes at a time. Unlike Go's own hash, it is the same in every process.
func hashOf(key []byte) uint32 {
	mix := func(word uint64) uint64 {
		const golden = 0x9e3779b97f4a7c15
		high, low := bits.Mul64(word, golden)
		return high ^ low
	}
	hash := uint64(len(key))
	for ; len(key) >= 8; key = key[8:] {
		hash = mix(hash ^ binary.LittleEndian.Uint64(key))
	}
	for _, b := range key {
		hash = bits.RotateLeft64(hash, 8) ^ uint64(b)
	}
	return uint32(mix(hash))
}

// NewIndex returns an index that can hold count values.
func NewIndex(count int) Index { return make(Index, 1<<bits.Len(uint(count+count/3))) }

// Add adds a value.
func (x Index) Add(key []byte, value uint32) {
	hash, mask := hashOf(key), uint32(len(x)-1)
	i := hash
	for x[i&mask].value != 0 {
		i++
	}
	x[i&mask] = indexSlot{hash, value}
}

// Candidates yields the values that may have been added with the key. A nil index has none.
func (x Index) Candidates(key []byte) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if x == nil {
			return
		}
		hash, mask := hashOf(key), uint32(len(x)-1)
		for i := hash; x[i&mask].value != 0; i++ {
			if x[i&mask].hash == hash && !yield(x[i&mask].value) {
				return
			}
		}
	}
}
