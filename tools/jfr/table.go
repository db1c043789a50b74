package jfr

import "math/bits"

// Table maps the keys of constants to small values. A recording has millions, and filling and reading Go's maps took
// a third of the time to read one. The zero Table is empty.
type Table[T any] struct {
	// slots has a power of two of them, and at least half are free.
	slots []slot[T]
	used  int
}

type slot[T any] struct {
	key   int64
	value T
	used  bool
}

// golden spreads keys that differ in few bits.
const golden = 0x9e3779b97f4a7c15

// find returns the key's slot, or the free one where it belongs.
func (t *Table[T]) find(key int64) *slot[T] {
	mask := uint64(len(t.slots) - 1)
	for i := uint64(key) * golden >> bits.LeadingZeros64(mask); ; i++ {
		if s := &t.slots[i&mask]; !s.used || s.key == key {
			return s
		}
	}
}

// Get returns the value of a key, if it has one.
func (t *Table[T]) Get(key int64) (value T, found bool) {
	if t.used == 0 {
		return value, false
	}
	s := t.find(key)
	return s.value, s.used
}

// Set gives a key a value.
func (t *Table[T]) Set(key int64, value T) {
	if 2*t.used >= len(t.slots) {
		old := t.slots
		t.slots = make([]slot[T], max(16, 2*len(old)))
		for _, s := range old {
			if s.used {
				*t.find(s.key) = s
			}
		}
	}
	s := t.find(key)
	if !s.used {
		t.used++
	}
	*s = slot[T]{key, value, true}
}

// Clear empties the table. It keeps its room, unless that is far more than was used.
func (t *Table[T]) Clear() {
	if len(t.slots) > 16*t.used {
		t.slots = nil
	}
	clear(t.slots)
	t.used = 0
}
