//go:build !cgo

package cc

import (
	"debug/elf"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/cc/machine"
)

// loaderVariable names the dynamic loader to use. If that is no loader, the process has no libc.
const loaderVariable = "GOVM_LOADER="

const noFile = ^uintptr(0)

// loader is the system's dynamic loader, mapped.
type loader struct {
	base, entry uintptr
	// hasOneLibrary is set from glibc 2.34 on, where libc has taken in libdl and libpthread.
	hasOneLibrary bool
}

// loaderPath ends in a NUL. The loader keeps a pointer to it.
var loaderPath [unix.PathMax]byte

// mapLoader prefers the loader that the JDK's libraries were linked for. It asks jspawnhelper, since bin/java may be
// govmd itself.
func mapLoader(v vectors) (loader, bool) {
	page := *v.aux(auxPageSize)
	if path, ok := v.variable(loaderVariable); ok {
		setPath(path, "")
		return mapLoaderAtPath(page)
	}
	home, _ := v.variable("JAVA_HOME=")
	for _, candidate := range [...]struct {
		folder, file string
		isProgram    bool
	}{{home, "/lib/jspawnhelper", true}, {"", "/bin/sh", true}, {"", glibcLoader, false}, {"", muslLoader, false}} {
		setPath(candidate.folder, candidate.file)
		if candidate.isProgram && !followInterpreter() {
			continue
		}
		if l, ok := mapLoaderAtPath(page); ok {
			return l, true
		}
	}
	return loader{}, false
}

func setPath(folder, file string) {
	room := loaderPath[:len(loaderPath)-1]
	length := copy(room, folder)
	length += copy(room[length:], file)
	loaderPath[length] = 0
}

// elfFile is an open file and its beginning.
type elfFile struct {
	fd   uintptr
	head struct {
		elf.Header64
		rest [4096 - unsafe.Sizeof(elf.Header64{})]byte
	}
}

// open reports whether loaderPath is an ELF file for this machine. Only then must it be closed.
func (f *elfFile) open() bool {
	here := unix.AT_FDCWD
	const flags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK
	fd, _, errno := syscall.RawSyscall6(unix.SYS_OPENAT, uintptr(here), addressOf(&loaderPath), flags, 0, 0, 0)
	if errno != 0 {
		return false
	}
	f.fd = fd
	length := uint64(f.read(addressOf(&f.head), unsafe.Sizeof(f.head), 0))
	h := &f.head.Header64
	isOurs := unsafe.String(&h.Ident[0], 5) == elf.ELFMAG+"\x02" && elf.Machine(h.Machine) == machine.ELF
	if !isOurs || h.Phoff > length || h.Phoff+uint64(h.Phnum)*uint64(unsafe.Sizeof(elf.Prog64{})) > length {
		f.close()
		return false
	}
	return true
}

func (f *elfFile) read(to, size, offset uintptr) uintptr {
	length, _, errno := syscall.RawSyscall6(unix.SYS_PREAD64, f.fd, to, size, offset, 0, 0)
	if errno != 0 {
		return 0
	}
	return length
}

func (f *elfFile) close() { _, _, _ = syscall.RawSyscall6(unix.SYS_CLOSE, f.fd, 0, 0, 0, 0, 0) }

func (f *elfFile) segments() []elf.Prog64 {
	return unsafe.Slice(at[elf.Prog64](addressOf(&f.head)+uintptr(f.head.Phoff)), f.head.Phnum)
}

// mentions searches the file's beginning, where a loader has the names of its versions.
func (f *elfFile) mentions(text string) bool {
	head := unsafe.String(&f.head.rest[0], len(f.head.rest))
	for i := range len(head) - len(text) {
		if head[i] == text[0] && head[i:i+len(text)] == text {
			return true
		}
	}
	return false
}

// followInterpreter replaces loaderPath, a program, with the loader that it names.
func followInterpreter() bool {
	var program elfFile
	if !program.open() {
		return false
	}
	length := uintptr(0)
	for _, s := range program.segments() {
		if elf.ProgType(s.Type) == elf.PT_INTERP && s.Filesz < unix.PathMax {
			length = program.read(addressOf(&loaderPath), uintptr(s.Filesz), uintptr(s.Off))
		}
	}
	program.close()
	loaderPath[length] = 0
	return length > 0
}

func mapLoaderAtPath(page uintptr) (loader, bool) {
	var file elfFile
	if !file.open() {
		return loader{}, false
	}
	base, ok := file.mapSegments(page)
	file.close()
	return loader{base, base + uintptr(file.head.Entry), file.mentions("GLIBC_2.34")}, ok
}

func (f *elfFile) mapSegments(page uintptr) (base uintptr, ok bool) {
	size := uintptr(0)
	for _, s := range f.segments() {
		switch elf.ProgType(s.Type) {
		case elf.PT_LOAD:
			size = max(size, uintptr(s.Vaddr+s.Memsz))
		case elf.PT_INTERP:
			return 0, false
		}
	}
	if elf.Type(f.head.Type) != elf.ET_DYN {
		return 0, false
	}
	// What no part of the file covers stays as zeroes.
	base, ok = mapMemory(0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANONYMOUS, noFile, 0)
	for _, s := range f.segments() {
		if ok && elf.ProgType(s.Type) == elf.PT_LOAD && s.Filesz > 0 {
			ok = f.mapSegment(s, base, page)
		}
	}
	return base, ok
}

func (f *elfFile) mapSegment(s elf.Prog64, base, page uintptr) bool {
	protection := uintptr(unix.PROT_READ)
	if elf.ProgFlag(s.Flags)&elf.PF_W != 0 {
		protection |= unix.PROT_WRITE
	}
	if elf.ProgFlag(s.Flags)&elf.PF_X != 0 {
		protection |= unix.PROT_EXEC
	}
	start := base + uintptr(s.Vaddr)
	end := start + uintptr(s.Filesz)
	skew := start % page
	_, ok := mapMemory(start-skew, end-start+skew, protection, unix.MAP_FIXED, f.fd, uintptr(s.Off)-skew)
	if ok && s.Memsz > s.Filesz {
		clear(unsafe.Slice(at[byte](end), -end%page))
	}
	return ok
}

func mapMemory(address, size, protection, flags, fd, offset uintptr) (uintptr, bool) {
	flags |= unix.MAP_PRIVATE
	result, _, errno := syscall.RawSyscall6(unix.SYS_MMAP, address, size, protection, flags, fd, offset)
	return result, errno == 0
}
