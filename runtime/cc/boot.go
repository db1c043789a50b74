//go:build !cgo

package cc

// This file, loader.go and image.go run before Go's runtime has started. They must not allocate, or use a variable
// that a package initialiser sets.

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	_ "govm/internal/prestart" // calls boot
)

const word = unsafe.Sizeof(uintptr(0))

var (
	//go:linkname bootHook govm_prestart_first
	bootHook = boot // package prestart calls it

	//go:linkname isCgo runtime.iscgo
	isCgo bool

	//go:linkname startEntry govm_cc_start
	startEntry byte

	// argvForGo lies in a copy of the kernel's vectors. Package prestart edits that one, and libc has the original.
	argvForGo uintptr
)

// Available reports whether the process has a C library.
func Available() bool { return isCgo }

// enterLoader starts the loader as the kernel would have.
func enterLoader(entry, stack uintptr)

// boot is called at Go's entry point. If it finds a loader, it does not return, and is later called a second time.
func boot(argv uintptr) {
	if isCgo {
		adoptLibc()
		return
	}
	v := vectorsAt(argv)
	loader, ok := mapLoader(v)
	if !ok {
		return
	}
	size := v.end - v.start
	duplicate, ok := mapMemory(0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANONYMOUS, noFile, 0)
	if !ok {
		return
	}
	copy(unsafe.Slice(at[byte](duplicate), size), unsafe.Slice(at[byte](v.start), size))
	argvForGo = duplicate + word
	describeProgram(v, loader)
	isCgo = true
	enterLoader(loader.entry, v.start)
}

// adoptLibc runs as libc's main begins.
func adoptLibc() {
	findFunctions()
	findSignalFunctions()
	prepareThreads()
	allowFenceAll()
	if limitOf(unix.RLIMIT_AS) != unix.RLIM_INFINITY {
		// Each further arena of glibc's takes 64 MB of addresses.
		const arenaMax = -8
		if mallopt := find(everywhere, "mallopt\x00"); mallopt != 0 {
			callHere(mallopt, arenaMax&(1<<32-1), 1, 0, 0)
		}
	}
}

func limitOf(resource uintptr) uint64 {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_, _, _ = syscall.RawSyscall6(unix.SYS_PRLIMIT64, 0, resource, 0, uintptr(unsafe.Pointer(&limit)), 0, 0)
	return limit.Cur
}

// vectors are the addresses of what the kernel puts on a new process's stack: the count of arguments, the arguments,
// the environment and the auxiliary pairs.
type vectors struct{ start, environment, auxiliary, end uintptr }

func vectorsAt(argv uintptr) vectors {
	v := vectors{start: argv - word}
	v.environment = argv + (*at[uintptr](v.start)+1)*word
	v.auxiliary = v.environment
	for *at[uintptr](v.auxiliary) != 0 {
		v.auxiliary += word
	}
	v.auxiliary += word
	v.end = v.auxiliary
	for *at[uintptr](v.end) != 0 {
		v.end += 2 * word
	}
	v.end += 2 * word
	return v
}

// variable returns what follows the prefix NAME= in the environment.
func (v vectors) variable(prefix string) (string, bool) {
	for slot := v.environment; *at[uintptr](slot) != 0; slot += word {
		if entry := stringAt(*at[uintptr](slot)); len(entry) >= len(prefix) && entry[:len(prefix)] == prefix {
			return entry[len(prefix):], true
		}
	}
	return "", false
}

// Keys of the auxiliary vector, which the kernel always gives.
const (
	auxHeaders     = 3
	auxHeaderCount = 5
	auxPageSize    = 6
	auxLoaderBase  = 7
	auxEntry       = 9
)

func (v vectors) aux(key uintptr) *uintptr {
	pair := v.auxiliary
	for *at[uintptr](pair) != key {
		pair += 2 * word
	}
	return at[uintptr](pair + word)
}
