package vmd

// Linux maps 64 KB of a file around each page that is read, and keeps it mapped. Much of govmd's own file and of the
// class library's is read only once, so this file unmaps them now and then. What is still needed comes back from the
// page cache.

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/flat"
	"govm/runtime/loader"
)

// The linker puts these at the ends of the program's code, and of its constants with the table of functions. Naming
// the start of that table would shift it, and debuggers could no longer read it.
var (
	//go:linkname textStart runtime.text
	textStart byte
	//go:linkname textEnd runtime.etext
	textEnd byte
	//go:linkname constantsStart runtime.rodata
	constantsStart byte
	//go:linkname constantsEnd runtime.epclntab
	constantsEnd byte
)

// classesPerRelease is how many classes are loaded between releases. A program that has stopped loading has none.
const classesPerRelease = 100

// releaseAfterLoading unmaps the files if enough classes have been loaded since the last time.
func (d *daemon) releaseAfterLoading() {
	loaded := loader.ReadStats().ClassesLoaded
	if loaded-d.loadedAtRelease < classesPerRelease {
		return
	}
	d.loadedAtRelease = loaded
	_ = unix.Madvise(d.vm.Image.Bytes(), unix.MADV_DONTNEED) // it is only advice
	releaseProgram()
}

// releaseProgram unmaps govmd's code and constants.
func releaseProgram() {
	pageMap, err := unix.Open("/proc/self/pagemap", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(pageMap)
	releasePages(pageMap, &textStart, &textEnd)
	releasePages(pageMap, &constantsStart, &constantsEnd)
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
