// Package symbols names the function at an address of a library, even one that is not exported. It serves the crash
// report, so it allocates nothing, which rules out package debug/elf's reader.
package symbols

import (
	"bytes"
	"debug/elf"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// FunctionAt looks in the file whose path is a C string. It leaves the file mapped, and the name points into it.
func FunctionAt(path *byte, address uintptr) (name string, offset uintptr, ok bool) {
	return search(mapFile(path), uint64(address))
}

func mapFile(path *byte) []byte {
	here := unix.AT_FDCWD
	fd, _, errno := syscall.RawSyscall6(unix.SYS_OPENAT, uintptr(here), uintptr(unsafe.Pointer(path)), 0, 0, 0, 0)
	if errno != 0 {
		return nil
	}
	size, _, _ := syscall.RawSyscall6(unix.SYS_LSEEK, fd, 0, unix.SEEK_END, 0, 0, 0)
	address, _, errno := syscall.RawSyscall6(unix.SYS_MMAP, 0, size, unix.PROT_READ, unix.MAP_PRIVATE, fd, 0)
	_, _, _ = syscall.RawSyscall6(unix.SYS_CLOSE, fd, 0, 0, 0, 0, 0)
	if errno != 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(address)), size)
}

func search(file []byte, address uint64) (name string, offset uintptr, ok bool) {
	header := table[elf.Header64](file, 0, 1)
	if header == nil {
		return "", 0, false
	}
	sections := table[elf.Section64](file, header[0].Shoff, uint64(header[0].Shnum))
	for _, section := range sections {
		if elf.SectionType(section.Type) != elf.SHT_SYMTAB || int(section.Link) >= len(sections) {
			continue
		}
		names := table[byte](file, sections[section.Link].Off, sections[section.Link].Size)
		for _, s := range table[elf.Sym64](file, section.Off, section.Size/elf.Sym64Size) {
			if elf.ST_TYPE(s.Info) == elf.STT_FUNC && address-s.Value < s.Size && int(s.Name) < len(names) {
				length := max(0, bytes.IndexByte(names[s.Name:], 0))
				return unsafe.String(&names[s.Name], length), uintptr(address - s.Value), true
			}
		}
	}
	return "", 0, false
}

// table returns nil unless the file has so many records at the offset.
func table[T any](file []byte, offset, count uint64) []T {
	var record T
	size := uint64(len(file))
	if offset >= size || count > (size-offset)/uint64(unsafe.Sizeof(record)) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&file[offset])), count)
}
