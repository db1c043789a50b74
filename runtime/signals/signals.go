// Package signals gives each signal the effect that it has on HotSpot.
//
// Go's runtime catches nearly all signals and drops most. That keeps a process alive that should end, and interrupts
// blocked calls for nothing, as at each child's exit. So all that the VM has no use for go back to the kernel.
package signals

import (
	"os"
	"os/signal"
	"reflect"

	"golang.org/x/sys/unix"

	"govm/internal/prestart"
	"govm/internal/sigaction"
	"govm/runtime/cc"
)

// threadCancel is the signal behind pthread_cancel.
const threadCancel = 32

// Start sets the actions with which a program begins.
func Start() {
	for s := unix.Signal(1); s <= sigaction.LastSignal; s++ {
		switch {
		case IsReservedByGo(s), s == unix.SIGKILL, s == unix.SIGSTOP:
		case s == threadCancel && cc.Available():
		case StartsDiscarded(s):
			Discard(s)
		case s == unix.SIGTRAP:
			traps = make(chan os.Signal, 1)
			signal.Notify(traps, s)
			go dieOf(s)
		case s != unix.SIGCHLD && prestart.WasIgnored(s): // ignoring SIGCHLD would lose the children's statuses
			Ignore(s)
		case s == unix.SIGQUIT, s == unix.SIGABRT: // for a thread dump, and for a crash report
		default:
			sigaction.Action{}.Set(s)
		}
	}
}

// IsReservedByGo reports whether Go's runtime cannot do without the signal.
func IsReservedByGo(s unix.Signal) bool {
	const allThreadsCall = 33
	switch s {
	case unix.SIGILL, unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV, unix.SIGURG, allThreadsCall:
		return true
	default:
		return false
	}
}

// StartsDiscarded reports whether the signal, which would end another process, has no effect on a VM.
func StartsDiscarded(s unix.Signal) bool {
	return s == unix.SIGPIPE || s == unix.SIGXFSZ || s == unix.SIGUSR2
}

// traps gets the SIGTRAPs that a process has sent. One from an instruction is a crash, and gets its report.
var traps chan os.Signal

func dieOf(s unix.Signal) {
	<-traps
	Default(s)
	_ = unix.Kill(unix.Getpid(), s) // a process may always signal itself
}

// Default leaves the signal to the kernel.
func Default(s unix.Signal) {
	signal.Ignore(s) // ends the deliveries
	sigaction.Action{}.Set(s)
}

// Ignore makes the signal have no effect, here and in children.
func Ignore(s unix.Signal) {
	signal.Ignore(s)
	sigaction.Action{Handler: sigaction.Ignore}.Set(s)
}

// Discard makes the signal have no effect here, and leaves children its default action.
func Discard(s unix.Signal) {
	signal.Ignore(s) // or Go would end the process when a write to its standard output meets a closed pipe
	sigaction.Handle(s, uintptr(reflect.ValueOf(doNothing).UnsafePointer()))
}

// doNothing serves as a signal's handler.
//
//go:nosplit
func doNothing() {}

// Deliver sends the signal to a channel.
func Deliver(s unix.Signal, to chan<- os.Signal) {
	if s == unix.SIGTRAP {
		signal.Stop(traps)
	}
	signal.Notify(to, s)
	sigaction.Gos().Set(s)
}
