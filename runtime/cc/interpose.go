//go:build !cgo

package cc

// The program exports these bare functions in the place of libc's, to keep libraries from two things that are harmless
// on HotSpot: running a signal handler on a goroutine's small stack, and taking away the signal by which Go preempts.

import (
	_ "unsafe" // for linkname

	"golang.org/x/sys/unix"
)

var (
	//go:linkname sigactionEntry govm_cc_sigaction
	sigactionEntry byte
	//go:linkname signalEntry govm_cc_signal
	signalEntry byte
	//go:linkname sysvSignalEntry govm_cc_sysvSignal
	sysvSignalEntry byte
	//go:linkname threadMaskEntry govm_cc_threadMask
	threadMaskEntry byte
	//go:linkname processMaskEntry govm_cc_processMask
	processMaskEntry byte
)

const preemption = unix.SIGURG

// Flags of an action.
const (
	onStack      = 0x08000000
	restart      = 0x10000000
	noDefer      = 0x40000000
	resetHandler = 0x80000000
)

// findSignalFunctions may be needed before main, by the constructor of a preloaded library.
//
//go:nosplit
func findSignalFunctions() {
	if libc.sigaction == 0 {
		libc.threadMask = find(afterProgram, "pthread_sigmask\x00")
		libc.processMask = find(afterProgram, "sigprocmask\x00")
		libc.sigaction = find(afterProgram, "sigaction\x00")
	}
}

// install may change action.
//
//go:nosplit
func install(signal uintptr, action *signalAction, previous uintptr) uintptr {
	findSignalFunctions()
	if unix.Signal(int32(signal)) == preemption {
		swapUrgent(action, at[signalAction](previous))
		return 0
	}
	if action != nil {
		action.flags |= onStack
	}
	return callHere(libc.sigaction, signal, addressOf(action), previous, 0)
}

//go:nosplit
func ownSigaction(in *Incoming) { // an ENTRY
	var action *signalAction
	if given := in.Pointer(1); given != 0 {
		duplicate := *at[signalAction](given)
		action = &duplicate
	}
	in.Return(uint64(install(in.Pointer(0), action, in.Pointer(2))))
}

//go:nosplit
func ownSignal(in *Incoming) { installHandler(in, restart) } // an ENTRY

//go:nosplit
func ownSysvSignal(in *Incoming) { installHandler(in, resetHandler|noDefer) } // an ENTRY

//go:nosplit
func installHandler(in *Incoming, flags uint32) {
	const failed = ^uintptr(0)
	action := signalAction{handler: in.Pointer(1), flags: flags}
	previous := signalAction{handler: failed}
	install(in.Pointer(0), &action, addressOf(&previous))
	in.Return(uint64(previous.handler))
}

//go:nosplit
func ownThreadMask(in *Incoming) { changeMask(in, &libc.threadMask) } // an ENTRY

//go:nosplit
func ownProcessMask(in *Incoming) { changeMask(in, &libc.processMask) } // an ENTRY

//go:nosplit
func changeMask(in *Incoming, function *uintptr) {
	findSignalFunctions()
	var allowed signalSet
	set := in.Pointer(1)
	if set != 0 && int32(in.Int[0]) != unix.SIG_UNBLOCK {
		allowed = *at[signalSet](set)
		allowed[0] &^= 1<<(preemption-1) | 1<<(unix.SIGABRT-1) // fault.go needs the second
		set = addressOf(&allowed)
	}
	in.Return(uint64(callHere(*function, in.Pointer(0), set, in.Pointer(2), 0)))
}
