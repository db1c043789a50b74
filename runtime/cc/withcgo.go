//go:build cgo

package cc

// A build with cgo, as for the race detector, is linked to libc already. It cannot stand in for libc's signal
// functions, and does not wait for a thread.

import (
	_ "runtime/cgo" // starts the threads
	"sync"
	"unsafe"
)

//go:cgo_import_dynamic govm_cc_libcDlsym dlsym "libdl.so.2"
//go:cgo_import_dynamic _ _ "libdl.so.2"

var (
	//go:linkname dlsymEntry govm_cc_dlsym
	dlsymEntry byte
	//go:linkname findEntry govm_cc_find
	findEntry byte

	found sync.Once
)

// Available reports whether the process has a C library.
func Available() bool {
	found.Do(func() {
		libc.dlsym = uintptr(unsafe.Pointer(&dlsymEntry))
		onSystemStack(&findEntry, nil)
	})
	return true
}

//go:nosplit
func findOnSystemStack(*Incoming) { findFunctions() } // an ENTRY
