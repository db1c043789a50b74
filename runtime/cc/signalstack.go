//go:build !cgo

package cc

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A library's handler runs on the signal stack (interpose.go), where it would overrun the 32 KB that Go gives a
// thread. A signal for the process may land on any thread, so each gets more. All functions here are bare.

// signalGuardSize is a whole page on any system.
const signalGuardSize = 64 << 10

// stackRange is C's stack_t.
type stackRange struct {
	low   uintptr
	flags int32
	size  uintptr
}

//go:nosplit
func swapSignalStack(next, previous *stackRange) bool {
	_, _, errno := syscall.RawSyscall6(unix.SYS_SIGALTSTACK,
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(previous)), 0, 0, 0, 0)
	return errno == 0
}

// carveSignalStack serves a new thread of Go's from the far end of its own stack, given a place at the near end. That
// takes no mapping, and spares Go the same system call. Should C go so deep, a signal simply nests below it.
//
//go:nosplit
func carveSignalStack(top uintptr) {
	const gap = 64 << 10 // for what libc keeps above top, and so that an overflow ends outside the signal stack
	swapSignalStack(&stackRange{low: top - ThreadSize + gap, size: signalStackSize}, nil)
}

// mapSignalStack serves any other thread. It returns the stack, or 0 if the thread has a large one or there is no room.
//
//go:nosplit
func mapSignalStack() (low uintptr) {
	var present stackRange
	if !swapSignalStack(nil, &present) || present.size >= signalStackSize {
		return 0
	}
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE | unix.MAP_STACK
	guard, _, errno := syscall.RawSyscall6(unix.SYS_MMAP,
		0, signalGuardSize+signalStackSize, unix.PROT_NONE, flags, noFile, 0)
	if errno != 0 {
		return 0
	}
	wide := stackRange{low: guard + signalGuardSize, size: signalStackSize}
	_, _, errno = syscall.RawSyscall6(unix.SYS_MPROTECT, wide.low, wide.size, unix.PROT_READ|unix.PROT_WRITE, 0, 0, 0)
	if errno != 0 || !swapSignalStack(&wide, nil) {
		unmapSignalStack(wide.low)
		return 0
	}
	return wide.low
}

// unmapSignalStack undoes the thread's mapSignalStack.
//
//go:nosplit
func unmapSignalStack(low uintptr) {
	const disabled = 2
	var present stackRange
	if swapSignalStack(nil, &present) && present.low == low && !swapSignalStack(&stackRange{flags: disabled}, nil) {
		return
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_MUNMAP, low-signalGuardSize, signalGuardSize+signalStackSize, 0, 0, 0, 0)
}
