package sys

import (
	"sync"

	"golang.org/x/sys/unix"

	"govm/internal/sigaction"
)

// wakeSignal is SIGRTMAX-2, which the JDK also keeps for this purpose.
const wakeSignal = unix.Signal(62)

var wakeInstalled sync.Once

// PrepareToWake catches the signal that Wake sends, which until then ends the process.
//
// Go's handler ignores the signal but asks the kernel to restart calls, so that one flag is cleared.
func PrepareToWake() {
	wakeInstalled.Do(func() {
		const restart = 0x10000000
		action := sigaction.Gos()
		action.Flags &^= restart
		action.Set(wakeSignal)
	})
}

// Wake makes the system call in which an operating-system thread is blocked fail with EINTR. Waiting in poll beside
// an eventfd would cost a descriptor per thread and a call per transfer, and could not end a wait for a file lock.
func Wake(tid int) error {
	PrepareToWake()
	return unix.Tgkill(unix.Getpid(), tid, wakeSignal)
}
