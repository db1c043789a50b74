package ssa

import (
	"sync"
	"unsafe"
)

// storage is memory that one function after another uses, since compiling would be most of the VM's garbage in Go.
// Nothing that outlasts a compilation may point into it.
type storage struct {
	valueSlab      slab[Value]
	listSlab       slab[*Value]
	blockSlab      slab[Block]
	edgeSlab       slab[*Block]
	stateSlab      slab[State]
	planSlab       slab[Plan]
	stepSlab       slab[Step]
	placeSlab      slab[Placed]
	assignmentSlab slab[Assignment]
	wordSlab       slab[uint64]
	known          knowledge
}

var storages = sync.Pool{New: func() any { return new(storage) }}

// NewFunc returns an empty function.
func NewFunc() *Func {
	s, _ := storages.Get().(*storage)
	return &Func{storage: s}
}

// Release ends the use of the function, its values and its allocation.
func (f *Func) Release() {
	for _, part := range [...]interface{ reset() }{
		&f.valueSlab, &f.listSlab, &f.blockSlab, &f.edgeSlab, &f.stateSlab, &f.planSlab, &f.stepSlab, &f.placeSlab, &f.assignmentSlab, &f.wordSlab, &f.known,
	} {
		part.reset()
	}
	storages.Put(f.storage)
}

// List returns a copy of some values that lasts as long as the function.
func (f *Func) List(values []*Value) []*Value {
	list := f.listSlab.take(len(values))
	copy(list, values)
	return list
}

// slab hands out zeroed slices.
type slab[T any] struct {
	chunks [][]T
	// spare is the rest of the last of the chunks that are used.
	used  int
	spare []T
}

func (s *slab[T]) take(length int) []T {
	const chunkSize, mostChunks = 32 << 10, 24
	if length > len(s.spare) {
		chunkLength := chunkSize / int(unsafe.Sizeof(s.spare[0]))
		if length > chunkLength/2 || s.used == mostChunks { // what is kept should not grow with one huge method
			return make([]T, length)
		}
		if s.used++; s.used > len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, chunkLength))
		}
		s.spare = s.chunks[s.used-1]
	}
	taken := s.spare[:length:length]
	s.spare = s.spare[length:]
	return taken
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

func (s *slab[T]) reset() {
	for i, chunk := range s.chunks[:s.used] {
		if i == s.used-1 {
			chunk = chunk[:len(chunk)-len(s.spare)]
		}
		clear(chunk)
	}
	s.used, s.spare = 0, nil
}
