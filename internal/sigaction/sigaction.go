// Package sigaction reads and sets the kernel's action for a signal, beneath Go's runtime. It allocates nothing.
package sigaction

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// LastSignal is the highest real-time signal.
const LastSignal = unix.Signal(64)

// Ignore is the Handler of an ignored signal.
const Ignore = 1

// Action is the kernel's record. The zero value is the signal's default action.
type Action struct {
	Handler, Flags, Restorer uintptr
	Mask                     uint64
}

// Of returns a signal's action.
func Of(signal unix.Signal) (action Action) {
	call(signal, nil, &action)
	return action
}

// Set makes a the signal's action.
func (a Action) Set(signal unix.Signal) { call(signal, &a, nil) }

// gos is the action that Go's runtime gave to all its signals. It is read before Handle first replaces one.
var gos Action

// Gos returns the action that hands a signal to Go's runtime.
func Gos() Action {
	if gos.Handler == 0 {
		gos = Of(unix.SIGSEGV)
	}
	return gos
}

// Handle gives a signal another handler, with the flags that Go chose.
func Handle(signal unix.Signal, handler uintptr) {
	action := Gos()
	action.Handler = handler
	action.Set(signal)
}

// call fails only for a signal that cannot be caught.
func call(signal unix.Signal, action, previous *Action) {
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION,
		uintptr(signal), uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(previous)), 8, 0, 0)
}
