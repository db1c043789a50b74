package zlib

import (
	"sync"
	"sync/atomic"
)

// pool keeps large idle values. A sync.Pool alone would keep one for each of Go's processors, and the VM has as many
// of those as threads; so the first few idle values are shared by all.
type pool[T any] struct {
	shared   [2]atomic.Pointer[T]
	overflow sync.Pool
}

// get returns nil if none is idle.
func (p *pool[T]) get() *T {
	for i := range p.shared {
		if value := p.shared[i].Swap(nil); value != nil {
			return value
		}
	}
	value, _ := p.overflow.Get().(*T)
	return value
}

func (p *pool[T]) put(value *T) {
	for i := range p.shared {
		if p.shared[i].CompareAndSwap(nil, value) {
			return
		}
	}
	p.overflow.Put(value)
}
