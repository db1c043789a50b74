//go:build amd64 || arm64

package trace

import (
	"unsafe"

	"govm/gc/heap"
)

// prefetch starts to load the first prefetched bytes of each object. Go has no such intrinsic, so one call serves a batch.
//
//go:noescape
func prefetch(memory heap.Memory, objects []heap.Ref)

// prefetchRange starts to load size bytes.
//
//go:noescape
func prefetchRange(start unsafe.Pointer, size uintptr)
