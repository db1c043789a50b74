package cc

// A thread that faults in C may be unknown to Go, or hold malloc's lock. So it only notes the fault, sends SIGABRT to
// the first thread, which is always Go's, and sleeps. Go's runtime then dies in its usual way, and whoever reports on
// that asks Crashed.

import (
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/sigaction"
)

// Fault is a crash in C.
type Fault struct {
	Signal unix.Signal
	// Thread is the kernel's id for the thread.
	Thread int
	// Code has the instruction, and Address the memory that could not be reached.
	Code
	Address uintptr
	callers [mostCallers]Code
	found   int
}

var faults struct {
	goAction sigaction.Action
	process  uintptr
	// claimed is set by the first thread to fault, and noted once first is filled.
	claimed, noted atomic.Bool
	first          Fault
}

var (
	//go:linkname onSignalEntry govm_cc_onSignal
	onSignalEntry byte
	//go:linkname textStart runtime.text
	textStart byte
	//go:linkname textEnd runtime.etext
	textEnd byte
)

// CatchFaults puts a handler in front of Go's. Call it before any other is put there, and before C runs.
func CatchFaults() {
	if !Available() {
		return
	}
	faults.goAction, faults.process = sigaction.Gos(), uintptr(unix.Getpid())
	// The code cache takes SIGURG's handler for Go's, and passes all faults that are not its own to that.
	for _, s := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGABRT, unix.SIGURG} {
		sigaction.Handle(s, addressOf(&onSignalEntry))
	}
}

// Crashed returns the fault in C of which the process is dying, or nil. It allocates nothing.
//
//go:nosplit
func Crashed() *Fault {
	if !faults.noted.Load() {
		return nil
	}
	return &faults.first
}

// signalInfo is the beginning of a siginfo_t.
type signalInfo struct {
	_, _, code int32
	address    uintptr
}

// onSignal is bare.
//
//go:nosplit
func onSignal(in *Incoming) { // an ENTRY
	const sentToThread = -6
	signal := unix.Signal(int32(in.Int[0]))
	info := at[signalInfo](in.Pointer(1))
	pc := *at[uintptr](in.Pointer(2) + contextPC)
	sp := *at[uintptr](in.Pointer(2) + contextSP)
	isOwn := info.code > 0 || info.code == sentToThread // and not sent by kill
	switch {
	case signal == unix.SIGURG:
		isGos := info.code == sentToThread && !isInC(pc, sp)
		callHere(faults.goAction.Handler, in.Pointer(0), in.Pointer(1), in.Pointer(2), 0)
		if !isGos {
			passUrgent(in)
		}
	case !isOwn || !isInC(pc, sp):
		callHere(faults.goAction.Handler, in.Pointer(0), in.Pointer(1), in.Pointer(2), 0)
	case signal == unix.SIGABRT || idOf(unix.SYS_GETPID) != faults.process: // C's abort, or a child that C has forked
		dieOf(signal)
	default:
		report(signal, info, in.Pointer(2))
	}
}

//go:nosplit
func isGo(pc uintptr) bool { return pc >= addressOf(&textStart) && pc < addressOf(&textEnd) }

// isInC also looks at the stack, since compiled code goes to the system stack without changing the goroutine.
//
//go:nosplit
func isInC(pc, sp uintptr) bool {
	if isGo(pc) {
		return false
	}
	g := currentG()
	return g == nil || g == g.thread.g0 || sp >= g.thread.g0.stack.low && sp < g.thread.g0.stack.high
}

//go:nosplit
func report(signal unix.Signal, info *signalInfo, context uintptr) {
	if faults.claimed.CompareAndSwap(false, true) {
		f := &faults.first
		f.Signal = signal
		f.Thread = int(idOf(unix.SYS_GETTID))
		if info.code > 0 {
			f.Address = info.address
		}
		f.locate(*at[uintptr](context + contextPC))
		f.findCallers(context)
		faults.noted.Store(true)
		setAction(unix.SIGABRT, &faults.goAction)
		send(faults.process, unix.SIGABRT)
	}
	const longerThanAReport = 90e9
	sleep(longerThanAReport)
	dieOf(signal)
}

//go:nosplit
func dieOf(signal unix.Signal) {
	setAction(signal, &sigaction.Action{})
	send(idOf(unix.SYS_GETTID), signal)
}

// send lets the signal through on this thread too, which may be the one that is to get it.
//
//go:nosplit
func send(thread uintptr, signal unix.Signal) {
	setSignalMask(unix.SIG_UNBLOCK, 1<<uint(signal-1))
	_, _, _ = syscall.RawSyscall6(unix.SYS_TGKILL, idOf(unix.SYS_GETPID), thread, uintptr(signal), 0, 0, 0)
}

//go:nosplit
func setAction(signal unix.Signal, action *sigaction.Action) {
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(action)), 0, 8, 0, 0)
}

//go:nosplit
func idOf(call uintptr) uintptr {
	id, _, _ := syscall.RawSyscall6(call, 0, 0, 0, 0, 0, 0)
	return id
}
