package sys

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// wakeSignal is SIGRTMAX-2, which the JDK also keeps for this purpose.
const wakeSignal = unix.Signal(62)

var wakeInstalled sync.Once

// Wake makes the system call in which an operating-system thread is blocked fail with EINTR.
//
// Go's handler ignores the signal but asks the kernel to restart calls, so that one flag is cleared. Waiting in poll
// beside an eventfd would cost a descriptor per thread and a call per transfer, and could not end a wait for a file lock.
func Wake(tid int) error {
	wakeInstalled.Do(func() {
		const restart = 0x10000000
		var action struct{ handler, flags, restorer, mask uint64 }
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(wakeSignal), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0)
		action.flags &^= restart
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(wakeSignal), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0)
	})
	return unix.Tgkill(unix.Getpid(), tid, wakeSignal)
}
