package cc

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A library's handler runs on the signal stack (interpose.go), where it would overrun the 32 KB that Go gives a
// thread. So the threads that are likely to run one get more: those that call C, and the first, which the kernel
// prefers for a signal to the process.

const (
	signalStackSize = 512 << 10
	// signalGuardSize is a whole page on any system.
	signalGuardSize = 64 << 10
)

// SignalStack is a thread's large signal stack.
type SignalStack struct{ wide, former stackRange }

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

// Widen gives the thread a large signal stack, unless it has one or there is no room. It is bare.
//
//go:nosplit
func (s *SignalStack) Widen() {
	if !swapSignalStack(nil, &s.former) || s.former.size >= signalStackSize {
		return
	}
	const flags, noFile = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE | unix.MAP_STACK, ^uintptr(0)
	guard, _, errno := syscall.RawSyscall6(unix.SYS_MMAP,
		0, signalGuardSize+signalStackSize, unix.PROT_NONE, flags, noFile, 0)
	if errno != 0 {
		return
	}
	wide := stackRange{low: guard + signalGuardSize, size: signalStackSize}
	_, _, errno = syscall.RawSyscall6(unix.SYS_MPROTECT, wide.low, wide.size, unix.PROT_READ|unix.PROT_WRITE, 0, 0, 0)
	if errno != 0 || !swapSignalStack(&wide, nil) {
		wide.unmap()
		return
	}
	s.wide = wide
}

// Restore undoes a Widen of this thread, unless a library has since given that a stack of its own.
func (s *SignalStack) Restore() {
	var now stackRange
	if s.wide.size != 0 && swapSignalStack(nil, &now) && now == s.wide && swapSignalStack(&s.former, nil) {
		s.wide.unmap()
	}
}

//go:nosplit
func (s *stackRange) unmap() {
	_, _, _ = syscall.RawSyscall6(unix.SYS_MUNMAP, s.low-signalGuardSize, signalGuardSize+s.size, 0, 0, 0, 0)
}
