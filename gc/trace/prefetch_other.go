//go:build !amd64 && !arm64

package trace

import (
	"unsafe"

	"govm/gc/heap"
)

func prefetch(heap.Memory, []heap.Ref)      {}
func prefetchRange(unsafe.Pointer, uintptr) {}
