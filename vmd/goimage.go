package vmd

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/flat"
)

// The linker puts these at the ends of the program's code, its constants and its table of functions.
var (
	//go:linkname textStart runtime.text
	textStart byte
	//go:linkname textEnd runtime.etext
	textEnd byte
	//go:linkname constantsStart runtime.rodata
	constantsStart byte
	//go:linkname constantsEnd runtime.erodata
	constantsEnd byte
	//go:linkname functionsStart runtime.pclntab
	functionsStart byte
	//go:linkname functionsEnd runtime.epclntab
	functionsEnd byte
)

// releaseInitializers unmaps the pages of the program that Go's start has brought in. The initialisers lie all over it,
// and Linux maps 64 KB around each, so that is 3 MB which most runs never need again. The rest comes back on use.
func releaseInitializers() {
	pageMap, err := unix.Open("/proc/self/pagemap", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(pageMap) //nolint:errcheck // nothing was written
	releasePages(pageMap, &textStart, &textEnd)
	releasePages(pageMap, &constantsStart, &constantsEnd)
	releasePages(pageMap, &functionsStart, &functionsEnd)
}

// releasePages unmaps the whole pages in a range, unless one differs from its file, as by a debugger's breakpoint.
func releasePages(pageMap int, from, to *byte) {
	const present, swapped, ofFile = 1 << 63, 1 << 62, 1 << 61
	pageSize := uintptr(os.Getpagesize())
	first, end := uintptr(unsafe.Pointer(from))/pageSize+1, uintptr(unsafe.Pointer(to))/pageSize
	if end <= first {
		return
	}
	entries := make([]uint64, end-first)
	buffer := flat.Bytes(entries)
	if length, _ := unix.Pread(pageMap, buffer, int64(first*unsafe.Sizeof(entries[0]))); length != len(buffer) {
		return
	}
	for _, entry := range entries {
		if entry&(present|swapped) != 0 && entry&ofFile == 0 {
			return
		}
	}
	pages := unsafe.Slice((*byte)(unsafe.Pointer(first*pageSize)), (end-first)*pageSize)
	_ = unix.Madvise(pages, unix.MADV_DONTNEED) // it is only advice
}
