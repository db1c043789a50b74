// Package bulk makes the arrays that have an element for each object of a heap dump.
package bulk

import (
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"
)

// large is the number of elements from which an array is worth the trouble.
const large = 200_000

// Make is make, on huge pages where the kernel has them: a walk through a graph otherwise waits mostly for page tables.
func Make[T any](length int) []T {
	array := make([]T, length)
	if length >= large {
		b := unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), uintptr(length)*unsafe.Sizeof(array[0]))
		toPageStart := -uintptr(unsafe.Pointer(&b[0])) % uintptr(unix.Getpagesize())
		_ = unix.Madvise(b[toPageStart:], unix.MADV_HUGEPAGE) // only a hint
	}
	return array
}

// Release gives the arrays of a finished phase back, so that the next does not add to them.
func Release(length int) {
	if length >= large {
		debug.FreeOSMemory()
	}
}
