package cc

import (
	"os"
	"sync/atomic"
	"unsafe"
)

// libc has the addresses of the functions that this package needs itself.
var libc functions

type functions struct {
	startMain, dlsym                        uintptr
	dlopen, dlclose, dlerror, dladdr        uintptr
	malloc, realloc, free, errno, exit      uintptr
	blockSize                               uintptr
	threadSelf, attrOf, attrStack, attrFree uintptr
	attrInit, attrStackSize, attrDetach     uintptr
	threadCreate, keyCreate, keyGet, keySet uintptr
	sigaction, threadMask, processMask      uintptr
}

// Handles for dlsym.
const (
	everywhere   = 0
	afterProgram = ^uintptr(0)
)

// findFunctions fills libc, given its dlsym. It is bare.
//
//go:nosplit
func findFunctions() {
	libc.dlopen = find(everywhere, "dlopen\x00")
	libc.dlclose = find(everywhere, "dlclose\x00")
	libc.dlerror = find(everywhere, "dlerror\x00")
	libc.dladdr = find(everywhere, "dladdr\x00")
	libc.malloc = find(everywhere, "malloc\x00")
	libc.realloc = find(everywhere, "realloc\x00")
	libc.free = find(everywhere, "free\x00")
	libc.blockSize = find(everywhere, "malloc_usable_size\x00")
	libc.errno = find(everywhere, "__errno_location\x00")
	libc.exit = find(everywhere, "exit\x00")
	libc.attrInit = find(everywhere, "pthread_attr_init\x00")
	libc.attrStackSize = find(everywhere, "pthread_attr_setstacksize\x00")
	libc.attrDetach = find(everywhere, "pthread_attr_setdetachstate\x00")
	libc.attrOf = find(everywhere, "pthread_getattr_np\x00")
	libc.attrStack = find(everywhere, "pthread_attr_getstack\x00")
	libc.attrFree = find(everywhere, "pthread_attr_destroy\x00")
	libc.threadSelf = find(everywhere, "pthread_self\x00")
	libc.threadCreate = find(everywhere, "pthread_create\x00")
	libc.keyCreate = find(everywhere, "pthread_key_create\x00")
	libc.keyGet = find(everywhere, "pthread_getspecific\x00")
	libc.keySet = find(everywhere, "pthread_setspecific\x00")
}

//go:nosplit
func find(handle uintptr, name string) uintptr {
	return callHere(libc.dlsym, handle, uintptr(unsafe.Pointer(unsafe.StringData(name))), 0, 0)
}

// used is set once code other than this package's may have run in C.
var used atomic.Bool

// Exit ends the process. Once C has been used, it first runs C's exit handlers and flushes C's streams.
func Exit(status int) {
	if used.Load() {
		Call(libc.exit, uintptr(status))
	}
	os.Exit(status)
}

// Malloc is C's malloc.
func Malloc(size uintptr) uintptr { return CallBrief(libc.malloc, size, 0) }

// Realloc is C's realloc. Go's scheduler is told, since it may copy much.
func Realloc(block, size uintptr) uintptr { return Call(libc.realloc, block, size) }

// BlockSize returns how many bytes of a block may be used.
func BlockSize(block uintptr) uintptr { return CallBrief(libc.blockSize, block, 0) }

// Free is C's free.
func Free(block uintptr) { CallBrief(libc.free, block, 0) }

// GoString copies a C string. It returns "" for NULL.
func GoString(address uintptr) string {
	if address == 0 {
		return ""
	}
	return string(unsafe.Slice(at[byte](address), len(stringAt(address))))
}

// CString copies text to Go's heap, with a NUL. Convert it to uintptr in the very argument list of [Call].
func CString(text string) unsafe.Pointer {
	bytes := make([]byte, len(text)+1)
	copy(bytes, text)
	return unsafe.Pointer(&bytes[0])
}

// stringAt is a view of a C string.
func stringAt(address uintptr) string {
	length := uintptr(0)
	for *at[byte](address + length) != 0 {
		length++
	}
	return unsafe.String(at[byte](address), length)
}

//go:nosplit
func at[T any](address uintptr) *T { return (*T)(unsafe.Pointer(address)) }

//go:nosplit
func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }
