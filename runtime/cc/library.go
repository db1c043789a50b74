package cc

import (
	"errors"
	"runtime"
	"strings"
	"unsafe"
)

// Library is a handle from dlopen.
type Library uintptr

// Default searches the program and all global libraries, libc among them.
const Default Library = everywhere

// Mode is dlopen's flags.
type Mode uintptr

// The modes. HotSpot loads a JNI library with Lazy alone.
const (
	Lazy   Mode = 1
	Now    Mode = 2
	NoLoad Mode = 4
	Global Mode = 0x100
)

// ErrNoLibc is the error of Open where no C library was found.
var ErrNoLibc = errors.New("this system has no C library that govmd can load")

var errNUL = errors.New("the name has a NUL character")

// Open loads a library and runs its constructors. An error has dlerror's text.
func Open(path string, mode Mode) (Library, error) {
	if !Available() {
		return 0, ErrNoLibc
	}
	if strings.Contains(path, "\x00") {
		return 0, errNUL
	}
	used.Store(true)
	runtime.LockOSThread() // each thread has its own dlerror
	defer runtime.UnlockOSThread()
	defer setFloatMode(floatMode()) // a constructor may change it
	handle := Call(libc.dlopen, uintptr(CString(path)), uintptr(mode))
	if handle == 0 {
		return 0, loaderError()
	}
	return Library(handle), nil
}

// Lookup returns the address of a symbol in the library or those that it needs, or 0.
func (l Library) Lookup(name string) uintptr {
	if !Available() || strings.Contains(name, "\x00") {
		return 0
	}
	used.Store(true)
	return Call(libc.dlsym, uintptr(l), uintptr(CString(name)))
}

// Close undoes one Open.
func (l Library) Close() error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if int32(Call(libc.dlclose, uintptr(l))) != 0 {
		return loaderError()
	}
	return nil
}

func loaderError() error { return errors.New(GoString(Call(libc.dlerror))) }

// Location says whose an address is. Symbol is empty unless an exported one covers the address.
type Location struct {
	File, Symbol        string
	Base, SymbolAddress uintptr
}

// addressInfo is C's Dl_info.
type addressInfo struct{ file, base, symbol, symbolAddress uintptr }

// Describe is dladdr.
func Describe(address uintptr) (Location, bool) {
	var info addressInfo
	if int32(Call(libc.dladdr, address, uintptr(unsafe.Pointer(&info)))) == 0 {
		return Location{}, false
	}
	return Location{GoString(info.file), GoString(info.symbol), info.base, info.symbolAddress}, true
}
