package ssa

import (
	"sync"
	"unsafe"
)

// storage is memory that one function after another uses, since compiling would be most of the VM's garbage in Go.
// Nothing that outlasts a compilation may point into it.
type storage struct {
	valueSlab Slab[Value]
	listSlab  Slab[*Value]
	blockSlab Slab[Block]
	edgeSlab  Slab[*Block]
	stateSlab Slab[State]
}

var storages = sync.Pool{New: func() any { return new(storage) }}

// NewFunc returns an empty function.
func NewFunc() *Func {
	s, _ := storages.Get().(*storage)
	return &Func{storage: s}
}

// Release ends the use of the function and its values.
func (f *Func) Release() {
	f.valueSlab.Reset()
	f.listSlab.Reset()
	f.blockSlab.Reset()
	f.edgeSlab.Reset()
	f.stateSlab.Reset()
	storages.Put(f.storage)
}

// List returns a copy of some values that lasts as long as the function.
func (f *Func) List(values []*Value) []*Value {
	list := f.listSlab.Take(len(values))
	copy(list, values)
	return list
}

// Slab hands out zeroed slices, and takes them all back at once.
type Slab[T any] struct {
	chunks [][]T
	// spare is the rest of the last of the chunks that are used.
	used  int
	spare []T
}

// Take returns a slice of the given length.
func (s *Slab[T]) Take(length int) []T {
	const chunkSize, mostChunks = 32 << 10, 24
	if length > len(s.spare) {
		chunkLength := chunkSize / int(unsafe.Sizeof(s.spare[0]))
		if length > chunkLength/2 || s.used == mostChunks { // what is kept should not grow with one huge method
			return make([]T, length)
		}
		if s.used == len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, chunkLength))
		}
		s.spare = s.chunks[s.used]
		s.used++
	}
	taken := s.spare[:length:length]
	s.spare = s.spare[length:]
	return taken
}

// One returns a single element.
func (s *Slab[T]) One() *T { return &s.Take(1)[0] }

// Reset takes everything back.
func (s *Slab[T]) Reset() {
	for i, chunk := range s.chunks[:s.used] {
		if i == s.used-1 {
			chunk = chunk[:len(chunk)-len(s.spare)]
		}
		clear(chunk)
	}
	s.used, s.spare = 0, nil
}
