//go:build !amd64

package trace

import (
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
)

// prefetch loads each object's class field. The loads do not depend on each other, so their misses overlap.
func prefetch(memory heap.Memory, objects []heap.Ref) {
	for _, r := range objects {
		atomic.LoadUint32((*uint32)(memory.Field(r, heap.ClassOffset)))
	}
}

// prefetchRange leaves a range to the hardware, since a load would wait for it.
func prefetchRange(unsafe.Pointer, uintptr) {}
