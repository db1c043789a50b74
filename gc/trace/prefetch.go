package trace

import (
	"unsafe"

	"govm/gc/heap"
)

// prefetch starts to load the first prefetched bytes of each object, which may be null.
func prefetch(memory heap.Memory, objects []heap.Ref) { prefetchObjects(memory.Pointer(0), objects) }

// prefetchSpan starts to load a range.
func prefetchSpan(memory heap.Memory, start, end heap.Addr) {
	const line = 64
	start &^= line - 1
	prefetchLines(memory.Pointer(start), uintptr(end-start+line-1)/line)
}

// Go has no prefetch instruction, so these are assembly. Neither faults, whatever the address.

//go:noescape
func prefetchObjects(base unsafe.Pointer, objects []heap.Ref)

// prefetchLines takes a count of at least one.
//
//go:noescape
func prefetchLines(first unsafe.Pointer, count uintptr)
