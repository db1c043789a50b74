package heap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// HugePageSize is the size of a transparent huge page.
	HugePageSize = 2 << 20
	// PageStep is a multiple of every page size that Linux uses. Memory goes back to the system in such steps.
	PageStep = 64 << 10

	// The side tables may take this share of the heap's address space, and fixedTables more.
	tableShare  = 6
	fixedTables = 16 << 20

	poison = 0xdbdbdbdbdbdbdbdb
)

var tableSpace []byte

// Table returns a zeroed side table that lasts as long as the reservation. T must hold no Go pointer.
// Collectors make their tables as they start; the pages cost nothing until they are touched.
func Table[T any](length uintptr) []T {
	var element T
	table := unsafe.Slice((*T)(unsafe.Pointer(&tableSpace[0])), length)
	tableSpace = tableSpace[AlignUp(length*unsafe.Sizeof(element), PageStep):]
	return table
}

// Discard gives the pages between two multiples of PageStep back to the system. They read as zero afterwards.
func Discard(from, to Addr) {
	if unix.Madvise(from.Bytes(uintptr(to-from)), unix.MADV_DONTNEED) != nil {
		Zero(from, to) // locked pages stay
	}
}

// PreferHugePages asks for huge pages in the range.
func PreferHugePages(from, to Addr) {
	from, to = AlignUp(from, HugePageSize), AlignDown(to, HugePageSize)
	if from < to {
		_ = unix.Madvise(from.Bytes(uintptr(to-from)), unix.MADV_HUGEPAGE) // a kernel without them uses small ones
	}
}

// Populate asks the system to back a range, whatever other threads do with it meanwhile.
func Populate(from, to Addr) {
	_ = unix.Madvise(from.Bytes(uintptr(to-from)), unix.MADV_POPULATE_WRITE) // before Linux 5.14, faults do it
}

// Touch makes the system back a range that holds no objects.
func Touch(from, to Addr) {
	const smallestPage = 4096
	for at := from; at < to; at += smallestPage {
		*(*byte)(at.Pointer()) = 0
	}
}

// Zero clears a range.
func Zero(from, to Addr) { clear(from.Bytes(uintptr(to - from))) }

// Poison overwrites freed memory, so that a stale reference fails at once.
func Poison(from, to Addr) {
	words := unsafe.Slice((*uint64)(from.Pointer()), (to-from)/8)
	for i := range words {
		words[i] = poison
	}
}
