//go:build !cgo

package prestart

// Go's entry point calls _cgo_init, if it is set, before it reads the arguments or the environment. The assembly
// there gives the first thread what Go code needs, and calls start. Nothing is initialised yet: start and what it
// calls must not allocate, store a pointer, or use a variable that a package initialiser sets.
//
// An entry is hidden by pointing its slot in the kernel's vector at the entry's final NUL. The text stays whole, for
// /proc/PID/environ and for Environ, which finds its beginning after the NUL of the string before.

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/sigaction"
)

// keepVariable, if it is set, leaves Go's variables in force. It is for work on govm itself.
const keepVariable = "GOVM_KEEP_GO_VARIABLES="

// goVariables are the beginnings of the entries to hide.
var goVariables = [...]string{"GODEBUG=", "GOGC=", "GOMAXPROCS=", "GOMEMLIMIT=", "GOTRACEBACK=", "GRPC_"}

//go:linkname hook govm_prestart
var hook byte

//go:linkname cgoInit _cgo_init
var cgoInit = &hook

// first is set in a program that links runtime/cc. It may bring in libc and enter Go anew, in place of returning.
//
//go:linkname first govm_prestart_first
var first func(argv uintptr)

var (
	// environment is the address of the kernel's vector, which has so many entries.
	environment uintptr
	entries     int
	// ignored has bit n-1 set for signal n.
	ignored uint64
)

// start is called from assembly, with the kernel's vector of arguments.
func start(argv uintptr) {
	if first != nil {
		first(argv)
	}
	const word = unsafe.Sizeof(argv)
	argc := *(*uintptr)(unsafe.Pointer(argv - word))
	environment = argv + (argc+1)*word
	for *slot(entries) != 0 {
		entries++
	}
	hideGoVariables()
	for signal := unix.Signal(1); signal <= sigaction.LastSignal; signal++ {
		if sigaction.Of(signal).Handler == sigaction.Ignore {
			ignored |= 1 << (signal - 1)
		}
	}
}

func slot(i int) *uintptr {
	return (*uintptr)(unsafe.Pointer(environment + uintptr(i)*unsafe.Sizeof(environment)))
}

func byteAt(address uintptr) *byte { return (*byte)(unsafe.Pointer(address)) }

func stringAt(address uintptr) string {
	end := address
	for *byteAt(end) != 0 {
		end++
	}
	return unsafe.String(byteAt(address), end-address)
}

func isGoVariable(entry string) bool {
	for _, prefix := range &goVariables {
		if hasPrefix(entry, prefix) {
			return true
		}
	}
	return false
}

// hasPrefix calls nothing of the runtime's.
func hasPrefix(text, prefix string) bool {
	for i := range len(prefix) {
		if i == len(text) || text[i] != prefix[i] {
			return false
		}
	}
	return true
}

func hideGoVariables() {
	for i := range entries {
		if hasPrefix(stringAt(*slot(i)), keepVariable) {
			return
		}
	}
	for i := range entries {
		if entry := stringAt(*slot(i)); isGoVariable(entry) {
			*slot(i) += uintptr(len(entry))
		}
	}
}

// Environ returns the environment that the process was given, with the hidden variables.
func Environ() []string {
	all := make([]string, entries)
	for i := range all {
		begin := *slot(i)
		for *byteAt(begin - 1) != 0 {
			begin--
		}
		all[i] = stringAt(begin)
	}
	return all
}

// WasIgnored reports whether the process began with the signal ignored.
func WasIgnored(signal unix.Signal) bool { return ignored&(1<<(signal-1)) != 0 }
