package thread

import (
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	futexWaitPrivate = 128
	futexWakePrivate = 129
)

// futexWait sleeps while word holds value, for at most the given nanoseconds if they are not 0.
// It may return early, so its errors need no handling: callers check their condition again.
func futexWait(word *atomic.Uint32, value uint32, nanos int64) {
	var timeout *unix.Timespec
	if nanos != 0 {
		timeout = new(unix.NsecToTimespec(nanos))
	}
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWaitPrivate, uintptr(value),
		uintptr(unsafe.Pointer(timeout)), 0, 0)
}

//go:nosplit
func futexWake(word *atomic.Uint32, count uintptr) {
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWakePrivate, count)
}
