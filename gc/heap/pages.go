package heap

import (
	"sync/atomic"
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

var (
	tableSpace []byte
	// parallelTables are the tables that describe the heap in order, each with the size of heap for one of its bytes.
	parallelTables []parallelTable
)

type parallelTable struct {
	first unsafe.Pointer
	ratio uintptr
}

// Table returns a zeroed side table that lasts as long as the reservation. T must hold no Go pointer.
// Collectors make their tables as they start; the pages cost nothing until they are touched.
func Table[T any](length uintptr) []T {
	table := unsafe.Slice((*T)(unsafe.Pointer(&tableSpace[0])), length)
	tableSpace = tableSpace[AlignUp(length*unsafe.Sizeof(table[0]), PageStep):]
	return table
}

// ParallelTable returns a Table with an element for each step of the heap. Those that describe no object may turn
// zero, as DiscardTables gives their memory back.
func ParallelTable[T any](step uintptr) []T {
	table := Table[T](uintptr(End)/step + 1)
	parallelTables = append(parallelTables, parallelTable{unsafe.Pointer(&table[0]), step / unsafe.Sizeof(table[0])})
	return table
}

// DiscardTables gives back the whole pages of the parallel tables that describe only a range without objects.
func DiscardTables(from, to Addr) {
	page := uintptr(unix.Getpagesize())
	for _, table := range parallelTables {
		start, end := AlignUp(uintptr(from)/table.ratio, page), AlignDown(uintptr(to)/table.ratio, page)
		if start < end { // locked pages stay, which does no harm
			_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Add(table.first, start)), end-start), unix.MADV_DONTNEED)
		}
	}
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

// Touch makes the system back a range. It changes no byte, whatever other threads do with it meanwhile.
func Touch(from, to Addr) {
	const smallestPage = 4096
	for at := from; at < to; at += smallestPage {
		atomic.AddUint32((*uint32)(at.Pointer()), 0)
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
